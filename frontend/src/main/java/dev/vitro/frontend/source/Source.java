package dev.vitro.frontend.source;

/** A text and the name that messages call it by. A byte-order mark is no part of the text. */
public record Source(String name, String text) {
    public Source {
        text = text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    @Override
    public String toString() {
        return name;
    }
}

package dev.vitro.frontend.source;

/** A text and the name that messages call it by. The text has no byte-order mark, and every line ends in a line feed. */
public record Source(String name, String text) {
    public Source {
        text = (text.startsWith("\uFEFF") ? text.substring(1) : text)
                .replace("\r\n", "\n")
                .replace('\r', '\n');
    }

    @Override
    public String toString() {
        return name;
    }
}

package dev.vitro.frontend.source;

/** A text and the name that messages call it by. */
public record Source(String name, String text) {
    @Override
    public String toString() {
        return name;
    }
}

package dev.vitro.frontend.caos.syntax;

import dev.vitro.frontend.source.Span;

/** A name, an operator or a text, as written. A text has lost its quotes and escapes. */
public record Word(String text, Span span) {
    /** The word as a message quotes it. */
    @Override
    public String toString() {
        return "`" + text + "`";
    }
}

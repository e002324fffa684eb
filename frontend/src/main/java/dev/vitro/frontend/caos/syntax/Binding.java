package dev.vitro.frontend.caos.syntax;

import dev.vitro.frontend.source.Span;
import java.util.List;

/** {@code TYPE NAME in SET}. */
public record Binding(Word type, Word name, Members members) {
    public sealed interface Members {}

    public record Listed(List<Term> terms) implements Members {}

    public record Range(Term first, Term last, Span span) implements Members {}

    /** Any other term, which should be a neighbourhood or a table. */
    public record Named(Term term) implements Members {}
}

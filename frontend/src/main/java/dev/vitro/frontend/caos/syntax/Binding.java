package dev.vitro.frontend.caos.syntax;

import dev.vitro.frontend.source.Span;
import java.util.List;

/** {@code TYPE NAME in SET}. */
public record Binding(Word type, Word name, Members members) {
    public sealed interface Members {}

    public record Listed(List<Expression> members) implements Members {}

    public record Range(Expression first, Expression last, Span span) implements Members {}

    /** Any other expression, which should be a neighbourhood or a table. */
    public record Named(Expression syntax) implements Members {}
}

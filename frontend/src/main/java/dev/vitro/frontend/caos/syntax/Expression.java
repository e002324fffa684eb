package dev.vitro.frontend.caos.syntax;

import dev.vitro.frontend.source.Span;
import java.util.List;
import java.util.Optional;

/** An expression as written. */
public sealed interface Expression {
    Span span();

    record Numeral(String text, boolean decimal, Span span) implements Expression {}

    record Colour(Word text, Span span) implements Expression {}

    record Truth(boolean value, Span span) implements Expression {}

    /** The direction {@code .}. */
    record Here(Span span) implements Expression {}

    /** A name, with the attribute after its dot if it is an agent's, and any indices and selectors. */
    record Reference(Word name, Optional<Word> member, List<Expression> subscripts, Span span) implements Expression {}

    record Call(Word name, List<Expression> arguments, Span span) implements Expression {}

    record Prefix(Word operator, Expression operand, Span span) implements Expression {}

    record Infix(Word operator, Expression left, Expression right, Span span) implements Expression {}

    record Ternary(Expression condition, Expression then, Expression otherwise, Span span) implements Expression {}

    record Cast(Word type, Expression operand, Span span) implements Expression {}

    record Choose(Binding binding, Span span) implements Expression {}
}

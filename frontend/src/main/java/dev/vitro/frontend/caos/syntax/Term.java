package dev.vitro.frontend.caos.syntax;

import dev.vitro.frontend.source.Span;
import java.util.List;
import java.util.Optional;

/** An expression as written. */
public sealed interface Term {
    Span span();

    record Numeral(String text, boolean decimal, Span span) implements Term {}

    record Truth(boolean value, Span span) implements Term {}

    /** The direction {@code .}. */
    record Here(Span span) implements Term {}

    /** A name, with the attribute after its dot if it is an agent's, and any indices and selectors. */
    record Reference(Word name, Optional<Word> member, List<Term> subscripts, Span span) implements Term {}

    record Call(Word name, List<Term> arguments, Span span) implements Term {}

    record Prefix(Word operator, Term operand, Span span) implements Term {}

    record Infix(Word operator, Term left, Term right, Span span) implements Term {}

    record Ternary(Term condition, Term then, Term otherwise, Span span) implements Term {}

    record Cast(Word type, Term operand, Span span) implements Term {}

    record Choose(Binding binding, Span span) implements Term {}
}

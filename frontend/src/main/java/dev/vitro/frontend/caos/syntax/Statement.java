package dev.vitro.frontend.caos.syntax;

import dev.vitro.frontend.source.Span;
import java.util.List;
import java.util.Optional;

/** A statement as written. A missing one is an empty block. */
public sealed interface Statement {
    record Block(List<Statement> statements) implements Statement {}

    record Locals(List<Declarator> declarators, boolean constant) implements Statement {}

    /** The operator is {@code =} or a compound one; {@code a++} is {@code a += 1}. */
    record Assign(Term.Reference target, Word operator, Term value, Span span) implements Statement {}

    record If(Term condition, Statement then, Statement otherwise) implements Statement {}

    record With(Word keyword, Term probability, Statement then, Statement otherwise) implements Statement {}

    record Switch(Term subject, List<Case> cases, Statement otherwise) implements Statement {}

    record Case(List<Term> values, Optional<Term> guard, Statement body) {}

    /** A mistake: a case with a second statement, which the span holds. */
    record Unbraced(Span span) implements Statement {}

    /** A {@code forone} if it takes one member, and otherwise a {@code foreach}. */
    record Loop(Word keyword, boolean one, Binding binding, Optional<Term> guard, Statement body)
            implements Statement {}

    /** A {@code move} or a {@code claim}. */
    record Move(Word keyword, Term direction) implements Statement {}

    record Die(Word keyword) implements Statement {}

    record Spawn(Word keyword, Word kind, List<Statement> assignments) implements Statement {}

    record Return(Term value, Span span) implements Statement {}
}

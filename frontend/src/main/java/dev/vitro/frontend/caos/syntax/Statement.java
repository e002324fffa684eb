package dev.vitro.frontend.caos.syntax;

import dev.vitro.frontend.source.Span;
import java.util.List;
import java.util.Optional;

/** A statement as written. A missing one is an empty block. */
public sealed interface Statement {
    record Block(List<Statement> statements) implements Statement {}

    record Locals(List<Declarator> declarators, boolean constant) implements Statement {}

    /** The operator is {@code =} or a compound one; {@code a++} is {@code a += 1}. */
    record Assign(Expression.Reference target, Word operator, Expression value, Span span) implements Statement {}

    record If(Expression condition, Statement then, Statement otherwise) implements Statement {}

    record With(Word keyword, Expression probability, Statement then, Statement otherwise) implements Statement {}

    record Switch(Expression subject, List<Case> cases, Statement otherwise) implements Statement {}

    record Case(List<Expression> values, Optional<Expression> guard, Statement body) {}

    /** A mistake: a case with a second statement, which the span holds. */
    record Unbraced(Span span) implements Statement {}

    /** A {@code forone} if it takes one member, and otherwise a {@code foreach}. */
    record Loop(Word keyword, boolean one, Binding binding, Optional<Expression> guard, Statement body)
            implements Statement {}

    record While(Word keyword, Expression condition, Statement body) implements Statement {}

    record Break(Word keyword) implements Statement {}

    /** A {@code move} or a {@code claim}. */
    record Move(Word keyword, Expression direction) implements Statement {}

    record Die(Word keyword, Optional<Word> agent) implements Statement {}

    record Spawn(Word keyword, Word kind, List<Statement> assignments) implements Statement {}

    record Return(Expression value, Span span) implements Statement {}
}

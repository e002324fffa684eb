package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.UnaryOp;
import dev.vitro.frontend.caos.syntax.Expression;
import dev.vitro.frontend.caos.syntax.Statement;
import java.util.List;
import java.util.Optional;

/** Checks the assignments that others can see: gifts, and those to attributes in a sequential section. */
final class WriteChecker {
    private final CheckerState state;
    private final Diagnostics diagnostics;
    private final ExpressionChecker expressions;

    WriteChecker(CheckerState state, ExpressionChecker expressions) {
        this.state = state;
        this.expressions = expressions;
        diagnostics = state.diagnostics();
    }

    /** Whether assigning to this is anything but a change to a local, or an owner's to its next value. */
    boolean handles(Expression.Reference target) {
        if (target.member().isPresent()) {
            return true;
        }
        if (!(state.scope().find(target.name()).orElse(null) instanceof Meaning.Variable variable
                && variable.symbol() instanceof Symbol.Attribute attribute)) {
            return false;
        }
        return state.codeKind() == CodeKind.SEQUENTIAL
                || (expressions.agents().self().isPresent()
                        ? !expressions.agents().owns(attribute)
                        : target.subscripts().size() > (attribute.length().isPresent() ? 1 : 0));
    }

    Stmt check(Statement.Assign assign) {
        Optional<Expr> read = diagnostics.attempt(() -> {
            refuseUnlessAllowed(assign);
            return expressions.references().read(assign.target());
        });
        OperatorChecker.Operand operand = expressions.operand(assign.value());
        Expr.Stored target = (Expr.Stored) Diagnostics.needed(read);
        if (state.codeKind() == CodeKind.SEQUENTIAL) {
            return new Stmt.Put(target, expressions.assigned(assign, target.attribute(), target, operand));
        }
        String name = "`" + target.attribute().name() + "`";
        if (target.type() != Type.Basic.INT && !target.type().isReal()) {
            throw diagnostics.error(
                    assign.target().span(),
                    "only numbers can be given and taken, and " + name + " is " + Conversions.describe(target.type()),
                    "assign it in a `sequential` behaviour");
        }
        Expr amount = new Conversions(diagnostics).implicit(operand.value(), target.type(), operand.span(), name);
        return new Stmt.Give(
                target, assign.operator().text().equals("+=") ? amount : new Expr.Unary(UnaryOp.NEGATE, amount));
    }

    private void refuseUnlessAllowed(Statement.Assign assign) {
        Optional<Symbol.Agent> self = expressions.agents().self();
        boolean adds = List.of("+=", "-=").contains(assign.operator().text());
        if (state.codeKind() == CodeKind.SEQUENTIAL || self.isPresent() && adds) {
            return;
        }
        Expression.Reference target = assign.target();
        if (self.isEmpty()) {
            throw diagnostics.error(
                    target.span(),
                    "a cell can assign only its own attributes",
                    "let each cell decide for itself, or let them act one at a time in a `behaviour sequential`");
        }
        throw diagnostics.error(
                target.member().isPresent() ? target.span() : target.name().span(),
                target.member().isPresent()
                        ? "an attribute after a dot cannot be assigned while all agents act at once"
                        : "an agent cannot assign " + target.name() + ", which is a cell's",
                "give or take with `+=` or `-=`, or let the agents act one at a time in a `behaviour "
                        + self.get().kind().name() + " sequential`");
    }
}

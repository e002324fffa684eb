package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.syntax.Expression;
import dev.vitro.frontend.caos.syntax.Statement;
import dev.vitro.frontend.source.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Checks one {@code switch}, and writes it as a chain of ifs on a local that holds its subject. */
final class SwitchChecker {
    private final CheckerState state;
    private final Diagnostics diagnostics;
    private final ExpressionChecker expressions;
    private final BodyChecker bodies;

    /** The values that an unguarded case has taken so far. */
    private final Set<Value> covered = new HashSet<>();

    SwitchChecker(CheckerState state, ExpressionChecker expressions, BodyChecker bodies) {
        this.state = state;
        this.expressions = expressions;
        this.bodies = bodies;
        diagnostics = state.diagnostics();
    }

    Stmt check(Statement.Switch choice) {
        Span span = choice.subject().span();
        Optional<Expr> subject = diagnostics.attempt(() -> subject(choice.subject()));
        Optional<Symbol.Local> held =
                subject.map(value -> new Symbol.Local("subject", value.type(), OptionalInt.empty(), span));
        // All tests come before any body, since a cell may evaluate several guards and their draws must differ.
        Optional<List<Expr>> tests = diagnostics.attempt(() -> state.conditionally(
                () -> diagnostics.each(choice.cases(), each -> test(each, Diagnostics.needed(held)))));
        List<Statement> written = new ArrayList<>();
        choice.cases().forEach(each -> written.add(each.body()));
        written.add(choice.otherwise());
        List<Stmt> checked = state.alternatives(written, bodies::scoped);
        Stmt chain = checked.get(checked.size() - 1);
        for (int i = Diagnostics.needed(tests).size() - 1; i >= 0; i--) {
            Expr test = tests.get().get(i);
            chain = test == OperatorChecker.TRUE ? checked.get(i) : new Stmt.If(test, checked.get(i), chain);
        }
        Symbol.Local local = Diagnostics.needed(held);
        return new Stmt.Block(
                List.of(new Stmt.Declare(local), new Stmt.Assign(local, Optional.empty(), subject.get()), chain));
    }

    private Expr subject(Expression syntax) {
        Expr subject = expressions.check(syntax);
        if (subject.type().isReal()) {
            throw diagnostics.error(
                    syntax.span(),
                    "a `switch` needs an int, a bool, an enum or a dir, but this is "
                            + Conversions.describe(subject.type()),
                    "test a real number with `if`");
        }
        return subject;
    }

    /** The case that takes an enum's last remaining values needs no test. */
    private Expr test(Statement.Case written, Symbol.Local held) {
        Expr subject = new Expr.LocalValue(held, Optional.empty());
        Optional<Expr> matches = diagnostics.attempt(() -> anyOf(diagnostics.each(written.values(), syntax -> {
            Expr value = caseValue(syntax, held.type());
            if (value instanceof Expr.Literal literal) {
                boolean taken =
                        written.guard().isEmpty() ? !covered.add(literal.value()) : covered.contains(literal.value());
                if (taken) {
                    diagnostics.warn(
                            syntax.span(),
                            "an earlier case already takes this value",
                            "only the first case that fits runs");
                }
            }
            return new Expr.Binary(Type.Basic.BOOL, BinaryOp.EQUAL, subject, value, syntax.span());
        })));
        if (written.guard().isPresent()) {
            Expr guard = expressions.check(written.guard().get(), Type.Basic.BOOL, "a guard");
            return OperatorChecker.and(Diagnostics.needed(matches), guard);
        }
        Expr test = Diagnostics.needed(matches);
        return !covered.isEmpty() && covered.size() == held.type().states().size() ? OperatorChecker.TRUE : test;
    }

    /** An enum or a {@code bool} equals its number, so a case may give that. */
    private Expr caseValue(Expression syntax, Type type) {
        Expr value = expressions.check(syntax);
        if (value.type() == Type.Basic.INT
                && value instanceof Expr.Literal number
                && number.value().asLong() >= 0
                && number.value().asLong() < type.states().size()) {
            return new Expr.Literal(type, number.value());
        }
        return new Conversions(diagnostics).implicit(value, type, syntax.span(), "a case of this `switch`");
    }

    /** A balanced tree, so that a long list is not deep. */
    private static Expr anyOf(List<? extends Expr> tests) {
        int half = tests.size() / 2;
        return half == 0
                ? tests.get(0)
                : OperatorChecker.or(anyOf(tests.subList(0, half)), anyOf(tests.subList(half, tests.size())));
    }
}

package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.syntax.Statement;
import dev.vitro.frontend.caos.syntax.Term;
import dev.vitro.frontend.source.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Checks one {@code switch}, and writes it as a chain of ifs on a local that holds its subject. */
final class SwitchChecker {
    private final Context context;
    private final Report report;
    private final TermChecker terms;
    private final BodyChecker bodies;

    /** The values that an unguarded case has taken so far. */
    private final Set<Value> covered = new HashSet<>();

    SwitchChecker(Context context, TermChecker terms, BodyChecker bodies) {
        this.context = context;
        this.terms = terms;
        this.bodies = bodies;
        report = context.report();
    }

    Stmt check(Statement.Switch choice) {
        Span span = choice.subject().span();
        Optional<Expr> subject = report.attempt(() -> subject(choice.subject()));
        Optional<Symbol.Local> held =
                subject.map(value -> new Symbol.Local("subject", value.type(), OptionalInt.empty(), span));
        // All tests come before any body, since a cell may evaluate several guards and their draws must differ.
        Optional<List<Expr>> tests = report.attempt(() ->
                context.perhaps(() -> report.each(choice.cases(), each -> test(each, Report.needed(held)))));
        List<Statement> written = new ArrayList<>();
        choice.cases().forEach(each -> written.add(each.body()));
        written.add(choice.otherwise());
        List<Stmt> checked = context.alternatives(written, bodies::scoped);
        Stmt chain = checked.get(checked.size() - 1);
        for (int i = Report.needed(tests).size() - 1; i >= 0; i--) {
            Expr test = tests.get().get(i);
            chain = test == Operators.TRUE ? checked.get(i) : new Stmt.If(test, checked.get(i), chain);
        }
        Symbol.Local local = Report.needed(held);
        return new Stmt.Block(
                List.of(new Stmt.Declare(local), new Stmt.Assign(local, Optional.empty(), subject.get()), chain));
    }

    private Expr subject(Term term) {
        Expr subject = terms.check(term);
        if (subject.type().isReal()) {
            throw report.error(
                    term.span(),
                    "a `switch` needs an int, a bool, an enum or a dir, but this is "
                            + Conversions.describe(subject.type()),
                    "test a real number with `if`");
        }
        return subject;
    }

    /** The case that takes an enum's last remaining values needs no test. */
    private Expr test(Statement.Case written, Symbol.Local held) {
        Expr subject = new Expr.LocalValue(held, Optional.empty());
        Optional<Expr> matches = report.attempt(() -> anyOf(report.each(written.values(), term -> {
            Expr value = caseValue(term, held.type());
            if (value instanceof Expr.Literal literal) {
                boolean taken =
                        written.guard().isEmpty() ? !covered.add(literal.value()) : covered.contains(literal.value());
                if (taken) {
                    report.warn(
                            term.span(),
                            "an earlier case already takes this value",
                            "only the first case that fits runs");
                }
            }
            return new Expr.Binary(Type.Basic.BOOL, BinaryOp.EQUAL, subject, value, term.span());
        })));
        if (written.guard().isPresent()) {
            Expr guard = terms.check(written.guard().get(), Type.Basic.BOOL, "a guard");
            return Operators.and(Report.needed(matches), guard);
        }
        Expr test = Report.needed(matches);
        return !covered.isEmpty() && covered.size() == held.type().states().size() ? Operators.TRUE : test;
    }

    /** An enum or a {@code bool} equals its number, so a case may give that. */
    private Expr caseValue(Term term, Type type) {
        Expr value = terms.check(term);
        if (value.type() == Type.Basic.INT
                && value instanceof Expr.Literal number
                && number.value().asLong() >= 0
                && number.value().asLong() < type.states().size()) {
            return new Expr.Literal(type, number.value());
        }
        return new Conversions(report).implicit(value, type, term.span(), "a case of this `switch`");
    }

    /** A balanced tree, so that a long list is not deep. */
    private static Expr anyOf(List<? extends Expr> tests) {
        int half = tests.size() / 2;
        return half == 0
                ? tests.get(0)
                : Operators.or(anyOf(tests.subList(0, half)), anyOf(tests.subList(half, tests.size())));
    }
}

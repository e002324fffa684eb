package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.CodeSize;
import dev.vitro.frontend.caos.model.Construct;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Interpreter;
import dev.vitro.frontend.caos.model.Reads;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What every part of the checker shares: the names, the kind of code being checked, and the draws met so far. */
final class CheckerState {
    private final Diagnostics diagnostics;
    private final Scope scope;
    private final int rank;
    private final Interpreter constants;
    private final CodeSize codeSize;

    private CodeKind codeKind = CodeKind.CONSTANT;
    private int nextSite;

    /** The first and last members of the enclosing loops in whose every turn the present code runs. */
    private Map<Symbol.Local, List<Expr>> certainLoops = Map.of();

    CheckerState(Diagnostics diagnostics, Scope scope, int rank) {
        this.diagnostics = diagnostics;
        this.scope = scope;
        this.rank = rank;
        constants = new Interpreter(rank, Map.of(), List.of());
        codeSize = new CodeSize(
                set -> set.children().stream().allMatch(Expr.Literal.class::isInstance) ? set.size(constants) : 1);
    }

    Diagnostics diagnostics() {
        return diagnostics;
    }

    Scope scope() {
        return scope;
    }

    int rank() {
        return rank;
    }

    CodeKind codeKind() {
        return codeKind;
    }

    <T> T within(CodeKind inner, Supplier<T> check) {
        CodeKind outer = codeKind;
        codeKind = inner;
        try {
            return check.get();
        } finally {
            codeKind = outer;
        }
    }

    void require(CodeKind.Capability capability, String what, Span span) {
        if (!codeKind.allows(capability)) {
            throw diagnostics.error(codeKind.forbids(capability, what, span));
        }
    }

    int draw(String what, Span span) {
        require(CodeKind.Capability.DRAW, what, span);
        return nextSite++;
    }

    /** Checks pieces of code of which a cell runs at most one, so that they can share draw sites. */
    <I, T> List<T> alternatives(List<I> inputs, Function<I, T> check) {
        int first = nextSite;
        int[] end = {first};
        Map<Symbol.Local, List<Expr>> outer = certainLoops;
        certainLoops = Map.of();
        try {
            return diagnostics.each(inputs, input -> {
                nextSite = first;
                T checked = check.apply(input);
                end[0] = Math.max(end[0], nextSite);
                return checked;
            });
        } finally {
            nextSite = end[0];
            certainLoops = outer;
        }
    }

    /** Checks code that sees none of the program's names, and whose draws follow those so far. */
    <T> T apart(Function<CheckerState, T> check) {
        CheckerState inner = new CheckerState(diagnostics, new Scope(diagnostics, scope.precision(), List.of()), rank);
        inner.nextSite = nextSite;
        T checked = check.apply(inner);
        nextSite = inner.nextSite;
        return checked;
    }

    /** Checks code that a cell may skip. */
    <T> T conditionally(Supplier<T> check) {
        return alternatives(List.of(check), Supplier::get).get(0);
    }

    /** Checks the body of a loop that certainly visits these members. */
    <T> T visiting(Symbol.Local variable, List<Expr> members, Supplier<T> check) {
        Map<Symbol.Local, List<Expr>> outer = certainLoops;
        certainLoops = new IdentityHashMap<>(outer);
        certainLoops.put(variable, members);
        try {
            return check.get();
        } finally {
            certainLoops = outer;
        }
    }

    Map<Symbol.Local, List<Expr>> certainLoops() {
        return certainLoops;
    }

    /** The expression as a literal, or as it is if a parameter, the grid's size or the run decides it. */
    Expr folded(Expr expression, Span span) {
        if (expression instanceof Expr.Literal || !isFixed(expression)) {
            return expression;
        }
        try {
            codeSize.spend(expression);
            Reads reads = new Reads().add(expression);
            if (reads.needFile()
                    || !reads.all(Expr.ParameterValue.class).isEmpty()
                    || !reads.all(Expr.Extent.class).isEmpty()) {
                return expression;
            }
            return new Expr.Literal(expression.type(), constants.value(expression));
        } catch (VitroException fault) {
            throw diagnostics.adopt(fault, span);
        }
    }

    /** Whether the expression's value is known before the run. */
    static boolean isFixed(Expr expression) {
        return Stream.of(
                                Expr.LocalValue.class,
                                Expr.GlobalValue.class,
                                Expr.Total.class,
                                Expr.Timestep.class,
                                Expr.Timesteps.class)
                        .noneMatch(expression::contains)
                && new Reads().add(expression).all(Expr.AtCell.class).isEmpty();
    }

    void limit(Construct code, String what, Span span) {
        try {
            codeSize.check(code, what);
        } catch (VitroException tooLarge) {
            throw diagnostics.adopt(tooLarge, span);
        }
    }
}

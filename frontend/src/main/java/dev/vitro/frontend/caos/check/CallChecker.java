package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.MathFunction;
import dev.vitro.frontend.caos.model.Reads;
import dev.vitro.frontend.caos.model.Reduction;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.syntax.Expression;
import dev.vitro.frontend.caos.syntax.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks calls of the program's functions, of built-in ones and of reductions. */
final class CallChecker {
    static final List<String> NEIGHBOURHOODS = List.of("moore", "neumann", "hex");

    private static final List<String> BUILT_IN = List.of("size", "offset", "dir", "random", "normal");
    /** Those that any declared name hides. */
    private static final List<String> LIBRARY = List.of("min", "max", "clamp", "isnan", "poisson", "binomial");

    private static final List<String> REDUCTIONS = List.of("avg", "min", "max", "sum", "prod", "all", "any", "cnt");

    private final CheckerState state;
    private final Diagnostics diagnostics;
    private final ExpressionChecker expressions;
    private final Conversions conversions;
    private final List<Reduction> reductions = new ArrayList<>();

    CallChecker(CheckerState state, ExpressionChecker expressions) {
        this.state = state;
        this.expressions = expressions;
        diagnostics = state.diagnostics();
        conversions = new Conversions(diagnostics);
    }

    /** The reductions met since the last call, to which the totals refer. */
    List<Reduction> takeReductions() {
        List<Reduction> taken = List.copyOf(reductions);
        reductions.clear();
        return taken;
    }

    Expr check(Expression.Call call) {
        Word name = call.name();
        boolean reduces = REDUCTIONS.contains(name.text()) && call.arguments().size() == 1;
        if (reduces && state.codeKind().allows(CodeKind.Capability.REDUCE)) {
            return reduction(call);
        }
        Optional<Meaning> meaning = state.scope().find(name);
        if (meaning.isPresent() && meaning.get() instanceof Meaning.Callable function) {
            return declared(call, function);
        }
        if (reduces) {
            state.require(CodeKind.Capability.REDUCE, "the reduction " + name, name.span());
        }
        if (name.text().equals("count") && expressions.agents().areDeclared()) {
            requireCount(call, 1);
            return expressions.agents().count(call);
        }
        if (BUILT_IN.contains(name.text())) {
            return builtIn(call);
        }
        if (meaning.isPresent()) {
            throw diagnostics.error(name.span(), name + " is " + meaning.get().kind() + ", not a function");
        }
        if (!state.scope().isDeclaredSomewhere(name)) {
            Optional<MathFunction> maths = ExternChecker.maths(name.text());
            if (maths.isPresent()) {
                return declared(call, new Meaning.Maths(maths.get(), ExternChecker.types(maths.get(), name.text())));
            } else if (LIBRARY.contains(name.text())) {
                return library(call);
            }
        }
        throw unknown(name);
    }

    void requireCount(Expression.Call call, int count) {
        if (call.arguments().size() != count) {
            throw diagnostics.error(
                    call.span(),
                    call.name() + " takes " + count + (count == 1 ? " argument" : " arguments") + ", but is given "
                            + call.arguments().size());
        }
    }

    private Expr declared(Expression.Call call, Meaning.Callable function) {
        List<Type> types = function.arguments();
        requireCount(call, types.size());
        List<OperatorChecker.Operand> given = diagnostics.each(call.arguments(), expressions::operand);
        if (function instanceof Meaning.Maths maths) {
            if (maths.function() == MathFunction.ABS && given.get(0).type().isReal()) {
                return new Expr.MathCall(
                        given.get(0).type(),
                        MathFunction.FABS,
                        List.of(given.get(0).value()));
            }
            Type type = state.scope().precision().of(overload(maths, given));
            List<Expr> arguments = diagnostics.each(
                    given,
                    each -> each.type() == type
                            ? each.value()
                            : conversions.implicit(
                                    each.value(), type, each.span(), call.name().toString()));
            return new Expr.MathCall(type, maths.function(), arguments);
        }
        List<Expr> arguments = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            arguments.add(conversions.implicit(
                    given.get(i).value(),
                    types.get(i),
                    given.get(i).span(),
                    "argument " + (i + 1) + " of " + call.name()));
        }
        if (function instanceof Meaning.Linked linked) {
            state.require(
                    CodeKind.Capability.LINKED,
                    "the linked function " + call.name(),
                    call.name().span());
            return new Expr.LinkedCall(linked.symbol(), List.copyOf(arguments));
        }
        Symbol.Routine routine = ((Meaning.Routine) function).symbol();
        if (!state.codeKind().allows(CodeKind.Capability.LINKED)
                && !new Reads().add(routine.body()).all(Expr.LinkedCall.class).isEmpty()) {
            state.require(
                    CodeKind.Capability.LINKED,
                    call.name() + ", which calls a linked function,",
                    call.name().span());
        }
        return new Expr.RoutineCall(routine, List.copyOf(arguments));
    }

    /** Where both are declared, the {@code float} version takes arguments that would make {@code float} arithmetic. */
    private static Type overload(Meaning.Maths maths, List<OperatorChecker.Operand> given) {
        if (maths.types().size() == 1) {
            Type only = maths.types().get(0);
            return only == Type.Basic.INT && given.get(0).type() == Type.Basic.LONG ? Type.Basic.LONG : only;
        }
        boolean single = given.stream().anyMatch(each -> each.type() == Type.Basic.FLOAT)
                && given.stream()
                        .allMatch(each -> each.type() != Type.Basic.DOUBLE || Numerals.isAdaptable(each.syntax()));
        return single ? Type.Basic.FLOAT : Type.Basic.DOUBLE;
    }

    private Expr library(Expression.Call call) {
        Word name = call.name();
        if (name.text().equals("poisson") || name.text().equals("binomial")) {
            return declared(call, Samplers.instance(state, name));
        }
        requireCount(call, name.text().equals("isnan") ? 1 : name.text().equals("clamp") ? 3 : 2);
        List<OperatorChecker.Operand> given = diagnostics.each(call.arguments(), expressions::operand);
        OperatorChecker operators = new OperatorChecker(diagnostics);
        if (given.size() == 1) {
            return operators.isNan(given.get(0), name);
        }
        Expr extreme = operators.extreme(name.text().equals("min"), given.get(0), given.get(1), name);
        return given.size() == 2
                ? extreme
                : operators.extreme(true, new OperatorChecker.Operand(extreme, call), given.get(2), name);
    }

    private Expr builtIn(Expression.Call call) {
        String name = call.name().text();
        if (name.equals("size")) {
            requireCount(call, 1);
            return size(call.arguments().get(0));
        }
        if (name.equals("dir")) {
            requireCount(call, state.rank());
            List<Expr> offsets =
                    diagnostics.each(call.arguments(), offset -> expressions.check(offset, Type.Basic.INT, "`dir`"));
            return state.folded(new Expr.Displacement(offsets, call.span()), call.span());
        }
        if (name.equals("offset")) {
            requireCount(call, 2);
            return new Expr.Offset(
                    expressions.check(call.arguments().get(0), Type.Basic.DIR, "`offset`"),
                    axis(call.arguments().get(1)));
        }
        requireCount(call, 0);
        return new Expr.Sample(
                state.scope().precision().of(Type.Basic.DOUBLE),
                name.equals("random") ? Expr.Distribution.UNIFORM : Expr.Distribution.NORMAL,
                state.draw("`" + name + "()`", call.span()));
    }

    private Expr size(Expression syntax) {
        if (syntax instanceof Expression.Reference reference
                && reference.subscripts().isEmpty()) {
            Meaning meaning = state.scope().value(reference.name());
            if (meaning instanceof Meaning.Table table) {
                return Numerals.of(table.symbol().shape().get(0));
            } else if (meaning instanceof Meaning.Dataset table) {
                Symbol.Dataset dataset = table.symbol();
                return dataset.rows().isPresent()
                        ? Numerals.of(dataset.rows().getAsInt())
                        : new Expr.DatasetLength(dataset);
            }
        }
        return new Expr.Extent(axis(syntax));
    }

    private int axis(Expression syntax) {
        if (syntax instanceof Expression.Reference reference
                && reference.subscripts().isEmpty()
                && state.scope().value(reference.name()) instanceof Meaning.Axis axis) {
            return axis.index();
        }
        throw diagnostics.error(syntax.span(), "expected the name of an axis");
    }

    private Expr reduction(Expression.Call call) {
        Reduction.Kind kind = Reduction.Kind.valueOf(call.name().text().toUpperCase(Locale.ROOT));
        Expression syntax = call.arguments().get(0);
        Expr value = state.within(CodeKind.OBSERVED, () -> expressions.check(syntax));
        String purpose = call.name().toString();
        Expr operand =
                switch (kind) {
                    case CNT, ALL, ANY -> conversions.implicit(value, Type.Basic.BOOL, syntax.span(), purpose);
                    case AVG, MIN, MAX, SUM, PROD -> conversions.number(value, syntax.span(), purpose);
                };
        Reduction reduction = new Reduction(kind, operand, call.span());
        reductions.add(reduction);
        // A device combines a global section's totals, and may have no `double`.
        Type type =
                state.codeKind() == CodeKind.GLOBAL ? state.scope().precision().of(reduction.type()) : reduction.type();
        Expr total = new Expr.Total(type, reductions.size() - 1);
        boolean extreme = kind == Reduction.Kind.MIN || kind == Reduction.Kind.MAX;
        return extreme ? conversions.cast(total, value.type(), call.span()) : total;
    }

    private Diagnostics.Abandoned unknown(Word name) {
        String text = name.text();
        if (!state.scope().isDeclaredSomewhere(name)) {
            if (NEIGHBOURHOODS.contains(text)) {
                return diagnostics.error(
                        name.span(), name + " is a set, not a value", "write `foreach (dir d in " + text + "(1))`");
            }
            if (text.equals("rgb")) {
                return AppearanceChecker.misplacedColour(diagnostics, name.span());
            }
            if (REDUCTIONS.contains(text)) {
                return diagnostics.error(name.span(), name + " is a reduction over all cells, and takes 1 argument");
            }
        }
        List<String> known = state.scope().names(Meaning.Callable.class::isInstance);
        known.addAll(BUILT_IN);
        known.addAll(REDUCTIONS);
        known.addAll(LIBRARY);
        Stream.of(MathFunction.values()).map(MathFunction::spelling).forEach(known::add);
        if (text.equals("count") || text.equals("mean") || text.equals("rand")) {
            String meant = text.equals("count") ? "cnt" : text.equals("mean") ? "avg" : "random";
            return diagnostics.error(name.span(), "unknown function " + name, "did you mean `" + meant + "`?");
        }
        return state.scope().unknown("function", name, known);
    }
}

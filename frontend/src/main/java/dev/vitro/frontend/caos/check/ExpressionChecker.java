package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.model.ValueSet;
import dev.vitro.frontend.caos.syntax.Binding;
import dev.vitro.frontend.caos.syntax.Expression;
import dev.vitro.frontend.caos.syntax.Statement;
import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.Suggestions;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/** Checks expressions and sets. */
final class ExpressionChecker {
    private final CheckerState state;
    private final Diagnostics diagnostics;
    private final Conversions conversions;
    private final OperatorChecker operators;
    private final ReferenceChecker references;
    private final CallChecker calls;
    private final AgentChecker agents;

    ExpressionChecker(CheckerState state) {
        this.state = state;
        diagnostics = state.diagnostics();
        conversions = new Conversions(diagnostics);
        operators = new OperatorChecker(diagnostics);
        references = new ReferenceChecker(state, this);
        calls = new CallChecker(state, this);
        agents = new AgentChecker(state, this);
    }

    ReferenceChecker references() {
        return references;
    }

    AgentChecker agents() {
        return agents;
    }

    ShapeChecker shapes() {
        return new ShapeChecker(diagnostics, this);
    }

    CallChecker calls() {
        return calls;
    }

    /** The expression as a value of the type. The purpose completes "... needs a double". */
    Expr check(Expression syntax, Type type, String purpose) {
        return conversions.implicit(check(syntax), type, syntax.span(), purpose);
    }

    Expr condition(Expression syntax) {
        return check(syntax, Type.Basic.BOOL, "a condition");
    }

    /** A value in code of this kind; a literal if constants alone decide it. */
    Expr fixed(CodeKind kind, Expression syntax, Type type, String purpose) {
        return state.folded(state.within(kind, () -> check(syntax, type, purpose)), syntax.span());
    }

    OperatorChecker.Operand operand(Expression syntax) {
        return new OperatorChecker.Operand(check(syntax), syntax);
    }

    Expr check(Expression syntax) {
        if (syntax instanceof Expression.Reference reference) {
            return references.read(reference);
        } else if (syntax instanceof Expression.Infix infix) {
            return infix(infix);
        } else if (syntax instanceof Expression.Numeral numeral) {
            return Numerals.read(numeral, false, state);
        } else if (syntax instanceof Expression.Truth truth) {
            return truth.value() ? OperatorChecker.TRUE : OperatorChecker.FALSE;
        } else if (syntax instanceof Expression.Colour) {
            throw AppearanceChecker.misplacedColour(diagnostics, syntax.span());
        } else if (syntax instanceof Expression.Here) {
            return new Expr.Literal(Type.Basic.DIR, Value.Direction.here(state.rank()));
        } else if (syntax instanceof Expression.Call call) {
            return calls.check(call);
        } else if (syntax instanceof Expression.Prefix prefix) {
            Expr value = prefix.operand() instanceof Expression.Numeral numeral
                    ? Numerals.read(numeral, prefix.operator().text().equals("-"), state)
                    : check(prefix.operand());
            return operators.prefix(prefix.operator(), new OperatorChecker.Operand(value, prefix.operand()));
        } else if (syntax instanceof Expression.Cast cast) {
            Optional<Type> type = diagnostics.attempt(() -> state.scope().type(cast.type()));
            return conversions.cast(check(cast.operand()), Diagnostics.needed(type), cast.span());
        } else if (syntax instanceof Expression.Ternary ternary) {
            Optional<Expr> condition = diagnostics.attempt(() -> condition(ternary.condition()));
            List<OperatorChecker.Operand> values =
                    state.alternatives(List.of(ternary.then(), ternary.otherwise()), this::operand);
            return operators.ternary(Diagnostics.needed(condition), values.get(0), values.get(1), ternary.span());
        }
        Binding binding = ((Expression.Choose) syntax).binding();
        int site = state.draw("`choose`", syntax.span());
        Type type = state.scope().type(binding.type());
        return new Expr.Choose(type, state.conditionally(() -> set(binding, type)), site);
    }

    private Expr infix(Expression.Infix infix) {
        String operator = infix.operator().text();
        if (operator.equals("&&") || operator.equals("||")) {
            String purpose = infix.operator().toString();
            Optional<Expr> left = diagnostics.attempt(() -> check(infix.left(), Type.Basic.BOOL, purpose));
            Expr right = state.conditionally(() -> check(infix.right(), Type.Basic.BOOL, purpose));
            return operator.equals("&&")
                    ? OperatorChecker.and(Diagnostics.needed(left), right)
                    : OperatorChecker.or(Diagnostics.needed(left), right);
        }
        Optional<Expr> order = agents.order(infix);
        if (order.isPresent()) {
            return operators.infix(
                    infix.operator(),
                    new OperatorChecker.Operand(order.get(), infix.left()),
                    new OperatorChecker.Operand(Numerals.of(0), infix.right()));
        }
        List<OperatorChecker.Operand> both = diagnostics.each(List.of(infix.left(), infix.right()), this::operand);
        Expr result = operators.infix(infix.operator(), both.get(0), both.get(1));
        boolean zero = result instanceof Expr.Literal literal && literal.value().equals(new Value.Int(0));
        if (operator.equals("/") && zero && Numerals.isAdaptable(infix)) {
            diagnostics.warn(
                    infix.span(), "this divides integers, and gives 0", "write one number with a decimal point");
        }
        return result;
    }

    /** An assignment, plain or compound, to the target that the supplier checks. */
    Stmt.Assign assignment(Statement.Assign assign, Supplier<ReferenceChecker.Target> checkTarget) {
        Optional<ReferenceChecker.Target> attempted = diagnostics.attempt(checkTarget);
        OperatorChecker.Operand operand = operand(assign.value());
        ReferenceChecker.Target target = Diagnostics.needed(attempted);
        Symbol.Variable variable = target.variable();
        Expr old = variable instanceof Symbol.Local local
                ? new Expr.LocalValue(local, target.index())
                : variable instanceof Symbol.Global global
                        ? new Expr.GlobalValue(global, target.index())
                        : new Expr.Pending(variable.type());
        return new Stmt.Assign(variable, target.index(), assigned(assign, variable, old, operand));
    }

    /** The value that an assignment gives a variable, from its old one and the right side. */
    Expr assigned(Statement.Assign assign, Symbol.Variable variable, Expr old, OperatorChecker.Operand operand) {
        String operator = assign.operator().text();
        Expr value = operand.value();
        Span span = operand.span();
        if (!operator.equals("=")) {
            Word infix = new Word(
                    operator.substring(0, operator.length() - 1),
                    assign.operator().span());
            value = operators.infix(infix, new OperatorChecker.Operand(old, assign.target()), operand);
            span = assign.span();
        }
        return conversions.implicit(value, variable.type(), span, "`" + variable.name() + "`");
    }

    /** A set whose members have the type. */
    ValueSet set(Binding binding, Type type) {
        return set(binding, type, CodeKind.BOUND);
    }

    /** The same, where a range's bounds are code of this kind. */
    ValueSet set(Binding binding, Type type, CodeKind ofBounds) {
        String purpose = binding.name().toString();
        if (binding.members() instanceof Binding.Listed listed) {
            return new ValueSet.Listed(diagnostics.each(listed.members(), syntax -> check(syntax, type, purpose)));
        }
        if (binding.members() instanceof Binding.Range range) {
            requireMemberType(binding, type, Type.Basic.INT);
            List<Expr> bounds = diagnostics.each(
                    List.of(range.first(), range.last()), bound -> fixed(ofBounds, bound, Type.Basic.INT, "a range"));
            return new ValueSet.Interval(bounds.get(0), bounds.get(1), range.span());
        }
        Expression syntax = ((Binding.Named) binding.members()).syntax();
        if (syntax instanceof Expression.Call call
                && CallChecker.NEIGHBOURHOODS.contains(call.name().text())) {
            requireMemberType(binding, type, Type.Basic.DIR);
            calls.requireCount(call, 1);
            if (call.name().text().equals("hex") && state.rank() != 2) {
                throw AppearanceChecker.hexNeedsTwoAxes(diagnostics, call.name());
            }
            return new ValueSet.Neighbourhood(
                    ValueSet.Metric.valueOf(call.name().text().toUpperCase(Locale.ROOT)),
                    fixed(CodeKind.BOUND, call.arguments().get(0), Type.Basic.INT, "a radius"),
                    state.rank(),
                    call.span());
        }
        if (syntax instanceof Expression.Reference reference
                && reference.subscripts().isEmpty()
                && state.scope().find(reference.name()).orElse(null) instanceof Meaning.Table table) {
            requireMemberType(binding, type, table.symbol().type());
            return new ValueSet.Listed(table.symbol().elements());
        }
        Diagnostic error = Diagnostic.error(syntax.span(), "this is not a set")
                .withHelp(
                        "a set is `[a, b, c]`, `first..last`, `moore(radius)`, `neumann(radius)` or a constant table");
        throw diagnostics.error(
                syntax instanceof Expression.Call call
                        ? Suggestions.offer(error, call.name().text(), CallChecker.NEIGHBOURHOODS)
                        : error);
    }

    private void requireMemberType(Binding binding, Type declared, Type members) {
        if (!declared.equals(members)) {
            throw diagnostics.error(
                    binding.type().span(),
                    "each member of this set is " + Conversions.describe(members) + ", not "
                            + Conversions.describe(declared),
                    "write `" + members + " " + binding.name().text() + "`");
        }
    }
}

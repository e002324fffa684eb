package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.model.ValueSet;
import dev.vitro.frontend.caos.syntax.Binding;
import dev.vitro.frontend.caos.syntax.Declarator;
import dev.vitro.frontend.caos.syntax.Statement;
import dev.vitro.frontend.caos.syntax.Term;
import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.Suggestions;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** Checks expressions and sets. */
final class TermChecker {
    private final Context context;
    private final Report report;
    private final Conversions conversions;
    private final Operators operators;
    private final References references;
    private final Calls calls;
    private final Agents agents;

    TermChecker(Context context) {
        this.context = context;
        report = context.report();
        conversions = new Conversions(report);
        operators = new Operators(report);
        references = new References(context, this);
        calls = new Calls(context, this);
        agents = new Agents(context, this);
    }

    References references() {
        return references;
    }

    Agents agents() {
        return agents;
    }

    Calls calls() {
        return calls;
    }

    /** The term as a value of the type. The purpose completes "... needs a double". */
    Expr check(Term term, Type type, String purpose) {
        return conversions.implicit(check(term), type, term.span(), purpose);
    }

    Expr condition(Term term) {
        return check(term, Type.Basic.BOOL, "a condition");
    }

    /** A value over constants and parameters; a literal if no parameter decides it. */
    Expr fixed(Place place, Term term, Type type, String purpose) {
        return context.folded(context.within(place, () -> check(term, type, purpose)), term.span());
    }

    Operators.Operand operand(Term term) {
        return new Operators.Operand(check(term), term);
    }

    Expr check(Term term) {
        if (term instanceof Term.Reference reference) {
            return references.read(reference);
        } else if (term instanceof Term.Infix infix) {
            return infix(infix);
        } else if (term instanceof Term.Numeral numeral) {
            return Numerals.read(numeral, false, context);
        } else if (term instanceof Term.Truth truth) {
            return truth.value() ? Operators.TRUE : Operators.FALSE;
        } else if (term instanceof Term.Here) {
            return new Expr.Literal(Type.Basic.DIR, Value.Direction.here(context.rank()));
        } else if (term instanceof Term.Call call) {
            return calls.check(call);
        } else if (term instanceof Term.Prefix prefix) {
            Expr value = prefix.operand() instanceof Term.Numeral numeral
                    ? Numerals.read(numeral, prefix.operator().text().equals("-"), context)
                    : check(prefix.operand());
            return operators.prefix(prefix.operator(), new Operators.Operand(value, prefix.operand()));
        } else if (term instanceof Term.Cast cast) {
            Optional<Type> type = report.attempt(() -> context.scope().type(cast.type()));
            return conversions.cast(check(cast.operand()), Report.needed(type), cast.span());
        } else if (term instanceof Term.Ternary ternary) {
            Optional<Expr> condition = report.attempt(() -> condition(ternary.condition()));
            List<Operators.Operand> values =
                    context.alternatives(List.of(ternary.then(), ternary.otherwise()), this::operand);
            return operators.ternary(Report.needed(condition), values.get(0), values.get(1), ternary.span());
        }
        Binding binding = ((Term.Choose) term).binding();
        int site = context.draw("`choose`", term.span());
        Type type = context.scope().type(binding.type());
        return new Expr.Choose(type, context.perhaps(() -> set(binding, type)), site);
    }

    private Expr infix(Term.Infix infix) {
        String operator = infix.operator().text();
        if (operator.equals("&&") || operator.equals("||")) {
            String purpose = infix.operator().toString();
            Optional<Expr> left = report.attempt(() -> check(infix.left(), Type.Basic.BOOL, purpose));
            Expr right = context.perhaps(() -> check(infix.right(), Type.Basic.BOOL, purpose));
            return operator.equals("&&")
                    ? Operators.and(Report.needed(left), right)
                    : Operators.or(Report.needed(left), right);
        }
        Optional<Expr> order = agents.order(infix);
        if (order.isPresent()) {
            return operators.infix(
                    infix.operator(),
                    new Operators.Operand(order.get(), infix.left()),
                    new Operators.Operand(Numerals.of(0), infix.right()));
        }
        List<Operators.Operand> both = report.each(List.of(infix.left(), infix.right()), this::operand);
        Expr result = operators.infix(infix.operator(), both.get(0), both.get(1));
        boolean zero = result instanceof Expr.Literal literal && literal.value().equals(new Value.Int(0));
        if (operator.equals("/") && zero && Numerals.isAdaptable(infix)) {
            report.warn(infix.span(), "this divides integers, and gives 0", "write one number with a decimal point");
        }
        return result;
    }

    /** An assignment, plain or compound, to the target that the supplier checks. */
    Stmt.Assign assignment(Statement.Assign assign, Supplier<References.Target> checkTarget) {
        Optional<References.Target> attempted = report.attempt(checkTarget);
        Operators.Operand operand = operand(assign.value());
        References.Target target = Report.needed(attempted);
        Symbol.Variable variable = target.variable();
        String operator = assign.operator().text();
        Expr value = operand.value();
        Span span = operand.span();
        if (!operator.equals("=")) {
            Expr old = variable instanceof Symbol.Local local
                    ? new Expr.LocalValue(local, target.index())
                    : new Expr.Pending(variable.type());
            Word infix = new Word(
                    operator.substring(0, operator.length() - 1),
                    assign.operator().span());
            value = operators.infix(infix, new Operators.Operand(old, assign.target()), operand);
            span = assign.span();
        }
        return new Stmt.Assign(
                variable,
                target.index(),
                conversions.implicit(value, variable.type(), span, "`" + variable.name() + "`"));
    }

    /** A set whose members have the type. */
    ValueSet set(Binding binding, Type type) {
        String purpose = binding.name().toString();
        if (binding.members() instanceof Binding.Listed listed) {
            return new ValueSet.Listed(report.each(listed.terms(), term -> check(term, type, purpose)));
        }
        if (binding.members() instanceof Binding.Range range) {
            requireMemberType(binding, type, Type.Basic.INT);
            List<Expr> bounds = report.each(
                    List.of(range.first(), range.last()),
                    bound -> fixed(Place.BOUND, bound, Type.Basic.INT, "a range"));
            return new ValueSet.Interval(bounds.get(0), bounds.get(1), range.span());
        }
        Term term = ((Binding.Named) binding.members()).term();
        if (term instanceof Term.Call call
                && Calls.NEIGHBOURHOODS.contains(call.name().text())) {
            requireMemberType(binding, type, Type.Basic.DIR);
            calls.requireCount(call, 1);
            return new ValueSet.Neighbourhood(
                    ValueSet.Metric.valueOf(call.name().text().toUpperCase(Locale.ROOT)),
                    fixed(Place.BOUND, call.arguments().get(0), Type.Basic.INT, "a radius"),
                    context.rank(),
                    call.span());
        }
        if (term instanceof Term.Reference reference
                && reference.subscripts().isEmpty()
                && context.scope().find(reference.name()).orElse(null) instanceof Meaning.Table table) {
            requireMemberType(binding, type, table.symbol().type());
            return new ValueSet.Listed(table.symbol().elements());
        }
        Diagnostic error = Diagnostic.error(term.span(), "this is not a set")
                .withHelp(
                        "a set is `[a, b, c]`, `first..last`, `moore(radius)`, `neumann(radius)` or a constant table");
        throw report.error(
                term instanceof Term.Call call
                        ? Suggestions.offer(error, call.name().text(), Calls.NEIGHBOURHOODS)
                        : error);
    }

    private void requireMemberType(Binding binding, Type declared, Type members) {
        if (!declared.equals(members)) {
            throw report.error(
                    binding.type().span(),
                    "each member of this set is " + Conversions.describe(members) + ", not "
                            + Conversions.describe(declared),
                    "write `" + members + " " + binding.name().text() + "`");
        }
    }

    /** The length of a declared array, which must agree with its values. */
    OptionalInt length(Declarator declarator) {
        Word name = declarator.name();
        int count = declarator.values().size();
        if (count > 0 && declarator.listed() != declarator.array()) {
            throw declarator.array()
                    ? report.error(name.span(), name + " is an array, so its values go in a list", "write `[a, b, c]`")
                    : report.error(
                            name.span(),
                            name + " is given a list, but is not an array",
                            "write `" + name.text() + "[" + count + "]`");
        }
        if (!declarator.array()) {
            return OptionalInt.empty();
        }
        long length = count;
        if (declarator.length().isPresent()) {
            Term term = declarator.length().get();
            if (!(fixed(Place.CONSTANT, term, Type.Basic.INT, "an array's length") instanceof Expr.Literal literal)) {
                throw report.error(
                        term.span(),
                        "an array's length cannot depend on a parameter or the grid's size",
                        "use a `const`");
            }
            length = literal.value().asLong();
        }
        if (length < 1 || length > Limits.ARRAY_LENGTH) {
            throw report.error(
                    name.span(), name + " needs a length from 1 to " + Limits.ARRAY_LENGTH + ", not " + length);
        }
        if (count > 0 && count != length) {
            throw report.error(name.span(), name + " has a length of " + length + ", but its list has " + count);
        }
        return OptionalInt.of((int) length);
    }
}

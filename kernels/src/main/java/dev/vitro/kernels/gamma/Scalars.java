package dev.vitro.kernels.gamma;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Operator;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Range;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes expressions, with only the checks that their domains call for. A failure is noted in the int {@code fault}. */
final class Scalars {
    private final Names names;
    private final Map<Expr.Variable, Operand> variables = new LinkedHashMap<>();

    Scalars(Names names) {
        this.names = names;
    }

    /** Gives a variable its value, under a name like the program's. */
    void declare(Code out, Expr.Variable variable, Operand value) {
        bind(
                variable,
                value.declare(out, Code.safe(variable.name()).replaceFirst("^_+", "v") + "_" + variable.index()));
    }

    void bind(Expr.Variable variable, Operand value) {
        variables.put(variable, value);
    }

    Map<Expr.Variable, Operand> variables() {
        return variables;
    }

    /** The parts of a term, those that take computing being put in constants whose names have the prefix. */
    List<Operand> compute(Code out, Plan.Atom term, String prefix) {
        List<Operand> parts = new ArrayList<>();
        for (Expr part : term.parts()) {
            parts.add(part instanceof Expr.Apply ? value(part).declare(out, prefix + "_" + parts.size()) : value(part));
        }
        return parts;
    }

    String test(Expr expr) {
        Expr.Apply test = (Expr.Apply) expr;
        if (!test.operator().isComparison()) {
            return test.operator() == Operator.NOT
                    ? "!" + test(test.left())
                    : "(" + test(test.left()) + (test.operator() == Operator.AND ? " && " : " || ") + test(test.right())
                            + ")";
        }
        Operand a = value(test.left());
        Operand b = value(test.right());
        if (comparesDirectly(a.domain(), b.domain())) {
            return "(" + a.code() + " " + symbol(test.operator()) + " " + b.code() + ")";
        }
        String order = "order(" + a.tagged() + ", " + b.tagged() + ")";
        return switch (test.operator()) {
            case GREATER -> "(" + order + " == 1)";
            case AT_LEAST -> "((uint)" + order + " <= 1)";
            default -> "(" + order + " " + symbol(test.operator()) + " 0)";
        };
    }

    static String symbol(Operator operator) {
        return switch (operator) {
            case EQUAL -> "==";
            case DIV -> "/";
            case MOD -> "%";
            default -> operator.toString();
        };
    }

    Operand value(Expr expr) {
        if (expr instanceof Expr.Variable variable) {
            return variables.get(variable);
        }
        if (expr instanceof Constant constant) {
            return new Operand(
                    Domain.of(constant, null, names),
                    constant instanceof Constant.Real real ? "(" + real + ")" : Operand.literal(names.bits(constant)));
        }
        Expr.Apply apply = (Expr.Apply) expr;
        Operator operator = apply.operator();
        Operand a = value(apply.left());
        Operand b = operator.arity() == 1 ? a : value(apply.right());
        Domain result = Domain.of(operator, a.domain(), b.domain());
        String second = operator.arity() == 1 ? "0" : b.bits();
        if (result.isEmpty()) {
            return new Operand(result, "undefined(" + a.bits() + ", " + second + ", &fault)");
        }
        if (operator == Operator.FLOOR) {
            return new Operand(result, a.domain().reals() ? "floor_of(" + a.tagged() + ", &fault)" : integer(a));
        }
        if (!result.reals()) {
            return new Operand(result, onIntegers(operator, a, b));
        }
        if (operator.isReal()
                || a.domain().integers().isEmpty()
                || b.domain().integers().isEmpty()) {
            return new Operand(result, onReals(operator, real(a), real(b)));
        }
        String mixed = "mixed_" + operator.name().toLowerCase(Locale.ROOT) + "(" + a.tagged() + ", "
                + (operator.arity() == 1 ? "value(INTEGER, 0)" : b.tagged()) + ", &fault)";
        return new Operand(result, result.isMixed() ? mixed : "as_double(" + mixed + ".bits)");
    }

    private static String onIntegers(Operator operator, Operand left, Operand right) {
        Range x = left.domain().integers();
        Range y = right.domain().integers();
        String a = integer(left);
        String b = integer(right);
        String operands = "(" + a + (operator.arity() == 1 ? "" : ", " + b);
        boolean safe = !Range.image(operator, x, y).overflows();
        return switch (operator) {
            case MIN -> "lesser" + operands + ")";
            case MAX -> "greater" + operands + ")";
            case ABS -> "magnitude" + operands + ", &fault)";
            case NEGATE -> safe ? "(-" + a + ")" : "negate" + operands + ", &fault)";
            case DIVIDE, DIV, MOD -> {
                if (x.contains(Long.MIN_VALUE) && y.contains(-1)) {
                    yield (operator == Operator.MOD ? "modulo" : "quotient") + operands + ", &fault)";
                }
                // Narrow and unsigned divisions are quicker. After a fault, any computed divisor may be 0.
                String cast = "(" + (x.least() >= 0 && y.least() >= 0 ? "u" : "")
                        + (x.within(Range.NARROW) && y.within(Range.NARROW) ? "int)" : "long)");
                boolean constant = !y.contains(0) && b.equals(Operand.literal(y.least()));
                yield "(long)(" + cast + a + " " + symbol(operator) + " " + cast
                        + (constant ? b : "divisor(" + cast + b + ", &fault)") + ")";
            }
            default ->
                safe
                        ? "(" + a + " " + symbol(operator) + " " + b + ")"
                        : operator.name().toLowerCase(Locale.ROOT) + operands + ", &fault)";
        };
    }

    private static String onReals(Operator operator, String a, String b) {
        return switch (operator) {
            case MIN -> "real_lesser(" + a + ", " + b + ")";
            case MAX -> "real_greater(" + a + ", " + b + ")";
            case ABS -> "real_magnitude(" + a + ")";
            case NEGATE -> "(0.0 - " + a + ")";
            case SQRT, EXP, LOG -> "checked(" + operator + "(" + a + "), &fault)";
            case POW -> "checked(pow(" + a + ", " + b + "), &fault)";
            default -> "checked(" + a + " " + symbol(operator) + " " + b + ", &fault)";
        };
    }

    private static boolean comparesDirectly(Domain a, Domain b) {
        return !a.isMixed()
                && !b.isMixed()
                && (a.kind() == b.kind()
                        || a.hasNumbers()
                                && b.hasNumbers()
                                && a.integers().within(Range.EXACT_IN_DOUBLE)
                                && b.integers().within(Range.EXACT_IN_DOUBLE));
    }

    private static String integer(Operand operand) {
        return operand.domain().isMixed() ? "integer_of(" + operand.code() + ", &fault)" : operand.code();
    }

    private static String real(Operand operand) {
        return operand.domain().isMixed()
                ? "real_of(" + operand.code() + ", &fault)"
                : operand.domain().reals() ? operand.code() : "(double)" + operand.code();
    }
}

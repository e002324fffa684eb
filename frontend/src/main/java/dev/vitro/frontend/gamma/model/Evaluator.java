package dev.vitro.frontend.gamma.model;

import dev.vitro.frontend.gamma.model.Constant.Int;
import dev.vitro.frontend.gamma.model.Constant.Name;
import dev.vitro.frontend.gamma.model.Constant.Real;
import java.util.function.Predicate;

/** The meaning of expressions, given their variables' values by index. Each method may throw a {@link Fault}. */
public final class Evaluator {
    private Evaluator() {}

    /** For a test with no {@link Expr.Presence}. */
    public static boolean passes(Expr test, Constant[] values) {
        return passes(test, values, sought -> {
            throw new IllegalArgumentException(test + " reads the memory");
        });
    }

    /**
     * Whether the test holds. A part that cannot be evaluated fails it; only an overflow is thrown.
     *
     * @param memory whether some term fits a pattern of constants and {@link Expr#ANY}
     */
    public static boolean passes(Expr test, Constant[] values, Predicate<Pattern> memory) {
        try {
            return holds(test, values, memory);
        } catch (Fault fault) {
            if (fault.isOverflow()) {
                throw fault;
            }
            return false;
        }
    }

    public static Constant value(Expr expr, Constant[] values) {
        if (expr instanceof Constant constant) {
            return constant;
        }
        if (expr instanceof Expr.Variable variable) {
            return values[variable.index()];
        }
        Expr.Apply apply = (Expr.Apply) expr;
        Operator operator = apply.operator();
        Constant a = value(apply.left(), values);
        Constant b = operator.arity() == 1 ? a : value(apply.right(), values);
        if (a instanceof Name || b instanceof Name) {
            throw new Fault("`" + operator + "` cannot take the name " + (a instanceof Name ? a : b), false);
        }
        if (a instanceof Int x && b instanceof Int y && !operator.isReal()) {
            try {
                return new Int(whole(operator, x.value(), y.value()));
            } catch (ArithmeticException e) {
                throw overflow(operator, a, b);
            }
        }
        if (operator == Operator.FLOOR) {
            double floor = Math.floor(real(a));
            if (floor < -0x1p63 || floor >= 0x1p63) {
                throw overflow(operator, a, b);
            }
            return new Int((long) floor);
        }
        double result = real(operator, real(a), real(b));
        if (!Double.isFinite(result)) {
            throw new Fault(written(operator, a, b) + " is not a finite number", false);
        }
        return new Real(result);
    }

    private static boolean holds(Expr expr, Constant[] values, Predicate<Pattern> memory) {
        if (expr instanceof Expr.Presence presence) {
            return memory.test(new Pattern(presence.pattern().parts().stream()
                    .map(part -> part instanceof Expr.Any ? part : value(part, values))
                    .toList()));
        }
        Expr.Apply test = (Expr.Apply) expr;
        if (!test.operator().isComparison()) {
            boolean first = holds(test.left(), values, memory);
            return switch (test.operator()) {
                case NOT -> !first;
                case AND -> first && holds(test.right(), values, memory);
                case OR -> first || holds(test.right(), values, memory);
                default -> throw new IllegalArgumentException(test + " is no test");
            };
        }
        Constant a = value(test.left(), values);
        Constant b = value(test.right(), values);
        if (a instanceof Name != b instanceof Name) {
            return test.operator() == Operator.UNEQUAL;
        }
        int order = Constant.compareByValue(a, b);
        return switch (test.operator()) {
            case LESS -> order < 0;
            case AT_MOST -> order <= 0;
            case GREATER -> order > 0;
            case AT_LEAST -> order >= 0;
            case EQUAL -> order == 0;
            case UNEQUAL -> order != 0;
            default -> throw new IllegalArgumentException(test + " is no comparison");
        };
    }

    private static long whole(Operator operator, long a, long b) {
        if (b == 0 && (operator == Operator.DIVIDE || operator == Operator.DIV || operator == Operator.MOD)) {
            throw new Fault(a + " " + operator + " 0 is a division by zero", false);
        }
        return switch (operator) {
            case ADD -> Math.addExact(a, b);
            case SUBTRACT -> Math.subtractExact(a, b);
            case MULTIPLY -> Math.multiplyExact(a, b);
            case DIVIDE, DIV -> b == -1 ? Math.negateExact(a) : a / b;
            case MOD -> a % b;
            case BIT_AND -> a & b;
            case BIT_OR -> a | b;
            case BIT_XOR -> a ^ b;
            case SHIFT_LEFT, SHIFT_RIGHT -> shifted(operator, a, b);
            case NEGATE -> Math.negateExact(a);
            case ABS -> Math.absExact(a);
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case FLOOR -> a;
            case SQRT, EXP, LOG, POW, LESS, AT_MOST, GREATER, AT_LEAST, EQUAL, UNEQUAL, AND, OR, NOT ->
                throw new IllegalArgumentException(operator + " gives no integer");
        };
    }

    private static long shifted(Operator operator, long a, long count) {
        if (count < 0) {
            throw new Fault(a + " " + operator + " " + count + " shifts by a negative count", false);
        }
        if (operator == Operator.SHIFT_RIGHT) {
            return a >> Math.min(count, Long.SIZE - 1);
        }
        if (a != 0 && (count >= Long.SIZE || a << count >> count != a)) {
            throw new ArithmeticException();
        }
        return a << count;
    }

    private static double real(Operator operator, double a, double b) {
        return switch (operator) {
            case ADD -> a + b;
            case SUBTRACT -> a - b;
            case MULTIPLY -> a * b;
            case DIVIDE -> a / b;
            case NEGATE -> -a;
            case ABS -> Math.abs(a);
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case SQRT -> Math.sqrt(a);
            case EXP -> StrictMath.exp(a);
            case LOG -> StrictMath.log(a);
            case POW -> StrictMath.pow(a, b);
            case DIV, MOD, BIT_AND, BIT_OR, BIT_XOR, SHIFT_LEFT, SHIFT_RIGHT ->
                throw new Fault("`" + operator + "` needs integers", false);
            case FLOOR, LESS, AT_MOST, GREATER, AT_LEAST, EQUAL, UNEQUAL, AND, OR, NOT ->
                throw new IllegalArgumentException(operator + " gives no double");
        };
    }

    private static double real(Constant number) {
        return number instanceof Int whole ? whole.value() : ((Real) number).value();
    }

    private static Fault overflow(Operator operator, Constant a, Constant b) {
        return new Fault(written(operator, a, b) + " overflows a 64-bit integer", true);
    }

    private static Expr written(Operator operator, Constant a, Constant b) {
        return operator.arity() == 1 ? new Expr.Apply(operator, a) : new Expr.Apply(operator, a, b);
    }
}

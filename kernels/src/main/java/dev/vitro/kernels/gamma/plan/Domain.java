package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Operator;
import java.util.function.Function;

/** A bound on the values of a column or an expression. Names go by their numbers. */
public record Domain(Range integers, boolean reals, Range names) {
    public static final Domain NONE = new Domain(Range.NONE, false, Range.NONE);
    public static final Domain REALS = new Domain(Range.NONE, true, Range.NONE);

    public static Domain of(Range integers) {
        return new Domain(integers, false, Range.NONE);
    }

    /** The domain of a value, given those of its variables. */
    public static Domain of(Expr expr, Function<Expr.Variable, Domain> variables, Names names) {
        if (expr instanceof Expr.Variable variable) {
            return variables.apply(variable);
        }
        if (expr instanceof Expr.Apply apply) {
            Domain left = of(apply.left(), variables, names);
            return of(
                    apply.operator(), left, apply.operands().size() == 1 ? left : of(apply.right(), variables, names));
        }
        long bits = names.bits((Constant) expr);
        return switch (Kind.of((Constant) expr)) {
            case INTEGER -> of(new Range(bits, bits));
            case REAL -> REALS;
            case NAME -> new Domain(Range.NONE, false, new Range(bits, bits));
        };
    }

    public static Domain of(Operator operator, Domain a, Domain b) {
        if (!a.hasNumbers() || !b.hasNumbers()) {
            return NONE;
        }
        if (operator.isReal()) {
            return REALS;
        }
        if (operator == Operator.FLOOR) {
            return of(a.reals ? Range.ALL : a.integers);
        }
        boolean takesReals = !operator.needsIntegers();
        return new Domain(
                Range.image(operator, a.integers, b.integers).range(), takesReals && (a.reals || b.reals), Range.NONE);
    }

    public boolean isEmpty() {
        return !hasNumbers() && names.isEmpty();
    }

    public boolean hasNumbers() {
        return reals || !integers.isEmpty();
    }

    /** Whether its values need a tag to tell their kinds apart. */
    public boolean isMixed() {
        return (integers.isEmpty() ? 0 : 1) + (reals ? 1 : 0) + (names.isEmpty() ? 0 : 1) > 1;
    }

    /** The kind of all its values, unless it is mixed. */
    public Kind kind() {
        return reals ? Kind.REAL : names.isEmpty() ? Kind.INTEGER : Kind.NAME;
    }

    public boolean is(Kind kind) {
        return !isMixed() && kind() == kind;
    }

    /** The range of the bits of its integers and names. */
    public Range bits() {
        return reals ? Range.ALL : integers.join(names);
    }

    /** The bytes that a value takes in a column, apart from any tag. A column that can hold one value takes none. */
    public int width() {
        return bits().least() >= bits().most() ? 0 : bits().within(Range.NARROW) ? Integer.BYTES : Long.BYTES;
    }

    public Domain join(Domain other) {
        return new Domain(integers.join(other.integers), reals || other.reals, names.join(other.names));
    }

    public Domain meet(Domain other) {
        return new Domain(integers.meet(other.integers), reals && other.reals, names.meet(other.names));
    }

    Domain withIntegers(Range range) {
        return new Domain(range, reals, names);
    }

    public double size() {
        return reals ? Double.POSITIVE_INFINITY : integers.size() + names.size();
    }
}

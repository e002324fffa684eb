package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import java.util.function.LongBinaryOperator;

/** The range of an operation's result, from the ranges of its operands. */
final class Bounds {
    private Bounds() {}

    static Range of(BinaryOp operator, Range a, Range b) {
        if (a.isExact() && b.isExact() && !(operator.divides() && b.lo() == 0)) {
            return Range.exactly(operator.apply(Type.Basic.INT, new Value.Int(a.lo()), new Value.Int(b.lo()))
                    .asLong());
        }
        boolean apart = a.hi() < b.lo() || b.hi() < a.lo();
        return switch (operator) {
            case ADD -> Range.of(a.lo() + b.lo(), a.hi() + b.hi(), Math.min(a.shift(), b.shift()));
            case SUBTRACT -> Range.of(a.lo() - b.hi(), a.hi() - b.lo(), Math.min(a.shift(), b.shift()));
            case MULTIPLY -> corners(a, b, (x, y) -> x * y, productShift(a, b));
            case DIVIDE ->
                b.lo() > 0 || b.hi() < 0
                        ? corners(a, b, (x, y) -> x / y, 0)
                        : Range.between(-a.magnitude(), a.magnitude());
            case REMAINDER -> remainder(a, Math.max(b.magnitude() - 1, 0));
            case SHIFT_LEFT -> b.within(0, 30) ? corners(a, b, (x, y) -> x << y, 0) : Range.ANY;
            case SHIFT_RIGHT -> corners(a, b.within(0, 31) ? b : Range.between(0, 31), (x, y) -> x >> y, 0);
            case AND ->
                a.lo() < 0 && b.lo() < 0
                        ? sameBits(a, b)
                        : Range.between(0, Math.min(a.lo() < 0 ? b.hi() : a.hi(), b.lo() < 0 ? a.hi() : b.hi()));
            case OR, XOR -> sameBits(a, b);
            case EQUAL -> truth(false, apart);
            case NOT_EQUAL -> truth(apart, false);
            case LESS -> truth(a.hi() < b.lo(), a.lo() >= b.hi());
            case LESS_EQUAL -> truth(a.hi() <= b.lo(), a.lo() > b.hi());
            case GREATER -> of(BinaryOp.LESS, b, a);
            case GREATER_EQUAL -> of(BinaryOp.LESS_EQUAL, b, a);
        };
    }

    private static Range truth(boolean always, boolean never) {
        return Range.between(always ? 1 : 0, never ? 0 : 1);
    }

    private static Range corners(Range a, Range b, LongBinaryOperator monotone, int shift) {
        long p = monotone.applyAsLong(a.lo(), b.lo());
        long q = monotone.applyAsLong(a.lo(), b.hi());
        long r = monotone.applyAsLong(a.hi(), b.lo());
        long s = monotone.applyAsLong(a.hi(), b.hi());
        return Range.of(Math.min(Math.min(p, q), Math.min(r, s)), Math.max(Math.max(p, q), Math.max(r, s)), shift);
    }

    private static int productShift(Range a, Range b) {
        int crossed = Math.min(
                Long.numberOfTrailingZeros(a.lo()) + b.shift(), Long.numberOfTrailingZeros(b.lo()) + a.shift());
        return Math.min(crossed, a.shift() + b.shift());
    }

    private static Range remainder(Range a, long most) {
        return Range.between(Math.min(0, Math.max(a.lo(), -most)), Math.max(0, Math.min(a.hi(), most)));
    }

    /** Everything that fits the bits of both. */
    private static Range sameBits(Range a, Range b) {
        Range both = a.join(b);
        long ones = (1L << Long.SIZE - Long.numberOfLeadingZeros(Math.max(~both.lo(), both.hi()))) - 1;
        return Range.between(both.lo() < 0 ? ~ones : 0, ones);
    }
}

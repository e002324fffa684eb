package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Operator;
import java.math.BigInteger;
import java.util.function.BinaryOperator;

/** The integers from {@code least} to {@code most}; none if they are the wrong way round. */
public record Range(long least, long most) {
    public static final Range NONE = new Range(Long.MAX_VALUE, Long.MIN_VALUE);
    public static final Range ALL = new Range(Long.MIN_VALUE, Long.MAX_VALUE);

    /** Integers this small can be divided exactly in {@code float}. */
    public static final Range SMALL = new Range(-(1 << 21), 1 << 21);

    /** Without the least {@code int}, whose negation would not fit. */
    public static final Range NARROW = new Range(-Integer.MAX_VALUE, Integer.MAX_VALUE);

    public static final Range EXACT_IN_DOUBLE = new Range(-(1L << 53), 1L << 53);

    /** The results of an operation that do not overflow, and whether any can. */
    public record Image(Range range, boolean overflows) {}

    public boolean isEmpty() {
        return least > most;
    }

    public boolean contains(long value) {
        return least <= value && value <= most;
    }

    public boolean within(Range other) {
        return isEmpty() || other.least <= least && most <= other.most;
    }

    public double size() {
        return isEmpty() ? 0 : (double) most - least + 1;
    }

    Range join(Range other) {
        return new Range(Math.min(least, other.least), Math.max(most, other.most));
    }

    Range meet(Range other) {
        Range both = new Range(Math.max(least, other.least), Math.min(most, other.most));
        return both.isEmpty() ? NONE : both;
    }

    /** Moves each end that has grown since {@code before} out to the next size that matters, so that inference ends. */
    Range widen(Range before) {
        if (before.isEmpty()) {
            return this;
        }
        long lower = least >= 0 ? 0 : enclosing(least).least;
        return new Range(least < before.least ? lower : least, most > before.most ? enclosing(most).most : most);
    }

    private static Range enclosing(long value) {
        return SMALL.contains(value) ? SMALL : NARROW.contains(value) ? NARROW : ALL;
    }

    /** An operator with one operand ignores {@code b}. */
    public static Image image(Operator operator, Range a, Range b) {
        if (a.isEmpty() || b.isEmpty()) {
            return new Image(NONE, false);
        }
        return switch (operator) {
            case ADD -> corners(a, b, BigInteger::add);
            case SUBTRACT -> corners(a, b, BigInteger::subtract);
            case MULTIPLY -> corners(a, b, BigInteger::multiply);
            case MIN -> corners(a, b, BigInteger::min);
            case MAX -> corners(a, b, BigInteger::max);
            case NEGATE -> corners(new Range(0, 0), a, BigInteger::subtract);
            case ABS -> {
                Image negated = image(Operator.NEGATE, a, a);
                yield new Image(a.join(negated.range).meet(new Range(0, Long.MAX_VALUE)), negated.overflows);
            }
            case DIVIDE, DIV -> {
                Image up = corners(a, b.meet(new Range(1, Long.MAX_VALUE)), BigInteger::divide);
                Image down = corners(a, b.meet(new Range(Long.MIN_VALUE, -1)), BigInteger::divide);
                yield new Image(up.range.join(down.range), down.overflows);
            }
            case MOD -> {
                long largest = Math.max(b.most > 0 ? b.most - 1 : 0, b.least < 0 ? -(b.least + 1) : 0);
                yield new Image(a.join(new Range(0, 0)).meet(new Range(-largest, largest)), false);
            }
            case BIT_AND, BIT_OR, BIT_XOR -> new Image(bitwise(operator, a, b), false);
            case SHIFT_LEFT, SHIFT_RIGHT ->
                corners(a, b.meet(new Range(0, Long.MAX_VALUE)), (value, count) -> {
                    int bits = count.min(BigInteger.valueOf(Long.SIZE)).intValue();
                    return operator == Operator.SHIFT_LEFT ? value.shiftLeft(bits) : value.shiftRight(bits);
                });
            default -> new Image(a, false);
        };
    }

    private static Range bitwise(Operator operator, Range a, Range b) {
        if (operator == Operator.BIT_AND && (a.least >= 0 || b.least >= 0)) {
            return new Range(0, Math.min(a.least < 0 ? b.most : a.most, b.least < 0 ? a.most : b.most));
        }
        Range both = a.join(b);
        long magnitude = Math.max(0, Math.max(both.most, ~both.least));
        long ones = magnitude == 0 ? 0 : -1L >>> Long.numberOfLeadingZeros(magnitude);
        return new Range(both.least < 0 ? ~ones : 0, ones);
    }

    private static Image corners(Range a, Range b, BinaryOperator<BigInteger> operation) {
        Range range = NONE;
        boolean overflows = false;
        for (int corner = 0; corner < 4 && !b.isEmpty(); corner++) {
            BigInteger exact = operation.apply(
                    BigInteger.valueOf(corner < 2 ? a.least : a.most),
                    BigInteger.valueOf(corner % 2 == 0 ? b.least : b.most));
            boolean fits = exact.bitLength() < Long.SIZE;
            long value = fits ? exact.longValue() : exact.signum() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
            range = range.join(new Range(value, value));
            overflows |= !fits;
        }
        return new Image(range, overflows);
    }
}

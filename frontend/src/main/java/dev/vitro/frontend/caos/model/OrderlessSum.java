package dev.vitro.frontend.caos.model;

/**
 * Defines a global section's sum of reals, which no order of its terms can change. Each term is scaled by the power of
 * two that the greatest magnitude decides, and truncated to an integer of two digits. The digits add up exactly.
 *
 * @param type of the terms
 * @param digitBits as many as leave room to add a digit of each term in 64 bits
 */
public record OrderlessSum(Type type, int digitBits) {
    private static final int MOST_DIGIT_BITS = 31;

    /** For a sum over a run's cells or agents. */
    public static OrderlessSum of(Reduction reduction, Setup setup) {
        long cells = setup.extents().stream().mapToLong(Integer::longValue).reduce(1, (a, b) -> a * b);
        return new OrderlessSum(
                reduction.operand().type(), Math.min(MOST_DIGIT_BITS, Long.numberOfLeadingZeros(cells) - 1));
    }

    /** A lesser magnitude counts as this one, which keeps the scale and its reciprocal normal numbers. */
    public double leastMagnitude() {
        return Math.scalb(1.0, (type == Type.Basic.FLOAT ? Float.MIN_EXPONENT : Double.MIN_EXPONENT) + 2 * digitBits);
    }

    /** What the greatest magnitude's leading bit is scaled to. */
    public double leadingBit() {
        return Math.scalb(1.0, 2 * digitBits - 1);
    }
}

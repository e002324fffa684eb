package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.DatasetValues;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.ir.Scalar;

/**
 * The values that an integer can take: {@code lo}, and from there up to {@code hi} in steps of 2^{@code shift}. The
 * step is what lets a spin of -1 or 1 live in one bit.
 */
public record Range(long lo, long hi, int shift) {
    public static final Range ANY = new Range(Integer.MIN_VALUE, Integer.MAX_VALUE, 0);
    public static final Range TRUTH = new Range(0, 1, 0);

    public static Range exactly(long value) {
        return of(value, value, 0);
    }

    public static Range between(long lo, long hi) {
        return of(lo, hi, 0);
    }

    /** Bounds outside {@code int} mean that the operation can wrap to anything. */
    static Range of(long lo, long hi, int shift) {
        if (lo < Integer.MIN_VALUE || hi > Integer.MAX_VALUE) {
            return ANY;
        }
        return new Range(lo, hi, lo == hi ? Integer.SIZE : shift);
    }

    /** All the values of a type. */
    static Range of(Type type) {
        return type.states().isEmpty() ? ANY : between(0, type.states().size() - 1);
    }

    /** What a file's values lie in. It is coarse, so that other files of the kind get the same kernels. */
    static Range held(DatasetValues values, Type type) {
        if (type != Type.Basic.INT) {
            return of(type);
        }
        long ones =
                (1L << Long.SIZE - Long.numberOfLeadingZeros(Math.max(1, Math.max(~values.least(), values.greatest()))))
                        - 1;
        return between(values.least() < 0 ? ~ones : 0, ones);
    }

    public boolean isExact() {
        return lo == hi;
    }

    public boolean mayWrap() {
        return lo == Integer.MIN_VALUE && hi == Integer.MAX_VALUE;
    }

    public long count() {
        return (hi - lo >> shift) + 1;
    }

    /** The value with this position, from 0. */
    public long value(long position) {
        return lo + (position << shift);
    }

    /** The bits that tell its values apart. */
    public int bits() {
        return Long.SIZE - Long.numberOfLeadingZeros(count() - 1);
    }

    public long magnitude() {
        return Math.max(-lo, hi);
    }

    public boolean within(long least, long greatest) {
        return lo >= least && hi <= greatest;
    }

    /** The narrowest type that holds these values. */
    public Scalar narrowest() {
        if (within(0, 255) || within(Byte.MIN_VALUE, Byte.MAX_VALUE)) {
            return lo < 0 ? Scalar.CHAR : Scalar.UCHAR;
        }
        return within(0, 65535) ? Scalar.USHORT : within(Short.MIN_VALUE, Short.MAX_VALUE) ? Scalar.SHORT : Scalar.INT;
    }

    /** The same for values of a type, which if it is real have no range. */
    public Scalar narrowest(Type type) {
        if (type.isReal()) {
            return type == Type.Basic.DOUBLE ? Scalar.DOUBLE : Scalar.FLOAT;
        }
        return type == Type.Basic.LONG ? Scalar.LONG : narrowest();
    }

    /** How files and snapshots hold a value. */
    public static Scalar external(Type type) {
        return (type.bytes() == 1 ? TRUTH : ANY).narrowest(type);
    }

    public Range join(Range other) {
        int step = Math.min(Math.min(shift, other.shift), Long.numberOfTrailingZeros(lo - other.lo));
        return of(Math.min(lo, other.lo), Math.max(hi, other.hi), step);
    }

    /** The values between two bounds; all of them if none is, since a branch that cannot run may assume anything. */
    Range clamp(long least, long greatest) {
        long first = least <= lo ? lo : lo - (lo - least >> shift << shift);
        long last = greatest >= hi ? hi : hi + (greatest - hi >> shift << shift);
        return first > last ? this : of(first, last, shift);
    }

    @Override
    public String toString() {
        return lo + ".." + hi;
    }
}

package dev.vitro.frontend.caos.model;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A CAOS value. Its type is known from where it stands. */
public sealed interface Value {
    /** An integer, a {@code bool} as 0 or 1, or an enum value's position. */
    record Int(long value) implements Value {
        // Written out because linking a record's own takes milliseconds at start-up.
        @Override
        public boolean equals(Object other) {
            return other instanceof Int that && value == that.value;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(value);
        }
    }

    /** A {@code double}, or a {@code float} widened. */
    record Real(double value) implements Value {}

    /** An offset along each axis. */
    record Direction(List<Integer> offsets) implements Value {
        public static Direction here(int rank) {
            return new Direction(Collections.nCopies(rank, 0));
        }

        public int along(int axis) {
            return offsets.get(axis);
        }

        public Direction plus(Direction other) {
            return new Direction(IntStream.range(0, offsets.size())
                    .mapToObj(axis -> along(axis) + other.along(axis))
                    .toList());
        }

        /** Whether the cell there may be read. An agent may move further. */
        public boolean isWithinReach() {
            return offsets.stream().allMatch(offset -> Math.abs((long) offset) <= Limits.REACH);
        }

        public Direction opposite() {
            return new Direction(offsets.stream().map(offset -> -offset).toList());
        }
    }

    /** The average, least or greatest over no agents, and any entry that needs one. */
    record Absent() implements Value {
        @Override
        public double asDouble() {
            return Double.NaN;
        }
    }

    static Value of(boolean truth) {
        return new Int(truth ? 1 : 0);
    }

    /** What an unassigned variable holds. */
    static Value zero(Type type, int rank) {
        return type == Type.Basic.DIR ? Direction.here(rank) : type.isReal() ? new Real(0) : new Int(0);
    }

    default long asLong() {
        return ((Int) this).value();
    }

    default double asDouble() {
        return this instanceof Real real ? real.value() : asLong();
    }

    default boolean isTrue() {
        return asLong() != 0;
    }

    /** This number as another type. A cast to an enum gives the integer, which the caller checks. */
    default Value convertedTo(Type type) {
        if (type == Type.Basic.FLOAT) {
            return new Real(this instanceof Real real ? (float) real.value() : (float) asLong());
        }
        if (type == Type.Basic.DOUBLE) {
            return new Real(asDouble());
        }
        if (type == Type.Basic.BOOL) {
            return of(asDouble() != 0);
        }
        if (type == Type.Basic.LONG) {
            return this instanceof Real real ? new Int((long) real.value()) : this;
        }
        return new Int(this instanceof Real real ? (int) real.value() : (int) asLong());
    }
}

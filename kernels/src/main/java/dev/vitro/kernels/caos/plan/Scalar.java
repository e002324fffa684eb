package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.graph.Range;
import java.util.Locale;

/** An OpenCL scalar type. */
public enum Scalar {
    CHAR(1),
    UCHAR(1),
    SHORT(2),
    USHORT(2),
    INT(4),
    UINT(4),
    LONG(8),
    ULONG(8),
    FLOAT(4),
    DOUBLE(8);

    private final int bytes;

    Scalar(int bytes) {
        this.bytes = bytes;
    }

    /** The narrowest type for an integer range. */
    public static Scalar holding(Range range) {
        if (range.within(0, 255) || range.within(Byte.MIN_VALUE, Byte.MAX_VALUE)) {
            return range.lo() < 0 ? CHAR : UCHAR;
        }
        return range.within(0, 65535) ? USHORT : range.within(Short.MIN_VALUE, Short.MAX_VALUE) ? SHORT : INT;
    }

    public static Scalar holding(Type type, Range range) {
        return type == Type.Basic.DOUBLE ? DOUBLE : type == Type.Basic.FLOAT ? FLOAT : holding(range);
    }

    /** How files and snapshots hold a value. */
    public static Scalar external(Type type) {
        return holding(type, type.bytes() == 1 ? Range.TRUTH : Range.ANY);
    }

    public int bytes() {
        return bytes;
    }

    public boolean isReal() {
        return this == FLOAT || this == DOUBLE;
    }

    /** The signed integer of the same size, which is also what comparing vectors of this type gives. */
    public Scalar signed() {
        return bytes == 1 ? CHAR : bytes == 2 ? SHORT : bytes == 4 ? INT : LONG;
    }

    public Scalar unsigned() {
        return values()[signed().ordinal() + 1];
    }

    /** The name of a vector of this many, or of the scalar. */
    public String of(int lanes) {
        return name().toLowerCase(Locale.ROOT) + (lanes == 1 ? "" : lanes);
    }
}

package dev.vitro.kernels.ir;

/** A scalar type of OpenCL C. The integers and reals are in the order of C's arithmetic conversions. */
public enum Scalar implements CType {
    BOOL(1),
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

    /** A vector of this many, or the scalar itself. */
    public CType of(int lanes) {
        return lanes == 1 ? this : new Vector(this, lanes);
    }

    @Override
    public Scalar scalar() {
        return this;
    }

    /** The type in which C computes with this one and the other. */
    Scalar promotedWith(Scalar other) {
        return values()[Math.max(INT.ordinal(), Math.max(ordinal(), other.ordinal()))];
    }
}

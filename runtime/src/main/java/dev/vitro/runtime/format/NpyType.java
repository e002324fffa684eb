package dev.vitro.runtime.format;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/** The numeric types of NumPy's {@code .npy} files. */
public enum NpyType {
    BOOL("b1"),
    INT8("i1"),
    INT16("i2"),
    INT32("i4"),
    INT64("i8"),
    UINT8("u1"),
    UINT16("u2"),
    UINT32("u4"),
    UINT64("u8"),
    FLOAT16("f2"),
    FLOAT32("f4"),
    FLOAT64("f8");

    private final String code;

    NpyType(String code) {
        this.code = code;
    }

    /** By a code such as {@code f4}: the kind, and the number of bytes. */
    public static Optional<NpyType> ofCode(String code) {
        return Arrays.stream(values()).filter(type -> type.code.equals(code)).findFirst();
    }

    String code() {
        return code;
    }

    public int bytes() {
        return code.charAt(1) - '0';
    }

    public boolean isReal() {
        return code.charAt(0) == 'f';
    }

    /** The element with this index, of a type that is not real. A {@code uint64} keeps its bits. */
    long whole(ByteBuffer elements, int index) {
        return switch (this) {
            case BOOL -> elements.get(index) != 0 ? 1 : 0;
            case INT8 -> elements.get(index);
            case UINT8 -> elements.get(index) & 0xff;
            case INT16 -> elements.getShort(index * 2);
            case UINT16 -> elements.getChar(index * 2);
            case INT32 -> elements.getInt(index * 4);
            case UINT32 -> elements.getInt(index * 4) & 0xffffffffL;
            default -> elements.getLong(index * 8);
        };
    }

    /** Converts the first {@code count} elements. */
    public void decode(ByteBuffer elements, double[] into, int count) {
        switch (this) {
            case FLOAT64 -> elements.asDoubleBuffer().get(into, 0, count);
            case FLOAT32 -> {
                for (int i = 0; i < count; i++) {
                    into[i] = elements.getFloat(i * 4);
                }
            }
            case FLOAT16 -> {
                for (int i = 0; i < count; i++) {
                    into[i] = half(elements.getShort(i * 2));
                }
            }
            case UINT64 -> {
                for (int i = 0; i < count; i++) {
                    long bits = whole(elements, i);
                    into[i] = bits >= 0 ? bits : 2.0 * (bits >>> 1 | bits & 1);
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    into[i] = whole(elements, i);
                }
            }
        }
    }

    private static double half(short bits) {
        int exponent = bits >> 10 & 31;
        int fraction = bits & 1023;
        double size = exponent == 31
                ? fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN
                : exponent == 0 ? Math.scalb((double) fraction, -24) : Math.scalb(1024.0 + fraction, exponent - 25);
        return bits < 0 ? -size : size;
    }
}

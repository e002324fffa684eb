package dev.vitro.runtime.caos.engine;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.format.NpyType;
import java.nio.ByteBuffer;

/** How numbers from a file become the stored values of a type. */
public final class Encoding {
    private Encoding() {}

    public static NpyType npyType(Type type) {
        if (type instanceof Type.Enumeration) {
            return type.bytes() == 1 ? NpyType.UINT8 : NpyType.INT32;
        }
        return switch ((Type.Basic) type) {
            case BOOL -> NpyType.BOOL;
            case FLOAT -> NpyType.FLOAT32;
            case DOUBLE -> NpyType.FLOAT64;
            default -> NpyType.INT32;
        };
    }

    /** A {@code float} may round a number, but not turn it into an infinity. */
    public static boolean fits(Type type, double value) {
        if (type.isReal()) {
            return type == Type.Basic.DOUBLE || Float.isFinite((float) value) || !Double.isFinite(value);
        }
        return (int) value == value
                && (type == Type.Basic.INT
                        || value >= 0 && value < type.states().size());
    }

    /** Says that a value, as the file has it, is not one of the field's. */
    public static String misfit(String value, Field field) {
        Type type = field.type();
        String allowed = type.isReal()
                ? "numbers" + (type == Type.Basic.FLOAT ? " up to about 3.4e38" : "")
                : type == Type.Basic.INT
                        ? "whole numbers of 32 bits"
                        : "0 to " + (type.states().size() - 1) + " (" + Spelling.of(type, new Value.Int(0)) + " to "
                                + Spelling.of(type, new Value.Int(type.states().size() - 1)) + ")";
        return value + " does not fit `" + type + " " + field + "`, which holds " + allowed;
    }

    /** Reads values from a little-endian buffer whose position is 0. */
    public static void get(Type type, ByteBuffer from, double[] values, int count) {
        npyType(type).decode(from, values, count);
    }

    /** Appends values that fit to a little-endian buffer. */
    public static void put(Type type, double[] values, int count, ByteBuffer into) {
        int start = into.position();
        if (type == Type.Basic.DOUBLE) {
            into.asDoubleBuffer().put(values, 0, count);
        } else if (type == Type.Basic.FLOAT) {
            for (int i = 0; i < count; i++) {
                into.putFloat(start + 4 * i, (float) values[i]);
            }
        } else if (type.bytes() == 1) {
            for (int i = 0; i < count; i++) {
                into.put(start + i, (byte) (int) values[i]);
            }
        } else {
            for (int i = 0; i < count; i++) {
                into.putInt(start + 4 * i, (int) values[i]);
            }
        }
        into.position(start + count * type.bytes());
    }
}

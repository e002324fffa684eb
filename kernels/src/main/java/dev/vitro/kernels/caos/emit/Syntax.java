package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Pieces of OpenCL that are spelt differently for a scalar and for a vector. */
record Syntax(int lanes) {
    /** The variable that holds the position along an axis. */
    static String axis(int axis) {
        return axis < 3 ? "xyz".substring(axis, axis + 1) : "p" + axis;
    }

    static String plus(String variable, long offset) {
        return offset == 0 ? variable : variable + (offset < 0 ? " - " : " + ") + Math.abs(offset);
    }

    static String scalarLiteral(Scalar type, Value value) {
        if (!type.isReal()) {
            long number = value.asLong();
            if (type == Scalar.UINT || type == Scalar.UCHAR || type == Scalar.USHORT) {
                return (number & (1L << Byte.SIZE * type.bytes()) - 1) + (type == Scalar.UINT ? "u" : "");
            }
            return number == Integer.MIN_VALUE ? "(-2147483647 - 1)" : number < 0 ? "(" + number + ")" : "" + number;
        }
        double number = value.asDouble();
        if (!Double.isFinite(number)) {
            return "(" + type.of(1) + ")" + (Double.isNaN(number) ? "NAN" : number < 0 ? "-INFINITY" : "INFINITY");
        }
        String digits = type == Scalar.FLOAT ? (float) number + "f" : Double.toString(number);
        return digits.startsWith("-") ? "(" + digits + ")" : digits;
    }

    boolean isVector() {
        return lanes > 1;
    }

    String type(Scalar type) {
        return type.of(lanes);
    }

    String literal(Scalar type, Value value) {
        return broadcast(type, scalarLiteral(type, value));
    }

    String literal(Scalar type, long value) {
        return literal(type, type.isReal() ? new Value.Real(value) : new Value.Int(value));
    }

    String broadcast(Scalar type, String scalar) {
        return isVector() ? "(" + type(type) + ")(" + scalar + ")" : scalar;
    }

    /** An int that counts up from {@code first} across the lanes. */
    String counting(String first, int step) {
        return isVector()
                ? "(" + broadcast(Scalar.INT, first) + " + " + gather(Scalar.INT, lane -> "" + lane * step) + ")"
                : first;
    }

    String gather(Scalar type, IntFunction<String> lane) {
        return "(" + type(type) + ")("
                + IntStream.range(0, lanes).mapToObj(lane).collect(Collectors.joining(", ")) + ")";
    }

    String lane(String vector, int lane) {
        return isVector() ? vector + ".s" + Integer.toHexString(lane) : vector;
    }

    /** Converts the value; between integers, it keeps the low bits. */
    String convert(Scalar from, Scalar to, String value) {
        if (from == to) {
            return value;
        }
        if (!isVector()) {
            return "(" + type(to) + ")" + value;
        }
        boolean sameBits = from.bytes() == to.bytes() && !from.isReal() && !to.isReal();
        return sameBits ? reinterpret(to, value) : "CONVERT(" + type(to) + ", " + value + ")";
    }

    String reinterpret(Scalar to, String value) {
        return "as_" + type(to) + "(" + value + ")";
    }

    /** Fills in a resource that is written for any number of lanes. */
    String instantiate(String template) {
        String converting = isVector()
                ? template.replace("$CONVERT", "CONVERT")
                : template.replaceAll("\\$CONVERT\\((\\w+)\\$N, ", "($1)(");
        return converting.replace("$N", isVector() ? "" + lanes : "");
    }
}

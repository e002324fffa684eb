package dev.vitro.frontend.caos.model;

import java.util.List;
import java.util.Locale;

/** A function of C's maths library that {@code extern} can bind. */
public enum MathFunction {
    ABS(1),
    SQRT(1);

    private final int arity;

    MathFunction(int arity) {
        this.arity = arity;
    }

    /** Its name in C and in OpenCL. */
    public String spelling() {
        return name().toLowerCase(Locale.ROOT);
    }

    public int arity() {
        return arity;
    }

    /** The result, of the given type. */
    public Value apply(Type type, List<Value> arguments) {
        Value first = arguments.get(0);
        Value exact =
                this == ABS ? new Value.Int(Math.abs(first.asLong())) : new Value.Real(Math.sqrt(first.asDouble()));
        return exact.convertedTo(type);
    }
}

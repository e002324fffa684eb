package dev.vitro.frontend.caos.model;

/** How a program's {@code double}s are computed. */
public enum Precision {
    DOUBLE,
    /** As {@code float}s, for devices that have no {@code double}. Only totals, which the host combines, stay wide. */
    SINGLE;

    /** What a type that the program names becomes. */
    public Type of(Type written) {
        return this == SINGLE && written == Type.Basic.DOUBLE ? Type.Basic.FLOAT : written;
    }
}

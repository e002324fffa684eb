package dev.vitro.frontend.caos.model;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The type of a CAOS value. */
public sealed interface Type {
    enum Basic implements Type {
        BOOL,
        INT,
        /** The result of an integer reduction, and of arithmetic on one. No program names it. */
        LONG,
        FLOAT,
        DOUBLE,
        DIR;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The colours are by the values' positions, and have no part in the type's identity. */
    record Enumeration(String name, List<String> values, Map<Integer, Colour> colours) implements Type {
        public Enumeration(String name, List<String> values) {
            this(name, values, Map.of());
        }

        // Written out because linking a record's own takes milliseconds at start-up.
        @Override
        public boolean equals(Object other) {
            return other instanceof Enumeration that && name.equals(that.name) && values.equals(that.values);
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }

        @Override
        public String toString() {
            return name;
        }
    }

    default boolean isReal() {
        return this == Basic.FLOAT || this == Basic.DOUBLE;
    }

    /** The names of a {@code bool}'s or an enum's values; none for any other type. */
    default List<String> states() {
        if (this instanceof Enumeration enumeration) {
            return enumeration.values();
        }
        return this == Basic.BOOL ? List.of("false", "true") : List.of();
    }

    /** The bytes that a value takes in a snapshot. */
    default int bytes() {
        if (this instanceof Enumeration enumeration) {
            return enumeration.values().size() <= 256 ? 1 : 4;
        }
        return this == Basic.BOOL ? 1 : this == Basic.DOUBLE || this == Basic.LONG ? 8 : 4;
    }
}

package dev.vitro.runtime.caos.generated;

import java.util.List;
import java.util.stream.IntStream;

/** Something that a generated program has declared. A length of 0 means that it is no array. */
record Name(String text, ValueType kind, int length, Role role, List<ValueType> arguments) {
    enum Role {
        CONSTANT,
        GLOBAL,
        LOCAL,
        ATTRIBUTE,
        LET,
        FUNCTION
    }

    Name(String text, ValueType kind, int length, Role role) {
        this(text, kind, length, role, List.of());
    }

    String declaration() {
        return kind + " " + text + (length == 0 ? "" : "[" + length + "]");
    }

    boolean isLong() {
        return length > 4;
    }

    /** How to read each of its values, or three of a long array's. */
    List<String> elements() {
        return length == 0
                ? List.of(text)
                : (isLong() ? IntStream.of(0, length / 2, length - 1) : IntStream.range(0, length))
                        .mapToObj(i -> text + "[" + i + "]")
                        .toList();
    }
}

package dev.vitro.runtime.caos.generated;

import java.util.List;

/** What is fixed for a whole generated program. A finite one keeps to what bit planes can hold. */
record Shape(Family family, boolean finite, int rank, int phases) {
    static final List<String> AXES = List.of("X", "Y", "Z", "W");
    static final List<String> DIRECTIONS = List.of("left", "right", "up", "down", "front", "back", "ana", "kata");

    List<String> axes() {
        return AXES.subList(0, rank);
    }

    List<String> directions() {
        return DIRECTIONS.subList(0, 2 * rank);
    }

    List<ValueType> storedKinds() {
        return finite
                ? List.of(ValueType.BOOL, ValueType.BOOL, ValueType.ENUM, ValueType.INT)
                : List.of(
                        ValueType.BOOL,
                        ValueType.ENUM,
                        ValueType.INT,
                        ValueType.INT,
                        ValueType.FLOAT,
                        ValueType.DOUBLE,
                        ValueType.DOUBLE);
    }
}

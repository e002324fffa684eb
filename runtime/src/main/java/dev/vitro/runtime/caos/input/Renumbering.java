package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.Type;
import java.util.HashSet;
import java.util.List;

/** A snapshot's enum values go by name if the program's enum has all the names, so that reordering it changes nothing. */
final class Renumbering {
    private final int[] positions;

    Renumbering(List<String> stored, Type wanted) {
        positions = wanted instanceof Type.Enumeration own
                        && new HashSet<>(own.values()).containsAll(stored)
                        && !own.values().equals(stored)
                ? stored.stream().mapToInt(own.values()::indexOf).toArray()
                : new int[0];
    }

    void apply(double[] values, int count) {
        for (int i = 0; positions.length > 0 && i < count; i++) {
            values[i] = values[i] >= 0 && values[i] < positions.length ? positions[(int) values[i]] : values[i];
        }
    }
}

package dev.vitro.kernels.caos.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An agent as a sequential section holds it: in one record, as turns come in no order that would suit columns. Its
 * identity, its link and its cell come first, and then its values, the widest first.
 *
 * @param places for each value, its first byte
 * @param stride the bytes of a record
 */
public record RecordLayout(AgentLayout table, List<Integer> places, int stride) {
    private static final int HEADER = 16;

    static RecordLayout of(AgentLayout table) {
        Integer[] places = new Integer[table.kind().values()];
        int end = HEADER;
        for (int bytes = Long.BYTES; bytes > 0; bytes /= 2) {
            for (int value = 0; value < places.length; value++) {
                if (table.value(value).element().bytes() == bytes) {
                    places[value] = end;
                    end += bytes;
                }
            }
        }
        return new RecordLayout(table, List.of(places), (int) Layout.roundUp(end, Long.BYTES));
    }

    /** The ints of a {@code vitro_kind} for kernels of so many axes, given its place in the census, and then those of its columns. */
    public List<Integer> description(int rank, int census) {
        List<AgentLayout.Column> others = new ArrayList<>(table.columns());
        others.remove(table.identity());
        List<Integer> positions = new ArrayList<>();
        for (int axis = 0; axis < rank; axis++) {
            positions.addAll(axis < table.rank() ? description(table.position(axis), -1) : List.of(0, 0, -1));
            others.remove(axis < table.rank() ? table.position(axis) : null);
        }
        List<Integer> ints = new ArrayList<>(List.of(
                stride,
                table.kind().number(),
                census,
                others.size(),
                table.identity().offset()));
        ints.addAll(positions);
        Map<AgentLayout.Column, Integer> stored = new HashMap<>();
        for (int value = 0; value < places.size(); value++) {
            stored.put(table.value(value), places.get(value));
        }
        others.forEach(column -> ints.addAll(description(column, stored.getOrDefault(column, -1))));
        return ints;
    }

    private static List<Integer> description(AgentLayout.Column column, int place) {
        return List.of(column.offset(), column.element().bytes(), place);
    }
}

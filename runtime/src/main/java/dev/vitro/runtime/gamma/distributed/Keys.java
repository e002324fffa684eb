package dev.vitro.runtime.gamma.distributed;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Reaction;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Finds the columns on which all the terms of a reaction's every match agree. */
final class Keys {
    private Keys() {}

    /** By table, null for those that the reaction does not read; absent if no variable that varies is in all its slots. */
    static Optional<int[][]> of(Reaction reaction, Plan plan) {
        Map<Integer, List<Integer>> keys = new TreeMap<>();
        for (Expr part : new LinkedHashSet<>(reaction.slots().get(0).parts())) {
            if (part instanceof Expr.Variable) {
                columnsOf(part, reaction, plan)
                        .forEach((table, column) -> keys.computeIfAbsent(table, unused -> new ArrayList<>())
                                .add(column));
            }
        }
        int[][] columns = new int[plan.tables().size()][];
        keys.forEach((table, key) ->
                columns[table] = key.stream().mapToInt(column -> column).toArray());
        return keys.isEmpty() ? Optional.empty() : Optional.of(columns);
    }

    /** A term has one site, so the slots of one table must have the variable in the same column. Empty if they do not. */
    private static Map<Integer, Integer> columnsOf(Expr variable, Reaction reaction, Plan plan) {
        Map<Integer, Integer> columns = new TreeMap<>();
        for (Reaction.Slot slot : reaction.slots()) {
            OptionalInt column = IntStream.range(0, slot.parts().size())
                    .filter(each ->
                            plan.tables().get(slot.table()).columns().get(each).width() > 0)
                    .filter(each -> reaction.slots().stream()
                            .allMatch(other -> other.table() != slot.table()
                                    || other.parts().get(each).equals(variable)))
                    .findFirst();
            if (column.isEmpty()) {
                return Map.of();
            }
            columns.put(slot.table(), column.getAsInt());
        }
        return columns;
    }
}

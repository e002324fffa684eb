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
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A reaction of several terms, whose matches may span shards.
 *
 * @param key by table, the columns on which all the terms of any match agree, and null for a table that is not read;
 *     absent if there are none, as in {@code when X Y}
 */
record CrossShardJoin(int slots, Set<Integer> tables, Optional<int[][]> key) {
    static List<CrossShardJoin> all(Plan plan) {
        return plan.reactions().stream()
                .filter(reaction -> reaction.slots().size() > 1)
                .map(reaction -> new CrossShardJoin(
                        reaction.slots().size(),
                        reaction.slots().stream().map(Reaction.Slot::table).collect(Collectors.toSet()),
                        keyOf(reaction, plan)))
                .toList();
    }

    long terms(JobCounters totals) {
        return tables.stream().mapToLong(table -> totals.terms()[table]).sum();
    }

    boolean mayMatch(JobCounters totals) {
        return tables.stream().allMatch(table -> totals.terms()[table] > 0);
    }

    private static Optional<int[][]> keyOf(Reaction reaction, Plan plan) {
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

    /**
     * By table, a column that varies and holds the variable. A term is on one shard, so the slots of one table must all
     * have it in the same column. Empty if some slot has no such column.
     */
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

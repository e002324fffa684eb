package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.Box;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The slices that one block's halo takes, along one axis, from a block in line with it, which may be itself. A slice
 * spans all that is stored along the other axes, so exchanging the axes in turn fills the corners too.
 */
public record Transfer(int from, int to, List<Run> runs) {
    /** Consecutive slices, at their positions as the giving and the taking block count them. */
    public record Run(int source, int target, int length) {}

    /** All that fills the blocks' halos to a depth along an axis. Beyond a static edge, cells lie {@code boundary} deep. */
    public static List<Transfer> along(int axis, Partition partition, int depth, int boundary) {
        int extent = partition.shape().extent(axis);
        boolean cyclic = partition.shape().isCyclic(axis);
        List<Transfer> transfers = new ArrayList<>();
        for (int to = 0; to < partition.count(); to++) {
            Box block = partition.block(to);
            SortedMap<Integer, List<Run>> bySource = new TreeMap<>();
            for (int step = 0; step < 2 * depth; step++) {
                int target = step < depth ? block.start(axis) - depth + step : block.end(axis) + step - depth;
                int source = cyclic ? Math.floorMod(target, extent) : target;
                int from = partition.holder(to, axis, source);
                if (cyclic || from != to && source >= -boundary && source < extent + boundary) {
                    extend(bySource.computeIfAbsent(from, unused -> new ArrayList<>()), source, target);
                }
            }
            for (Map.Entry<Integer, List<Run>> each : bySource.entrySet()) {
                transfers.add(new Transfer(each.getKey(), to, each.getValue()));
            }
        }
        return transfers;
    }

    private static void extend(List<Run> runs, int source, int target) {
        Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
        if (last != null && last.source + last.length == source && last.target + last.length == target) {
            runs.set(runs.size() - 1, new Run(last.source, last.target, last.length + 1));
        } else {
            runs.add(new Run(source, target, 1));
        }
    }
}

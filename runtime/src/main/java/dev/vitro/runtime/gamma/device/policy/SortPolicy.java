package dev.vitro.runtime.gamma.device.policy;

import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.plan.Plan;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;

/** Sorts a summarised table once long searches have cost as much as sorting does. */
final class SortPolicy {
    private final Plan plan;
    private final int fewestRows;
    private final Thresholds.Sorts thresholds;
    private final long[] probesSinceSort;
    private final long[] costPerRow;
    private final BitSet due = new BitSet();

    SortPolicy(Plan plan, Schedule schedule, Thresholds.Sorts thresholds) {
        this.plan = plan;
        this.thresholds = thresholds;
        fewestRows = thresholds.fewestRounds() * schedule.fewestDrivers();
        probesSinceSort = new long[plan.tables().size()];
        costPerRow = new long[probesSinceSort.length];
        Arrays.fill(costPerRow, thresholds.probesPerRow());
    }

    Optional<Choice> choose() {
        int table = due.nextSetBit(0);
        if (table < 0) {
            return Optional.empty();
        }
        due.clear(table);
        return Optional.of(new Choice.Sort(table));
    }

    void observe(ChoiceResult.Work work, Counters counters) {
        for (int table = 0; table < costPerRow.length && work.probesPerDrive() >= thresholds.longSearch(); table++) {
            int rows = counters.table(table).rows();
            if (rows >= fewestRows && !plan.tables().get(table).order().isEmpty()) {
                probesSinceSort[table] += work.probes();
                if (probesSinceSort[table] / rows > costPerRow[table]) {
                    probesSinceSort[table] = 0;
                    costPerRow[table] *= thresholds.growth();
                    due.set(table);
                }
            }
        }
    }
}

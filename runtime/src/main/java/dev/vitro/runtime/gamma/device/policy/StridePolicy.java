package dev.vitro.runtime.gamma.device.policy;

import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.plan.Plan;
import java.util.Optional;

/**
 * The strided passes of one exchange rule. As in comb sort, a cycle pairs rows at strides that shrink from half the
 * table to 1, which orders it in far fewer exchanges than random partners need. Cycles go on while they pay.
 */
final class StridePolicy {
    private final int exchange;
    private final int table;
    private final int reaction;
    private final int fewestRows;
    private final Thresholds.Strides thresholds;
    private boolean cycleIsDue = true;
    private int stride;
    private long firedBeforeCycle;
    private long firedAfterPass;

    StridePolicy(Plan plan, int exchange, Schedule schedule, Thresholds.Strides thresholds) {
        this.exchange = exchange;
        this.thresholds = thresholds;
        table = plan.exchanges().get(exchange).table();
        reaction = plan.exchanges().get(exchange).reaction().number();
        fewestRows = thresholds.fewestRounds() * schedule.fewestDrivers();
    }

    Optional<Choice> choose(Counters counters) {
        if (stride == 0) {
            int live = counters.table(table).live();
            boolean searchesAreCostly =
                    counters.fired()[reaction] - firedAfterPass > live / thresholds.termsPerReaction();
            boolean begins = (cycleIsDue || searchesAreCostly) && live >= fewestRows;
            cycleIsDue = false;
            if (!begins) {
                return Optional.empty();
            }
            stride = live / 2;
            firedBeforeCycle = counters.fired()[reaction];
            if (searchesAreCostly || firedAfterPass == 0) {
                return Optional.of(new Choice.Sort(table));
            }
        }
        return Optional.of(new Choice.Strided(exchange, stride));
    }

    void observe(Counters counters) {
        stride = (int) (stride * thresholds.shrink());
        firedAfterPass = counters.fired()[reaction];
        cycleIsDue = stride == 0
                && firedAfterPass - firedBeforeCycle > counters.table(table).rows() / thresholds.rowsPerReaction();
    }
}

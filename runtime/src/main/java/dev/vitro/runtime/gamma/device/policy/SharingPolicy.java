package dev.vitro.runtime.gamma.device.policy;

import dev.vitro.kernels.gamma.Layout;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Table;

/** When so much fruitless searching lies ahead that it repays copying the store to idle devices. */
public final class SharingPolicy {
    private final Plan plan;
    private final Schedule schedule;
    private final Thresholds.Sharing thresholds;
    private ChoiceResult.Work last = ChoiceResult.Work.NONE;
    private ChoiceResult.Work beforeLast = last;

    /** How many of the latest slices and rounds are a guide to those to come. */
    private long typical;

    SharingPolicy(Plan plan, Schedule schedule, Thresholds.Sharing thresholds) {
        this.plan = plan;
        this.schedule = schedule;
        this.thresholds = thresholds;
    }

    public boolean pays(Counters counters) {
        return typical >= 2 && pays(beforeLast, counters) && pays(last, counters);
    }

    /** The drivers that are left will not be like those so far. */
    public void forget() {
        typical = 0;
    }

    /** The next searches say nothing if they are long only because the summaries are out of date. */
    void before(Counters counters) {
        for (Table table : plan.tables()) {
            Counters.TableCounts counts = counters.table(table.number());
            if (!table.summarised().isEmpty()
                    && counts.rows() - counts.summarised() > counts.rows() / 8 + 8 * Layout.TILE) {
                typical = -1;
            }
        }
    }

    void observe(ChoiceResult.Work work) {
        typical++;
        beforeLast = last;
        last = work;
    }

    private boolean pays(ChoiceResult.Work work, Counters counters) {
        long cores = schedule.isCpu() ? schedule.blocks() : 1;
        long cost = 2L * schedule.launchProbes() + thresholds.probesPerCopy() * counters.live() * cores;
        return work.probesPerDrive() >= thresholds.longSearch()
                && thresholds.drivesPerReaction() * work.reactions() <= work.drives()
                && counters.table(counters.busiest()).liveDrivers() * work.probesPerDrive() >= cost;
    }
}

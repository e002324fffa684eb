package dev.vitro.runtime.gamma.device.policy;

import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.gamma.device.policy.Counters.TableCounts;
import dev.vitro.runtime.gamma.engine.Backoff;
import java.util.Optional;

/** When a round pays, and which drivers it takes. */
final class RoundPolicy {
    private final Schedule schedule;
    private final Thresholds.Rounds thresholds;
    private final Backoff backoff = new Backoff();
    private ChoiceResult.Work last = ChoiceResult.Work.NONE;
    private long fromBacklog;
    private boolean prefersBacklog;
    private final int mostQueued;
    private int queuedRounds = 1;

    RoundPolicy(Plan plan, Schedule schedule, Thresholds.Rounds thresholds) {
        this.schedule = schedule;
        this.thresholds = thresholds;
        fromBacklog = schedule.fewestDrivers();
        // A CPU's waits are cheap, and only the host can tell when summaries are out of date.
        boolean summarised =
                plan.tables().stream().anyMatch(table -> !table.summarised().isEmpty());
        mostQueued = schedule.isCpu() || summarised ? 1 : thresholds.mostQueued();
    }

    Optional<Choice> choose(Counters counters) {
        int longestQueue = counters.tableWithMost(TableCounts::queued);
        int longestBacklog = counters.tableWithMost(TableCounts::backlog);
        int queued = counters.table(longestQueue).queued();
        int backlog = counters.table(longestBacklog).backlog();
        if (!backoff.isOver() || schedule.isCpu() && !paysOnCpu((long) queued + backlog)) {
            return Optional.empty();
        }
        int fewest = schedule.fewestDrivers();
        long affordable = Math.max(fewest, schedule.launchProbes() / (2 * last.probesPerDrive() + 1));
        prefersBacklog &= backlog >= fewest;
        if (backlog >= fewest && (queued == 0 || prefersBacklog || schedule.isCpu() && queued < fewest)) {
            // Old terms come in a few at a time at first, as what they start may do the work of the rest.
            fromBacklog = Math.min(2 * fromBacklog, schedule.mostDrivers());
            return Optional.of(new Choice.Round(longestBacklog, true, Math.min(affordable, fromBacklog), 1));
        }
        return queued < fewest
                ? Optional.empty()
                : Optional.of(new Choice.Round(longestQueue, false, affordable, queuedRounds));
    }

    /** Until the backlog is short, rounds take it even though drivers are queued. */
    void preferBacklog() {
        prefersBacklog = true;
    }

    /** Of a slice or a round. */
    void observe(ChoiceResult.Work work) {
        last = work;
    }

    /** Drivers that all want the same few terms are served better one at a time. */
    void observe(ChoiceResult.Round round) {
        // Kernels that find no open round are wasted, so the host queues at most twice what was last used.
        queuedRounds = Math.min(mostQueued, Math.max(Math.max(1, queuedRounds / 2), 2 * round.rounds()));
        backoff.report(
                round.matches() <= schedule.fewestDrivers() * (round.work().reactions() + 1));
    }

    void tick() {
        backoff.tick();
    }

    /** Rounds share the searching among the cores, but make each drive and each reaction dearer. */
    private boolean paysOnCpu(long drivers) {
        int cores = schedule.blocks();
        long overhead = thresholds.driveCost() * last.drives() + thresholds.reactionCost() * last.reactions();
        return cores > 1
                && last.probes() * (cores - 1) >= overhead
                && thresholds.drivesPerReaction() * last.reactions() <= last.drives()
                && drivers * last.probesPerDrive() >= schedule.sliceProbes();
    }
}

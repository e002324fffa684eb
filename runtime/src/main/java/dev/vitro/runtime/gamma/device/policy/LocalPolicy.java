package dev.vitro.runtime.gamma.device.policy;

import dev.vitro.kernels.gamma.LocalBlock;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.gamma.engine.Backoff;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** When a table's drivers should react in local blocks. */
final class LocalPolicy {
    private final Plan plan;
    private final Schedule schedule;
    private final Thresholds.Local thresholds;
    private final Map<LocalBlock.Source, Optional<LocalBlock>> blocks = new HashMap<>();
    private final Backoff[] backoffs;

    LocalPolicy(Plan plan, Schedule schedule, Thresholds.Local thresholds) {
        this.plan = plan;
        this.schedule = schedule;
        this.thresholds = thresholds;
        backoffs = new Backoff[plan.tables().size()];
        for (int table = 0; table < backoffs.length; table++) {
            backoffs[table] = new Backoff();
        }
    }

    Optional<Choice> choose(Counters counters) {
        for (int table = 0; table < backoffs.length; table++) {
            Optional<LocalBlock> block = due(table, counters);
            if (block.isPresent()) {
                return Optional.of(new Choice.Local(table, block.get()));
            }
        }
        return Optional.empty();
    }

    boolean sparesNestedScans(int table, Counters counters) {
        return due(table, counters).filter(LocalBlock::nestsScans).isPresent();
    }

    Optional<LocalBlock> usable(LocalBlock.Source source, Counters counters) {
        return blocks.computeIfAbsent(source, unused -> LocalBlock.of(plan, source))
                .filter(block -> block.bytes(plan, schedule) <= schedule.blockBytes())
                .filter(block -> block.roles().stream()
                        .anyMatch(role -> block.shared(role).stream()
                                .allMatch(table -> counters.table(table).live() > 0)));
    }

    void observe(ChoiceResult.Local pass) {
        backoffs[((LocalBlock.Stored) pass.source()).table()].report(pass.paid());
    }

    void tick() {
        for (Backoff backoff : backoffs) {
            backoff.tick();
        }
    }

    private Optional<LocalBlock> due(int table, Counters counters) {
        long drivers = counters.table(table).drivers();
        if (counters.table(table).liveDrivers() < thresholds.fewestDrivers()
                || thresholds.termsPerDriver() * drivers < counters.table(table).live()
                || !backoffs[table].isOver()) {
            return Optional.empty();
        }
        // Rules that read other tables are quick in the whole store too, so only many terms repay building the kernels.
        return usable(new LocalBlock.Stored(table), counters)
                .filter(block -> drivers >= (long) thresholds.blocksToRepayBuild() << schedule.blockBits()
                        || block.nestsScans()
                        || block.roles().stream()
                                .anyMatch(role -> block.shared(role).isEmpty()));
    }
}

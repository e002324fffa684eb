package dev.vitro.runtime.gamma.device.policy;

import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Ranking;
import dev.vitro.kernels.gamma.plan.Reaction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Orders a ranked table's backlog once its terms have been improved so often that the order must be a bad one. */
final class RankingPolicy {
    private final List<Reaction> spreading;
    private final List<Integer> reorderable;
    private final int fewestRows;
    private final Thresholds.Sorts thresholds;
    private final Deque<Choice> due = new ArrayDeque<>();
    private long firedBefore;
    private long improvementsPerRow;

    RankingPolicy(Plan plan, Ranking ranking, Schedule schedule, Thresholds.Sorts thresholds) {
        this.thresholds = thresholds;
        spreading = plan.reactions().stream().filter(ranking::isSpreadBy).toList();
        reorderable = ranking.reorderable(plan);
        fewestRows = thresholds.fewestRounds() * schedule.fewestDrivers();
        improvementsPerRow = thresholds.improvementsPerRow();
    }

    Optional<Choice> choose(Counters counters) {
        long fired = 0;
        for (Reaction reaction : spreading) {
            fired += counters.fired()[reaction.number()];
        }
        long rows = 0;
        for (int other : reorderable) {
            rows += counters.table(other).rows();
        }
        if (rows >= fewestRows && (fired - firedBefore) / rows >= improvementsPerRow) {
            firedBefore = fired;
            improvementsPerRow *= thresholds.growth();
            reorderable.stream()
                    .filter(other -> counters.table(other).liveDrivers() >= fewestRows)
                    .forEach(other -> due.add(new Choice.OrderBacklog(other)));
        }
        return Optional.ofNullable(due.poll());
    }
}

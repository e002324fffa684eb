package dev.vitro.kernels.caos.plan;

import java.util.List;
import java.util.Optional;

/** Chooses, among the legal schedules, the one of the least estimated time. */
final class ScheduleSearch {
    /** The numbers of fused time steps that are tried. */
    private static final List<Integer> DEPTHS = List.of(1, 2, 3, 4, 5, 6, 7, 8, 12, 15, 16, 24, 28, 32, 60);

    /** Nanoseconds; Ctrl-C waits for a launch, and a desktop GPU's watchdog ends a longer one. */
    private static final double LONGEST_FUSED_LAUNCH = 1.5e9;
    /** A schedule, and its estimated nanoseconds for a time step. */
    record Estimate(ScheduleProblem problem, Schedule schedule, double nanoseconds) {
        Estimate(ScheduleProblem problem, Schedule schedule) {
            this(problem, schedule, problem.nanoseconds(schedule));
        }
    }

    private ScheduleSearch() {}

    static Estimate best(ScheduleProblem problem) {
        Preference preference = problem.preference();
        Optional<Schedule> lockstep = Lockstep.candidate(problem);
        if (preference.lockstep() && lockstep.isPresent()) {
            return new Estimate(problem, lockstep.get());
        }
        if (preference.steps().isPresent()) {
            return deepest(problem, preference.steps().getAsInt());
        }
        Estimate best = deepest(problem, 0);
        for (int steps : DEPTHS) {
            Estimate fused = fusing(problem, steps).orElse(best);
            if (steps <= problem.observation().stepsBetweenStops()
                    && (steps == 1 || steps * fused.nanoseconds <= LONGEST_FUSED_LAUNCH)) {
                best = faster(best, fused);
            }
        }
        return lockstep.isEmpty() ? best : faster(best, new Estimate(problem, lockstep.get()));
    }

    /** The best of those that fuse the most time steps that can be, up to a limit. */
    private static Estimate deepest(ScheduleProblem problem, int limit) {
        Optional<Estimate> best = fusing(problem, limit);
        return best.isPresent() ? best.get() : deepest(problem, limit - 1);
    }

    private static Optional<Estimate> fusing(ScheduleProblem problem, int steps) {
        return problem.tiler().candidates(steps).stream()
                .map(schedule -> new Estimate(problem, schedule))
                .reduce(ScheduleSearch::faster);
    }

    private static Estimate faster(Estimate first, Estimate second) {
        return second.nanoseconds < first.nanoseconds ? second : first;
    }
}

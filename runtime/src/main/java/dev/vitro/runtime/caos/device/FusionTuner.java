package dev.vitro.runtime.caos.device;

import dev.vitro.runtime.cluster.Communicator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Refines the number of fused steps on a long run, by timing the run's own batches with a few shallower ones. Results
 * do not depend on it. Ranks go by the slowest, so that they all choose alike.
 */
final class FusionTuner {
    /** A shorter run has less to gain than tuning may cost. */
    private static final long WARM_UP_NANOSECONDS = 2_000_000_000L;

    private static final int BATCHES_EACH = 2;
    /** A candidate must beat the best so far by more than the noise of a measurement. */
    private static final double MARGIN = 0.96;

    private final List<Integer> candidates;
    private final Communicator ranks;
    private final TuningCache cache;
    private long warmed;
    private int batches;
    private int best;
    private double bestTime = Double.MAX_VALUE;
    private boolean decided;

    FusionTuner(int plannedSteps, Communicator ranks, TuningCache cache) {
        candidates = IntStream.of(4, 3, 2, 1)
                .map(quarters -> Math.max(1, plannedSteps * quarters / 4))
                .distinct()
                .boxed()
                .toList();
        this.ranks = ranks;
        this.cache = cache;
        best = plannedSteps;
        decided = candidates.size() == 1;
    }

    /** Notes a batch that was made with {@link #steps}. */
    void note(int stepsMade, long nanoseconds) {
        if (decided || stepsMade < steps()) {
            return;
        }
        long slowest = ranks.max(nanoseconds);
        if (warmed < WARM_UP_NANOSECONDS) {
            warmed += slowest;
            if (warmed >= WARM_UP_NANOSECONDS) {
                int recalled = (int) ranks.min(
                        cache.read(1).map(numbers -> (long) numbers[0]).orElse(0L));
                decided = candidates.contains(recalled);
                best = decided ? recalled : best;
            }
            return;
        }
        double time = (double) slowest / stepsMade;
        if (time < bestTime * (steps() == best ? 1 : MARGIN)) {
            best = steps();
            bestTime = time;
        }
        if (++batches == BATCHES_EACH * candidates.size()) {
            decided = true;
            cache.write(best);
        }
    }

    /** The steps to fuse in the next batch. */
    int steps() {
        return decided ? best : candidates.get(batches / BATCHES_EACH);
    }

    /** What was found, for the description of the schedule. */
    String verdict() {
        return decided && candidates.size() > 1 ? "; timing chose steps=" + best : "";
    }
}

package dev.vitro.runtime.caos.device;

import dev.vitro.runtime.cluster.Communicator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Refines the number of fused steps on a long run, by timing the run's own batches with a few shallower ones. Results
 * do not depend on it. Ranks go by the slowest, so that they all choose alike.
 */
final class Trial {
    /** A shorter run has less to gain than a trial may cost. */
    private static final long WARM_UP_NANOSECONDS = 2_000_000_000L;

    private static final int BATCHES_EACH = 2;
    /** A candidate must beat the best so far by more than the noise of a measurement. */
    private static final double MARGIN = 0.96;

    /** Where the winner is kept from one run to the next. */
    interface Memory {
        OptionalInt recall();

        void remember(int steps);
    }

    private final List<Integer> candidates;
    private final Communicator ranks;
    private final Memory memory;
    private long warmed;
    private int batches;
    private int best;
    private double bestTime = Double.MAX_VALUE;
    private boolean decided;

    Trial(int plannedSteps, Communicator ranks, Memory memory) {
        candidates = IntStream.of(4, 3, 2, 1)
                .map(quarters -> Math.max(1, plannedSteps * quarters / 4))
                .distinct()
                .boxed()
                .toList();
        this.ranks = ranks;
        this.memory = memory;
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
                int recalled = (int) ranks.min(memory.recall().orElse(0));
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
            memory.remember(best);
        }
    }

    /** The steps to fuse in the next batch. */
    int steps() {
        return decided ? best : candidates.get(batches / BATCHES_EACH);
    }

    /** What was found, for the description of the schedule. */
    String verdict() {
        return decided && candidates.size() > 1 ? "; a trial chose steps=" + best : "";
    }
}

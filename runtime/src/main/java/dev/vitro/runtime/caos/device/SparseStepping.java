package dev.vitro.runtime.caos.device;

import dev.vitro.kernels.caos.emit.TileMap;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.plan.QuietTiles;
import dev.vitro.runtime.caos.blocks.AwakeBoxes;
import dev.vitro.runtime.caos.blocks.LaunchState;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * Decides which launches leave out {@link QuietTiles}. A dense run samples its tiles now and then, and turns sparse if
 * few of them stir; a sparse one turns dense once its boxes cost too much. Results do not depend on it.
 */
final class SparseStepping {
    /** The share of a dense launch's work up to which boxes pay for their surveys and their shorter launches. */
    private static final double MOST_WORK = 0.5;
    /** A sparse run waits for the device, to learn the cost of its boxes, once in this many launches. */
    private static final int LAUNCHES_PER_REVIEW = 32;
    /** The least time steps, and estimated nanoseconds, between samples and after the last. */
    private static final int LEAST_STEPS = 64;

    private static final double LEAST_NANOSECONDS = 2e7;
    /** Each attempt that fails doubles the wait for the next, up to this factor. */
    private static final int MOST_PATIENCE = 32;
    /** A run of this many dense launches does not notice one more, and starts with a short one. */
    private static final int MANY_LAUNCHES = 48;
    /** In launches: a stop that is nearer than this is likely one of a regular series. */
    private static final int NEAR = 16;

    private static final int UNLISTED = 0;

    private final QuietTiles quiet;
    private final AwakeBoxes boxes;
    private final long interval;
    /** The time step at which each observer's kept totals were reduced, if every change since then has been surveyed. */
    private final Map<Measure, Integer> keptAt = new IdentityHashMap<>();

    private boolean isSparse;
    /** The listed boxes serve a launch of any multiple of this many time steps. */
    private int period = UNLISTED;
    /** Launches of this many time steps have fitted between all stops so far. */
    private int fitting;

    private boolean isFresh = true;
    private long nextSample;
    private int patience = 1;
    private int untilReview;
    private long launches;

    SparseStepping(QuietTiles quiet, AwakeBoxes boxes) {
        this.quiet = quiet;
        this.boxes = boxes;
        interval = (long) Math.max(LEAST_STEPS, LEAST_NANOSECONDS / quiet.denseNanoseconds());
        isSparse = quiet.isForced();
        fitting = quiet.steps();
    }

    boolean isSparse() {
        return isSparse;
    }

    /** Those that have been confined to boxes. */
    long launches() {
        return launches;
    }

    /** The most time steps in a launch, where a dense one makes so many. */
    int stride(int dense) {
        return isSparse ? Integer.highestOneBit(Math.min(dense, quiet.steps())) : dense;
    }

    /** The time steps of the next launch, towards a stop at some distance. Sparse launches keep to powers of two. */
    int steps(int distance, int dense, LaunchState state) {
        int most = Math.min(distance, stride(dense));
        if (!isSparse) {
            return isFresh && remaining(state) >= Math.max(interval, MANY_LAUNCHES * dense) ? Math.min(most, 2) : most;
        } else if (quiet.unrest().isPresent()) {
            return most;
        } else if (period == UNLISTED || period > most) {
            // The whole grid is computed, so as little as leaves an even distance.
            return Math.min(most, 2 - distance % 2);
        }
        int longest = distance < NEAR * quiet.steps() ? Math.min(most, fitting) : most;
        return Math.max(period, Math.min(longest, Integer.lowestOneBit(distance)));
    }

    /** For a caller that has changed cells. */
    void forget() {
        period = UNLISTED;
        keptAt.clear();
    }

    /** Whether {@link #reduce} saves work on an observer. */
    boolean keeps(Measure measure) {
        return period != UNLISTED && quiet.totals().keeps(measure);
    }

    /** Launches its kernel, and gives the number of groups. */
    int reduce(String kernel, Measure measure, LaunchState state) {
        int earlier = keptAt.getOrDefault(measure, TileMap.VOID);
        keptAt.put(measure, state.timestep());
        return boxes.reduce(kernel, earlier, state);
    }

    /** Readies a launch of so many time steps, and says whether it is confined to the listed boxes. */
    boolean begin(int steps) {
        boolean isConfined = period != UNLISTED && steps <= quiet.steps() && steps % period == 0;
        if (period != UNLISTED && !isConfined) {
            fitting = Math.min(fitting, Integer.lowestOneBit(steps));
        }
        launches += isConfined ? 1 : 0;
        boxes.confine(isConfined);
        return isConfined;
    }

    /** Follows that launch and its exchange, in the state that they have led to. */
    void end(int steps, LaunchState state) {
        isFresh = false;
        if (!isSparse && state.timestep() >= nextSample && remaining(state) >= interval) {
            isSparse = boxes.sample(state) < MOST_WORK;
            untilReview = 1;
            postpone(state);
        }
        if (isSparse && steps <= quiet.steps() && Integer.bitCount(steps) == 1 && remaining(state) > 0) {
            boxes.survey(state);
            period = quiet.unrest().isPresent() ? 1 : steps;
            review(state);
        } else {
            forget();
        }
    }

    private void review(LaunchState state) {
        if (!quiet.isForced() && --untilReview == 0) {
            untilReview = LAUNCHES_PER_REVIEW;
            if (boxes.work() > MOST_WORK) {
                isSparse = false;
                forget();
                postpone(state);
            }
        }
    }

    private void postpone(LaunchState state) {
        nextSample = state.timestep() + patience * interval;
        patience = Math.min(2 * patience, MOST_PATIENCE);
    }

    private static int remaining(LaunchState state) {
        return state.timesteps() - state.timestep();
    }
}

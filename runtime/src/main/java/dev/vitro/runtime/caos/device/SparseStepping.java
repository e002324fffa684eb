package dev.vitro.runtime.caos.device;

import dev.vitro.kernels.caos.emit.TileMap;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.QuietTiles;
import dev.vitro.kernels.caos.plan.SparsePhase;
import dev.vitro.kernels.caos.plan.Step;
import dev.vitro.runtime.caos.blocks.AwakeTiles;
import dev.vitro.runtime.caos.blocks.GridBlocks;
import dev.vitro.runtime.caos.blocks.HaloExchange;
import dev.vitro.runtime.caos.blocks.LaunchState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * Makes the time steps that leave out {@link QuietTiles}, and decides when. A dense run samples its rows now and then,
 * and turns sparse if few of them change; a sparse one turns dense once too many are awake. Results do not depend on
 * it, and all ranks decide alike.
 */
final class SparseStepping {
    /** The least time steps, and estimated nanoseconds of dense ones, between two waits for the device. */
    private static final int LEAST_STEPS = 32;

    private static final double LEAST_NANOSECONDS = 2e7;
    /** Each sample doubles the wait for the next, up to this factor. */
    private static final int MOST_PATIENCE = 32;
    /** A run that lasts as long as this many sweeps of all tiles does not notice a short first launch, to sample. */
    private static final int MANY_SWEEPS = 32;
    /** The rows that are awake, for each that a sample finds changed. */
    private static final double AWAKE_PER_CHANGED = 1.5;
    /** After every tile was woken, this many time steps show which stay awake. */
    private static final int SETTLING = 3;
    /** The farther a sparse run is below its limit, the later its next review, up to this factor. */
    private static final int MOST_SLACK = 8;
    /** The time steps of a launch in lockstep. */
    private static final int MOST_STEPS = 255;

    private record Exchanged(int phase, int parity) {}

    private record Kept(int block, int measure, int parity) {}

    private final Plan plan;
    private final QuietTiles quiet;
    private final GridBlocks blocks;
    private final List<AwakeTiles> maps;
    private final long interval;
    private final Map<Exchanged, HaloExchange> exchanges = new HashMap<>();

    /** The time step at which kept totals were reduced, if every change since then has been stamped. */
    private final Map<Kept, Integer> keptAt = new HashMap<>();

    private boolean isSparse;
    private boolean isMapped;

    /** Sparse time steps fill the halos only as deep as they read. */
    private boolean areHalosShallow;

    private boolean isFresh = true;
    private long nextReview;
    private int patience = 1;
    private long launches;

    SparseStepping(Plan plan, GridBlocks blocks) {
        this.plan = plan;
        this.blocks = blocks;
        quiet = plan.quietTiles().orElseThrow();
        maps = blocks.own().stream().map(own -> own.awakeTiles().orElseThrow()).toList();
        interval = (long) Math.max(LEAST_STEPS, LEAST_NANOSECONDS / quiet.denseNanoseconds());
        isSparse = quiet.isForced();
    }

    boolean isSparse() {
        return isSparse;
    }

    /** Those that have left out tiles. */
    long launches() {
        return launches;
    }

    /** The time steps of the next launch, towards a stop at some distance, where a dense one makes so many. */
    int steps(int distance, int dense, LaunchState state) {
        if (!isSparse) {
            boolean isLong = remaining(state) >= Math.max(interval, MANY_SWEEPS / quiet.mostShare());
            return Math.min(distance, isFresh && isLong ? Math.min(dense, 2) : dense);
        }
        long untilReview = quiet.isForced() ? MOST_STEPS : isMapped ? nextReview - state.timestep() : SETTLING;
        int steps = (int) Math.min(distance, quiet.isInLockstep() ? Math.min(MOST_STEPS, untilReview | 1) : 1);
        // The copies of a plane must change places as they would in a dense launch.
        return steps > 0 && (plan.schedule().rounds(steps) + steps) % 2 == 1 ? steps - 1 : steps;
    }

    /** For a caller that has changed cells. */
    void forget() {
        isMapped = false;
        areHalosShallow = launches > 0;
        keptAt.clear();
    }

    /** Leads from one state to the other, by sparse launches or by the dense ones. */
    void advance(LaunchState from, LaunchState to, Runnable dense) {
        if (isSparse) {
            advanceSparsely(from, to.timestep() - from.timestep());
        } else {
            deepenHalos(from.parity());
            dense.run();
        }
        isFresh = false;
        if (!quiet.isForced() && to.timestep() >= nextReview) {
            review(to);
        }
    }

    /** Whether {@link #reduce} saves work on an observer. */
    boolean keeps(Measure measure) {
        return isSparse && quiet.totals().keeps(measure);
    }

    /** Launches its kernel on one of this rank's blocks, and gives the number of groups. */
    int reduce(int block, Step.Reduce step, LaunchState state) {
        Kept kept = new Kept(block, step.number(), state.timestep() & 1);
        int earlier = keptAt.getOrDefault(kept, TileMap.VOID);
        keptAt.put(kept, state.timestep());
        return maps.get(block).reduce(step.number(), earlier, state);
    }

    private void advanceSparsely(LaunchState state, int steps) {
        if (!isMapped) {
            maps.forEach(AwakeTiles::wakeAll);
            nextReview = (long) state.timestep() + SETTLING;
        }
        isMapped = true;
        areHalosShallow = true;
        launches++;
        for (SparsePhase phase : quiet.launches()) {
            maps.forEach(map -> map.advance(phase, state, steps));
            if (!quiet.isInLockstep()) {
                exchanges
                        .computeIfAbsent(
                                new Exchanged(phase.number(), state.parity()),
                                same -> new HaloExchange(
                                        plan,
                                        blocks,
                                        phase.planes(),
                                        plane -> phase.target(plan.layout(), plane, same.parity),
                                        1))
                        .run();
            }
        }
    }

    private void deepenHalos(int parity) {
        if (areHalosShallow) {
            Step.Exchange all = new Step.Exchange(plan.layout().planes(), 0);
            try (HaloExchange exchange =
                    new HaloExchange(plan, blocks, all, parity, plan.schedule().steps())) {
                exchange.run();
            }
        }
        areHalosShallow = false;
    }

    private void review(LaunchState state) {
        if (!isSparse && remaining(state) < interval) {
            return;
        }
        long slack = slack(map -> isSparse ? map.swept(state) : AWAKE_PER_CHANGED * map.sample(state));
        isSparse = slack > 0;
        nextReview = state.timestep() + (isSparse ? slack : patience) * interval;
        if (!isSparse) {
            patience = Math.min(2 * patience, MOST_PATIENCE);
            isMapped = false;
            keptAt.clear();
        }
    }

    /** Collective: how many times the busiest rank's share of awake rows fits the greatest that pays. */
    private long slack(ToDoubleFunction<AwakeTiles> share) {
        double own = maps.stream().mapToDouble(share).average().orElse(0);
        return blocks.ranks().min((long) Math.min(MOST_SLACK, quiet.mostShare() / own));
    }

    private static int remaining(LaunchState state) {
        return state.timesteps() - state.timestep();
    }
}

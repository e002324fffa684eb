package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Evaluator;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.graph.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a program's observers ask of its schedule. How often they fire is judged from three samples of the run.
 *
 * @param isFrequent whether some reduction is wanted more often than {@link #RARE}
 * @param stepsBetweenStops that snapshots and {@code until} leave to one launch; {@link #RARE} if they hardly interrupt
 * @param looksAhead whether time steps are made before it is known that no {@code until} has held, and undone if one has
 * @param fusable the observers that a launch of several time steps could reduce on its way
 */
record ObserverDemands(boolean isFrequent, int stepsBetweenStops, boolean looksAhead, List<Measure> fusable) {
    /** The time steps in a sample, and the interval of an observer that fires at most once in each. */
    static final int RARE = 64;

    /** Undoing time steps takes a copy of the grid, which is not made of a state that has more bytes than this. */
    private static final long LARGEST_COPY = 512 << 20;

    /** A launch keeps each total for each of its time steps in private memory. */
    private static final int MOST_FUSED_TOTALS = 16;

    /** It also keeps the globals of each. */
    private static final int MOST_FUSED_GLOBALS = 256;

    static ObserverDemands of(Dataflow dataflow, DeviceInfo device, Representation representation, Circuits circuits) {
        boolean looksAhead = looksAhead(dataflow, device, representation);
        List<Measure> fusable = new ArrayList<>();
        for (Measure measure : dataflow.measures()) {
            if (isFusable(measure, dataflow, looksAhead)
                    && (representation == Representation.ARRAYS
                            || circuits.of(measure.flow()).isPresent())) {
                fusable.add(measure);
            }
        }
        boolean isFrequent = false;
        int stepsBetweenStops = RARE;
        for (Observer observer : dataflow.setup().program().observers()) {
            int interval = interval(dataflow.setup(), observer);
            if (observer instanceof Observer.Series
                    || fusable.stream().anyMatch(measure -> measure.observer() == observer)) {
                isFrequent |= interval < RARE;
            } else {
                stepsBetweenStops = Math.min(stepsBetweenStops, interval);
            }
        }
        return new ObserverDemands(isFrequent, stepsBetweenStops, looksAhead, fusable);
    }

    /** The time steps that a launch will really make. */
    int stepsOf(Schedule schedule) {
        return stepsBetweenStops < RARE ? Math.min(stepsBetweenStops, schedule.steps()) : schedule.steps();
    }

    /** The observers that a schedule's launches reduce on their way. */
    List<Measure> fusedIn(Schedule schedule, Dataflow dataflow) {
        boolean reduces = schedule.canReduce() && (!dataflow.changesGlobals() || schedule.runsGlobals(dataflow));
        List<Measure> fused = new ArrayList<>();
        int totals = 0;
        for (Measure measure : fusable) {
            if (reduces && totals + measure.folds().size() <= MOST_FUSED_TOTALS) {
                fused.add(measure);
                totals += measure.folds().size();
            }
        }
        return fused;
    }

    private static boolean looksAhead(Dataflow dataflow, DeviceInfo device, Representation representation) {
        double bytes = 0;
        for (Plane plane : Plane.of(dataflow, representation)) {
            bytes += plane.cellBytes();
        }
        for (int extent : dataflow.shape().extents()) {
            bytes *= extent;
        }
        return dataflow.setup().program().observers().stream().anyMatch(Observer.Until.class::isInstance)
                && bytes <= largestCopy(device);
    }

    static long largestCopy(DeviceInfo device) {
        return Math.min(LARGEST_COPY, device.memory() / 16);
    }

    /** Between batches an {@code until} is reduced on its own, and must come to the very same totals there. */
    private static boolean isFusable(Measure measure, Dataflow dataflow, boolean looksAhead) {
        Flow flow = measure.flow();
        return !dataflow.interacts()
                && (!dataflow.changesGlobals() || dataflow.setup().program().globalValues() <= MOST_FUSED_GLOBALS)
                && (measure.observer() instanceof Observer.Series
                        || measure.observer() instanceof Observer.Until
                                && looksAhead
                                && measure.folds().stream().noneMatch(Fold::rounds))
                && interval(dataflow.setup(), measure.observer()) < RARE
                && (!measure.folds().isEmpty() || dataflow.changesGlobals())
                && flow.checks().isEmpty()
                && !flow.uses(Op.LinkedCall.class)
                && IntStream.range(0, dataflow.shape().rank()).allMatch(axis -> flow.reach(axis) == 0);
    }

    /** The time steps from one firing to the next, in the sample where they are closest. */
    private static int interval(Setup setup, Observer observer) {
        if (observer instanceof Observer.Series series) {
            return interval(setup, series.schedule());
        }
        return observer instanceof Observer.Snapshot snapshot ? interval(setup, snapshot.when()) : 1;
    }

    private static int interval(Setup setup, Expr when) {
        int most = 1;
        for (long first : new long[] {1, setup.timesteps() / 2, setup.timesteps() - RARE}) {
            int firings = 0;
            for (long timestep = Math.max(1, first); timestep < Math.min(first + RARE, setup.timesteps()); timestep++) {
                firings += fires(setup, when, (int) timestep) ? 1 : 0;
            }
            most = Math.max(most, firings);
        }
        return RARE / most;
    }

    private static boolean fires(Setup setup, Expr when, int timestep) {
        try {
            return new Evaluator(setup, timestep).holds(when);
        } catch (VitroException reportedWhenReached) {
            return false;
        }
    }
}

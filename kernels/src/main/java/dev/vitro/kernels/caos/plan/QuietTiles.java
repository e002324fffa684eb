package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.GuardedDraws;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.caos.graph.Unrest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How launches leave out the cells at which nothing can happen. After a launch, a survey finds the cells that differ
 * between the two copies of the grid, or that have {@code unrest}, and wakes all within the next launch's reach in a
 * map of tiles. Every other cell would get the value that both copies hold already.
 *
 * <p>Without {@code unrest} the behaviours are repeatable, and such a cell may be going round a cycle. It can be left
 * out only of a launch whose time steps are a multiple of the last one's.
 *
 * @param tile the cells along each axis that one entry of the map stands for
 * @param steps the most time steps in a launch that leaves cells out
 * @param lazy the behaviours as such a launch computes them, if that differs: with only the draws that matter
 * @param rowStart the cells that could be updated in the time that it takes to start on a row
 * @param denseNanoseconds the estimate of a time step that leaves nothing out
 * @param isForced whether cells are left out even where that saves no time
 */
public record QuietTiles(
        List<Integer> tile,
        int steps,
        Optional<Flow> unrest,
        Optional<Pass> lazy,
        KeptTotals totals,
        int rowStart,
        double denseNanoseconds,
        boolean isForced) {
    /** How far a change spreads in a launch. More wakes more cells; less needs more launches and surveys. */
    private static final int SPREAD = 8;
    /** Cells beyond those that a launch needs cost more if they draw. */
    private static final int RESTLESS_SPREAD = 2;
    /** A launch, its survey and their list take about as long as this many plain launches. */
    private static final int LAUNCHES = 3;
    /** An entry has a bit for each group of rows. */
    private static final int MOST_GROUPS = Integer.SIZE;

    private static final int PLANE_SIDE = 64;
    private static final int VOLUME_SIDE = 16;
    /** Keeps the map a small part of the grid's memory. */
    private static final int LEAST_TILE_BYTES = 512;

    /** Absent if the plan must visit every cell, or if the grid is too small to gain. */
    static Optional<QuietTiles> of(Plan plan, ScheduleProblem problem) {
        Dataflow dataflow = plan.dataflow();
        Schedule schedule = plan.schedule();
        if (!(schedule instanceof Sweep || schedule instanceof Wavefront)
                || dataflow.hasAgents()
                || dataflow.changesGlobals()
                || plan.launches().size() != 1
                || plan.partition().count() > 1
                || plan.fusesRoundedTotals()
                || !problem.preference().sparse().orElse(true)) {
            return Optional.empty();
        }
        boolean isRepeatable = Unrest.areRepeatable(dataflow.behaviours());
        int reach = problem.reach().stream().reduce(1, Math::max);
        int steps = Integer.highestOneBit(
                Math.min(schedule.steps(), Math.max(2, (isRepeatable ? SPREAD : RESTLESS_SPREAD) / reach)));
        double nanoseconds = problem.nanoseconds(schedule);
        Observation observation = problem.observation();
        int usualSteps = observation.isFrequent() ? 1 : Math.min(steps, observation.stepsBetweenStops());
        boolean isForced = problem.preference().sparse().isPresent();
        if (!isForced
                && usualSteps * nanoseconds < LAUNCHES * plan.target().speeds().launch()) {
            return Optional.empty();
        }
        Optional<Flow> unrest = isRepeatable
                ? Optional.empty()
                : Unrest.of(dataflow)
                        .filter(flow -> schedule.representation() == Representation.ARRAYS
                                || plan.circuits().includeTruth(flow, dataflow, schedule.threading()));
        int rowStart = (int) Math.min(
                CpuTiler.LONGEST_ROW,
                CpuTiler.ROW_START / schedule.tiling().rows() / problem.cost().instructions());
        List<Integer> tile = tile(problem, schedule);
        return isRepeatable || unrest.isPresent()
                ? Optional.of(new QuietTiles(
                        tile, steps, unrest, lazy(plan), KeptTotals.of(plan, tile), rowStart, nanoseconds, isForced))
                : Optional.empty();
    }

    private static Optional<Pass> lazy(Plan plan) {
        Pass pass = plan.passes().get(0);
        if (plan.schedule().representation() == Representation.ARRAYS
                || pass.sections().stream().noneMatch(section -> section.flow().uses(Op.Chance.class))) {
            return Optional.empty();
        }
        List<Section> guarded = pass.sections().stream().map(GuardedDraws::of).toList();
        return guarded.stream()
                        .allMatch(section -> plan.circuits()
                                .includeLazy(
                                        section,
                                        plan.dataflow(),
                                        plan.schedule().threading()))
                ? Optional.of(new Pass(pass.first(), guarded))
                : Optional.empty();
    }

    /** Of whole vectors and groups of rows, and no larger than the schedule's tile, for which its rings are made. */
    private static List<Integer> tile(ScheduleProblem problem, Schedule schedule) {
        CpuTiler tiler = new CpuTiler(problem);
        List<Integer> largest = schedule.tiling().tile();
        List<Integer> tile = new ArrayList<>();
        double columnBytes = tiler.cellBytes();
        for (int axis = 1; axis < largest.size(); axis++) {
            int side =
                    Math.min(largest.size() > 2 ? VOLUME_SIDE : PLANE_SIDE, MOST_GROUPS * tiler.unit(schedule, axis));
            tile.add(Math.min(side, largest.get(axis)));
            columnBytes *= tile.get(axis - 1);
        }
        long width = Layout.roundUp((long) Math.ceil(LEAST_TILE_BYTES / columnBytes), tiler.unit(schedule, 0));
        tile.add(0, (int) Math.min(width, largest.get(0)));
        return tile;
    }
}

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
import java.util.stream.IntStream;

/**
 * How time steps leave out the cells at which nothing can happen, whatever the schedule of the dense ones. A sparse time
 * step sweeps the awake rows of small tiles, unfused. A cell stirs if it changes or has {@code unrest}, and wakes all
 * within the behaviours' reach for the next time step. Every other cell would get the value that is stored already.
 *
 * @param rows that a work item updates together
 * @param unrest absent if the behaviours are repeatable
 * @param alternates whether a cell stirs only if it differs from two time steps before, so that cycles of two rest too
 * @param isInLockstep whether one launch makes many time steps and fills the halos, as a {@link Lockstep} does
 * @param mostShare of all rows that may be awake before dense time steps are estimated to be faster
 * @param denseNanoseconds the estimate of a dense time step
 * @param isForced whether cells are left out even where that saves no time
 */
public record QuietTiles(
        TileGrid tiles,
        int rows,
        List<SparsePhase> phases,
        Optional<Flow> unrest,
        boolean alternates,
        boolean isInLockstep,
        KeptTotals totals,
        double mostShare,
        double denseNanoseconds,
        boolean isForced) {
    /** A tile's entry in the map has a bit for each of its positions along the row axis. */
    private static final int PLANE_ROWS = Integer.SIZE;

    private static final int VOLUME_ROWS = 16;
    private static final int VOLUME_DEPTH = 4;
    /** More rows together would share more loads, but sweep more that are quiet. */
    private static final int MOST_ROWS = 2;
    /** Keeps the map a small part of the grid's memory. */
    private static final int LEAST_TILE_BYTES = 512;
    /** A GPU reads memory in sectors of this size. */
    private static final int SECTOR_BYTES = 32;

    /** How many times as long a cell takes in a small tile as in an unfused sweep of long rows. */
    private static final double SLOWDOWN = 3;
    /** A time step shorter than this many nanoseconds, or a lesser share, is not worth compiling more kernels for. */
    private static final double LEAST_NANOSECONDS = 10_000;

    private static final double LEAST_SHARE = 0.01;

    /** Absent if the plan must visit every cell, or if the grid is too small to gain. */
    static Optional<QuietTiles> of(Plan plan, ScheduleProblem problem) {
        Dataflow dataflow = plan.dataflow();
        Optional<Boolean> asked = problem.preference().sparse();
        boolean isInLockstep = plan.schedule().threading() == Threading.CPU
                && plan.target().isNative()
                && plan.partition().count() == 1;
        double nanoseconds = problem.nanoseconds(plan.schedule());
        if (!asked.orElse(nanoseconds >= LEAST_NANOSECONDS) || !isLegal(plan)) {
            return Optional.empty();
        }
        TileGrid tiles = TileGrid.of(plan, tile(plan, problem));
        double mostShare =
                (nanoseconds - launchNanoseconds(plan, problem, isInLockstep)) / sweepNanoseconds(plan, problem, tiles);
        if (asked.isEmpty() && mostShare < LEAST_SHARE) {
            return Optional.empty();
        }
        boolean isSliced = plan.schedule().representation() == Representation.PLANES;
        boolean isRepeatable = Unrest.areRepeatable(dataflow.behaviours());
        Optional<Flow> unrest = isRepeatable
                ? Optional.empty()
                : Unrest.of(dataflow)
                        .filter(flow -> !isSliced
                                || plan.circuits()
                                        .includeTruth(
                                                flow, dataflow, plan.schedule().threading()));
        if (!isRepeatable && unrest.isEmpty()) {
            return Optional.empty();
        }
        List<SparsePhase> phases = SparsePhase.of(
                dataflow.behaviours().stream()
                        .map(section -> isSliced ? lazy(section, plan) : section)
                        .toList(),
                plan.layout());
        boolean writesOnce =
                phases.stream().allMatch(phase -> phase.planes().stream().noneMatch(phase.swapped()::contains));
        boolean sharesRows = isSliced && isRepeatable && plan.schedule().threading() == Threading.CPU;
        return Optional.of(new QuietTiles(
                tiles,
                sharesRows ? Math.min(MOST_ROWS, plan.schedule().tiling().rows()) : 1,
                phases,
                unrest,
                isRepeatable && writesOnce,
                isInLockstep,
                KeptTotals.of(plan, tiles),
                mostShare,
                nanoseconds,
                asked.isPresent()));
    }

    /** A total that rounds must be summed in one order, and a cell may have only one image on each side of the grid. */
    private static boolean isLegal(Plan plan) {
        return !plan.dataflow().hasAgents()
                && plan.dataflow().behaviours().stream().allMatch(Section::isScheduled)
                && !plan.launches().isEmpty()
                && !plan.fusesRoundedTotals()
                && IntStream.range(0, plan.shape().rank())
                        .allMatch(axis -> plan.boundary(axis) <= plan.shape().extent(axis));
    }

    /** Of the launches and exchanges of a sparse time step. */
    private static double launchNanoseconds(Plan plan, ScheduleProblem problem, boolean isInLockstep) {
        long cuts = plan.partition().parts().stream().filter(parts -> parts > 1).count();
        double launches =
                isInLockstep ? 0 : (1.0 + cuts) * plan.dataflow().behaviours().size();
        return (launches + (problem.observation().isFrequent() ? 1 : 0))
                * plan.target().speeds().launch();
    }

    /** Of a sparse time step with every tile awake. A CPU's core takes whole lines of tiles. */
    private static double sweepNanoseconds(Plan plan, ScheduleProblem problem, TileGrid tiles) {
        double unfused = Double.MAX_VALUE;
        for (Schedule schedule : problem.tiler().candidates(0)) {
            unfused = Math.min(unfused, schedule.work(problem, schedule.tiling(), problem.block()));
        }
        int cores = plan.schedule().threading().grain(plan.groups(), 1);
        return SLOWDOWN * unfused * cores / Math.min(cores, tiles.lines());
    }

    /** The section with only the draws that matter. */
    private static Section lazy(Section section, Plan plan) {
        if (!section.flow().uses(Op.Chance.class)) {
            return section;
        }
        Section guarded = GuardedDraws.of(section);
        return plan.circuits()
                        .includeLazy(guarded, plan.dataflow(), plan.schedule().threading())
                ? guarded
                : section;
    }

    /** As few vectors wide as the map's size allows. */
    private static List<Integer> tile(Plan plan, ScheduleProblem problem) {
        CpuTiler tiler = new CpuTiler(problem);
        List<Integer> block = problem.block();
        List<Integer> tile = new ArrayList<>();
        double columnBytes = Math.max(
                1.0 / Byte.SIZE,
                plan.layout().planes().stream()
                        .filter(plane -> plan.passes().stream().anyMatch(pass -> pass.writes(plane.field())))
                        .mapToDouble(Plane::cellBytes)
                        .sum());
        for (int axis = 1; axis < block.size(); axis++) {
            int side = axis != problem.rowAxis() ? VOLUME_DEPTH : block.size() > 2 ? VOLUME_ROWS : PLANE_ROWS;
            tile.add(Math.min(side, block.get(axis)));
            columnBytes *= tile.get(axis - 1);
        }
        int unit = plan.schedule()
                .threading()
                .grain(
                        tiler.unit(0, 1),
                        SECTOR_BYTES / Integer.BYTES << problem.representation().shift());
        tile.add(0, (int) Layout.roundUp((long) Math.ceil(LEAST_TILE_BYTES / columnBytes), unit));
        return tile;
    }

    /** The phases that each launch of a time step begins with. */
    public List<SparsePhase> launches() {
        return isInLockstep ? phases.subList(0, 1) : phases;
    }
}

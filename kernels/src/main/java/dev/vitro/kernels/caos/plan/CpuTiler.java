package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Section;
import java.util.ArrayList;
import java.util.List;

/** A CPU's tiles: long rows, shared evenly among the cores, swept in slices along the last axis. */
record CpuTiler(ScheduleProblem problem) implements Tiler {
    /** Cells; counts along a tile's rows must fit 32 bits. */
    static final int LONGEST_ROW = 1 << 18;

    /** The instructions that it takes to start on a group of rows. */
    static final double ROW_START = 275;

    /** Rows this long keep the prefetcher and the vector loop busy. */
    private static final int ROW_BYTES = 8192;

    /** The bytes that move in the time of one instruction: from the nearest cache, and from the core's second. */
    private static final double NEAR_BYTES = 36.4;

    private static final double SECOND_BYTES = 4.55;

    @Override
    public List<Schedule> candidates(int fusedSteps) {
        return fusedSteps == 0 ? Sweep.candidates(problem) : Wavefront.candidates(problem, fusedSteps);
    }

    /** A tile whose slices, with the margins for some fused time steps, have about this many cells. */
    Tiling tiling(double sliceCells, int fusedSteps) {
        List<Integer> block = problem.block();
        int last = block.size() - 1;
        int rows = rows();
        double width = last == 1 ? sliceCells : Math.max(Math.pow(sliceCells, 1.0 / last), ROW_BYTES / cellBytes());
        // A block that starts within a word is that much wider.
        int misalignment = block.get(0) < problem.dataflow().shape().extent(0) ? Integer.SIZE : 0;
        List<Integer> tile = new ArrayList<>();
        tile.add(
                evenly(block.get(0) + misalignment, Math.min(Math.min(width, LONGEST_ROW), sliceCells), unit(0, rows)));
        double room = sliceCells / tile.get(0);
        for (int axis = 1; axis < last; axis++) {
            int margins = 2 * fusedSteps * problem.reach().get(axis);
            tile.add(evenly(block.get(axis), Math.pow(room, 1.0 / (last - axis)) - margins, unit(axis, rows)));
            room /= tile.get(axis) + margins;
        }
        tile.add(block.get(last));
        balance(tile, block, last, rows);
        return problem.tiling(rows, tile);
    }

    /**
     * The nanoseconds of a time step on a box.
     *
     * @param rework how many times the arithmetic is done, apart from margins
     * @param rowStart instructions
     */
    double work(Tiling tiling, int fusedSteps, List<Integer> box, double rework, double rowStart) {
        Shape shape = problem.dataflow().shape();
        CellCost cost = problem.cost();
        double cells = 1;
        double computed = rework;
        double fetched = 1;
        double tiles = 1;
        for (int axis = 0; axis < box.size(); axis++) {
            int margin = problem.margin(tiling, fusedSteps, axis);
            int length = tiling.tile().get(axis);
            double count = Math.ceil((double) box.get(axis) / length);
            double cuts = shape.isCyclic(axis) || box.get(axis) < shape.extent(axis) ? count : count - 1;
            int toWholeVectors = problem.representation() == Representation.PLANES ? 96 : 8;
            int rounding = margin == 0 ? 0 : axis == 0 ? toWholeVectors : tiling.rows(axis) - 1;
            cells *= box.get(axis);
            tiles *= count;
            // Margins shrink with each time step, so on average half of the two at a cut is computed.
            computed *= count * length + cuts * (margin + rounding);
            fetched *= count * length + cuts * 2 * margin;
        }
        int last = box.size() - 1;
        // The slices of a volume outgrow the nearest cache.
        double reads = 1 + 2.0 * problem.reach().get(last) / tiling.rows(last);
        double slices = last > 1 ? (reads * cost.bytesRead() + cost.bytesWritten()) / SECOND_BYTES : 0;
        double starts =
                problem.sections().single().size() * rowStart / tiling.tile().get(0) / tiling.rows();
        double bytes = fetched * cost.bytesRead() + cells * cost.bytesWritten();
        return problem.target().arithmeticTime(computed * (cost.instructions() + slices + starts), tiles)
                + problem.target().memoryTime(bytes, NEAR_BYTES, tiles) / Math.max(1, fusedSteps);
    }

    /** A thin band is shared out along its rows. */
    @Override
    public List<Integer> refitted(Tiling tiling, List<Integer> part) {
        List<Integer> tile = new ArrayList<>();
        for (int axis = 0; axis < part.size(); axis++) {
            tile.add(evenly(part.get(axis), tiling.tile().get(axis), unit(axis, tiling.rows())));
        }
        int last = part.size() - 1;
        balance(tile, part, part.get(last) > problem.block().get(last) / 8 ? last : 0, tiling.rows());
        return tile;
    }

    /** A launch overruns unless it ends with a whole vector and a whole group of rows. */
    @Override
    public int unit(Schedule schedule, int axis) {
        return unit(axis, schedule.tiling().rows());
    }

    int unit(int axis, int rows) {
        int vectorCells = problem.representation() == Representation.PLANES
                ? problem.target().vectorBytes() * Byte.SIZE
                : Layout.LANES;
        return axis == 0 ? vectorCells : axis == problem.rowAxis() ? rows : 1;
    }

    /** What a time step writes of each cell, and at least a bit. */
    double cellBytes() {
        return Math.max(problem.cost().bytesWritten(), 1.0 / Byte.SIZE);
    }

    int rows() {
        return problem.preference().rows().orElse(problem.bestRows());
    }

    /** Rows that are updated together share their loads and row sums, for as long as those fit the registers. */
    static int bestRows(CellSections sections, int rowAxis, int reach, int extent) {
        int largest = 0;
        boolean sharesSums = false;
        boolean repeats = false;
        for (Pass pass : sections.single()) {
            Section section = pass.sections().get(0);
            List<Node> nodes = section.flow().nodes();
            largest = Math.max(largest, section.flow().uses(Op.Draw.class) ? Integer.MAX_VALUE : nodes.size());
            sharesSums |= nodes.stream()
                    .anyMatch(node -> node.op() == Op.Basic.SUM
                            && node.operands().stream().anyMatch(term -> term.op() == Op.Basic.SUM));
            repeats |= nodes.stream().anyMatch(Node::isReal) && new Repeats(section.flow()).liesAlong(rowAxis);
        }
        if (reach == 0 || extent < 8 || largest > 5000) {
            return 1;
        }
        return sharesSums
                ? (reach > 2 ? 8 : 4)
                : largest <= 24 || repeats && largest <= 500 ? 4 : largest <= 100 ? 2 : 1;
    }

    /** Shortens a tile along an axis until every core gets the same number, or so many that it does not matter. */
    private void balance(List<Integer> tile, List<Integer> extents, int along, int rows) {
        long across = 1;
        for (int axis = 0; axis < tile.size(); axis++) {
            across *= axis == along ? 1 : (extents.get(axis) - 1) / tile.get(axis) + 1;
        }
        int cores = problem.target().device().computeUnits();
        int cuts = (extents.get(along) - 1) / tile.get(along) + 1;
        while (across * cuts % cores != 0 && across * cuts < 16L * cores) {
            cuts++;
        }
        tile.set(along, (int) Layout.roundUp((extents.get(along) - 1) / cuts + 1, unit(along, rows)));
    }

    /** The length, a multiple of {@code unit}, that cuts an extent into the fewest equal pieces of about {@code most}. */
    private static int evenly(int extent, double most, int unit) {
        int pieces = (int) Math.ceil(extent / Math.max(most, unit));
        return (int) Layout.roundUp((extent - 1) / pieces + 1, unit);
    }
}

package dev.vitro.kernels.caos.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A GPU's tiles: every shape that a group of the target's size can have. */
record GpuTiler(ScheduleProblem problem) implements Tiler {
    /** The nodes of all of a work item's rows, beyond which its temporaries spill. */
    private static final int MOST_NODES = 1500;

    /** The bytes that move from the cache in the time of one instruction. */
    private static final double CACHED_BYTES = 0.4;

    /** The most elements in a work item's patch, each of which has its own code. */
    private static final int MOST_ELEMENTS = 32;
    /** Instructions: the time of a word's store to local memory and a load of it, and of a work item's start on a tile. */
    private static final double SHARED_WORD = 8;

    private static final double TILE_START = 200;
    /** The work items whose loads make one transaction. */
    private static final double WARP = 32;

    @Override
    public List<Schedule> candidates(int fusedSteps) {
        return fusedSteps == 0 ? DirectTiles.candidates(problem) : FusedTiles.candidates(problem, fusedSteps);
    }

    /** Those in which the patch of a work item, so many elements wide, fits this many registers. */
    List<Tiling> tilings(int registers, int columns) {
        int group = problem.target().groupSize();
        int rank = problem.block().size();
        List<Tiling> tilings = new ArrayList<>();
        for (int rows = 1; rows <= Preference.MOST_ROWS; rows *= 2) {
            boolean allowed = problem.preference().rows().isPresent()
                    ? rows == problem.preference().rows().getAsInt()
                    : rows == 1
                                    && (columns == 1
                                            || problem.preference().columns().isPresent())
                            || rows * columns * problem.cost().registers() <= registers
                                    && rows * columns * problem.cost().nodes() <= MOST_NODES
                                    && rows * columns <= MOST_ELEMENTS
                                    && rows <= problem.block().get(problem.rowAxis());
            for (int across = 8; allowed && across <= group; across *= 2) {
                for (int deep = 1; deep <= (rank > 2 ? group / across : 1); deep *= 2) {
                    List<Integer> tile = new ArrayList<>(Collections.nCopies(rank, 1));
                    tile.set(0, across * columns << problem.representation().shift());
                    tile.set(1, group / across / deep);
                    if (rank > 2) {
                        tile.set(2, deep);
                    }
                    tile.set(problem.rowAxis(), tile.get(problem.rowAxis()) * rows);
                    tilings.add(new Tiling(problem.representation(), rows, columns, problem.rowAxis(), tile));
                }
            }
        }
        return tilings;
    }

    /** The nanoseconds of a time step on a box. Every work item computes at every time step, in a margin or not. */
    double work(Tiling tiling, int fusedSteps, List<Integer> box) {
        CellCost cost = problem.cost();
        double cells = 1;
        double covered = 1;
        double tiles = 1;
        for (int axis = 0; axis < box.size(); axis++) {
            int length = tiling.tile().get(axis);
            double count = Math.ceil((double) box.get(axis) / (length - 2 * problem.margin(tiling, fusedSteps, axis)));
            cells *= box.get(axis);
            tiles *= count;
            covered *= count * length;
        }
        double bytes = covered * cost.bytesRead() + cells * cost.bytesWritten();
        double shared = fusedSteps == 0
                ? 0
                : SHARED_WORD * tiling.rim(problem.reach()) * cost.registers() + TILE_START / fusedSteps;
        int patchCells =
                tiling.rows() * tiling.columns() << problem.representation().shift();
        // Rows share loads, and a row of few work items wastes most of each transaction.
        double instructions = (1 + 1.0 / tiling.rows()) * cost.instructions() + shared / patchCells;
        return problem.target().arithmeticTime(covered * instructions, tiles)
                + problem.target().memoryTime(bytes, CACHED_BYTES, tiles)
                        / Math.min(1, tiling.threads(0) * tiling.columns() / WARP)
                        / Math.max(1, fusedSteps);
    }

    /** Less than a tile would leave work items idle. */
    @Override
    public int unit(Schedule schedule, int axis) {
        return schedule.tiling().tile().get(axis) - 2 * problem.margin(schedule.tiling(), schedule.fusedSteps(), axis);
    }

    @Override
    public List<Integer> refitted(Tiling tiling, List<Integer> part) {
        return tiling.tile();
    }
}

package dev.vitro.kernels.caos.plan;

import java.util.List;

/** Shapes the tiles of one {@link Threading} for a problem. */
sealed interface Tiler permits CpuTiler, GpuTiler {
    /** The legal schedules that fuse so many time steps; with 0, those that fuse nothing. */
    List<Schedule> candidates(int fusedSteps);

    /** A launch on a part of a block should cover a multiple of this many cells along an axis. */
    int unit(Schedule schedule, int axis);

    /** The tile, no larger than the tiling's own, for a part of the block with these extents. */
    List<Integer> refitted(Tiling tiling, List<Integer> part);
}

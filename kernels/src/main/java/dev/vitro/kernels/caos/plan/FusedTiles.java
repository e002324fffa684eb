package dev.vitro.kernels.caos.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** A GPU's group takes a tile through fused time steps, in registers and local memory. The tile includes its margins. */
public record FusedTiles(Tiling tiling, int steps) implements Schedule.Fused {
    /** For a work item's patch. NVIDIA's work items have up to 255; others' may have as few as 64. */
    private static final int REGISTERS = 32;

    private static final int NVIDIA_REGISTERS = 64;

    /** A group that takes more leaves room for too few others on its compute unit. */
    private static final int MOST_LOCAL_BYTES = 48 << 10;

    /** Those whose tile has cells inside its margins, and fits local memory. */
    static List<Schedule> candidates(ScheduleProblem problem, int steps) {
        List<Schedule> candidates = new ArrayList<>();
        if (!Fused.isLegal(problem, steps)) {
            return candidates;
        }
        // Reductions take a long for each work item, and the driver may keep a little for itself.
        long room = Math.min(problem.target().device().localMemory(), MOST_LOCAL_BYTES)
                - (long) Long.BYTES * problem.target().groupSize()
                - 256;
        List<Tiling> tilings = new ArrayList<>();
        for (int columns : columns(problem)) {
            tilings.addAll(new GpuTiler(problem)
                    .tilings(problem.target().device().isNvidia() ? NVIDIA_REGISTERS : REGISTERS, columns));
        }
        for (Tiling tiling : tilings) {
            boolean fits = (long) tiling.sharedElements(problem.reach())
                            * problem.cost().elementBytes()
                    <= room;
            for (int axis = 0; axis < problem.block().size(); axis++) {
                fits &= tiling.tile().get(axis) > 2 * problem.margin(tiling, steps, axis);
            }
            if (fits) {
                candidates.add(new FusedTiles(tiling, steps));
            }
        }
        return candidates;
    }

    /** Only the rows of arrays are aligned for whole vectors. A margin of several words of bits would be wasted too. */
    private static List<Integer> columns(ScheduleProblem problem) {
        if (problem.representation() == Representation.PLANES) {
            return List.of(1);
        }
        OptionalInt asked = problem.preference().columns();
        return asked.isPresent() ? List.of(asked.getAsInt()) : List.of(1, 2, Preference.MOST_COLUMNS);
    }

    @Override
    public double work(ScheduleProblem problem, Tiling tiling, List<Integer> box) {
        return new GpuTiler(problem).work(tiling, steps, box);
    }

    @Override
    public int discarded(int axis, int reach) {
        return 2 * tiling.margin(axis, reach);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.fusedTiles(this);
    }

    @Override
    public Threading threading() {
        return Threading.GPU;
    }

    @Override
    public String toString() {
        return option("steps=" + steps);
    }
}

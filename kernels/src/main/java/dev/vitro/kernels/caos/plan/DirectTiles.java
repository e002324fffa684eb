package dev.vitro.kernels.caos.plan;

import java.util.ArrayList;
import java.util.List;

/** A launch for each section, in which a GPU's work items read the grid directly. It is always legal. */
public record DirectTiles(Tiling tiling) implements Schedule {
    /** For the cells of a work item's rows; their neighbours take registers too. */
    private static final int REGISTERS = 8;

    static List<Schedule> candidates(ScheduleProblem problem) {
        List<Schedule> candidates = new ArrayList<>();
        for (Tiling tiling : new GpuTiler(problem).tilings(REGISTERS, 1)) {
            candidates.add(new DirectTiles(tiling));
        }
        return candidates;
    }

    @Override
    public double work(ScheduleProblem problem, Tiling tiling, List<Integer> box) {
        return new GpuTiler(problem).work(tiling, 0, box);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.directTiles(this);
    }

    @Override
    public Threading threading() {
        return Threading.GPU;
    }

    @Override
    public String toString() {
        return option("steps=0");
    }
}

package dev.vitro.kernels.caos.plan;

import java.util.List;

/** A launch for each section, in which a CPU's cores sweep the grid once. It is always legal. */
public record Sweep(Tiling tiling) implements Schedule {
    /** The cells in a slice of a tile. Nothing is kept between slices, so this only balances the cores. */
    private static final int SLICE = 1 << 18;

    static List<Schedule> candidates(ScheduleProblem problem) {
        return List.of(new Sweep(new CpuTiler(problem).tiling(SLICE, 0)));
    }

    @Override
    public double work(ScheduleProblem problem, Tiling tiling, List<Integer> box) {
        return new CpuTiler(problem).work(tiling, 0, box, 1, CpuTiler.ROW_START);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.sweep(this);
    }

    @Override
    public Threading threading() {
        return Threading.CPU;
    }

    @Override
    public String toString() {
        return option("steps=0");
    }
}

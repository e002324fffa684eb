package dev.vitro.kernels.caos.plan;

import java.util.List;

/** A CPU's core takes a tile through fused time steps, each trailing the one before through ring buffers in its cache. */
public record Wavefront(Tiling tiling, int steps) implements Schedule.Fused {
    /** With three axes or more, a tile's margins cost more than ring buffers that spill to the last cache. */
    private static final int VOLUME_BUDGETS = 3;

    /** Instructions; with three axes or more, each row is found in a ring buffer and gets its boundary anew. */
    private static final double VOLUME_ROW_START = 660;

    static List<Schedule> candidates(ScheduleProblem problem, int steps) {
        if (!Fused.isLegal(problem, steps)) {
            return List.of();
        }
        CpuTiler tiler = new CpuTiler(problem);
        int last = problem.block().size() - 1;
        int rows = last == problem.rowAxis() ? tiler.rows() : 1;
        int span = steps * problem.reach().get(last);
        long budget = Math.max(256 << 10, Math.min(problem.target().cacheBytes() / 2, 1 << 20))
                * (last == 1 ? 1 : VOLUME_BUDGETS);
        Tiling tiling = tiler.tiling(budget / (2 * Rings.slices(last, span, rows) * tiler.cellBytes()), steps);
        double ringBytes = 2 * problem.cost().bytesWritten() * (span + rows);
        for (int axis = 0; axis < last; axis++) {
            ringBytes *= tiling.tile().get(axis) + 2.0 * steps * problem.reach().get(axis);
        }
        return ringBytes <= 16 * budget ? List.of(new Wavefront(tiling, steps)) : List.of();
    }

    @Override
    public double work(ScheduleProblem problem, Tiling tiling, List<Integer> box) {
        return new CpuTiler(problem)
                .work(tiling, steps, box, 1, box.size() > 2 ? VOLUME_ROW_START : CpuTiler.ROW_START);
    }

    @Override
    public long scratchBytes(Plan plan) {
        long most = 0;
        for (Step.Launch launch : plan.launches()) {
            most = Math.max(most, plan.rings(launch.passes().get(0)).bytes());
        }
        return most;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.wavefront(this);
    }

    @Override
    public Threading threading() {
        return Threading.CPU;
    }

    @Override
    public String toString() {
        return option("steps=" + steps);
    }
}

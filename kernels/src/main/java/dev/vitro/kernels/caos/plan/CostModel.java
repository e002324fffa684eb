package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.Shape;
import java.util.List;
import java.util.stream.IntStream;

/** Estimates a time step: its arithmetic (margins that tiles compute twice included), its memory traffic and its launches. */
record CostModel(ScheduleProblem job) {
    /** Nanoseconds that threads in lockstep wait after a section. */
    static final double BARRIER = 500;

    /** Nanoseconds that a CPU takes to set out along some rows. */
    private static final double ROW_START = 25;

    /** The same with three axes or more in fused steps, where each row is found in a ring and gets its boundary anew. */
    private static final double DEEP_ROW_START = 60;

    /** The bytes that a core moves to and from its second cache in a nanosecond. */
    private static final double SLICE_BYTES = 50;

    /** What a compute unit does in a nanosecond, and the nanoseconds of a launch. A GPU's figures are not measured. */
    private record Speeds(double operations, double bytes, double cachedBytes, double cache, double launch) {
        static final Speeds CPU = new Speeds(11, 18, 400, 2 << 20, 70_000);
        static final Speeds GPU = new Speeds(100, 20, 40, 200 << 10, 12_000);
    }

    double nanoseconds(Schedule schedule) {
        int sections = job.dataflow().behaviours().size();
        boolean isInterrupted = job.stepsBetweenStops() < Cadence.RARE && job.stepsBetweenStops() < schedule.steps();
        double launches =
                schedule.steps() == 0 ? sections : 1.0 / (isInterrupted ? job.stepsBetweenStops() : schedule.steps());
        // An exchange between blocks waits for the host, which takes about as long as a launch.
        launches *= 1
                + IntStream.range(0, job.block().size())
                        .filter(axis ->
                                job.block().get(axis) < job.dataflow().shape().extent(axis))
                        .count();
        return work(schedule, job.block()) + launches * launch();
    }

    /** The nanoseconds of a launch that does nothing. */
    double launch() {
        return speeds().launch;
    }

    /** The arithmetic, memory traffic and barriers of a step on a box of these extents. */
    double work(Schedule schedule, List<Integer> box) {
        Speeds speeds = speeds();
        double cells = 1;
        double computed = 1;
        double fetched = 1;
        double tiles = 1;
        for (int axis = 0; axis < box.size(); axis++) {
            int margin = job.margin(schedule, axis);
            int own = schedule.tile().get(axis) - (job.isGpu() ? 2 * margin : 0);
            double count = Math.ceil((double) box.get(axis) / own);
            Shape shape = job.dataflow().shape();
            double sides =
                    shape.isCyclic(axis) || box.get(axis) < shape.extent(axis) || job.isGpu() ? count : count - 1;
            int slack = job.isGpu() || margin == 0
                    ? 0
                    : axis == 0 ? (job.representation() == Representation.PLANES ? 96 : 8) : schedule.rows(axis) - 1;
            cells *= box.get(axis);
            tiles *= count;
            // A CPU's margins shrink with each step, while a GPU's threads all keep working.
            computed *= count * own + sides * (job.isGpu() ? 2 * margin : margin + slack);
            fetched *= count * own + sides * 2 * margin;
        }
        double cores = Math.min(tiles, job.device().computeUnits());
        double traffic = fetched * job.work().bytesRead() + cells * job.work().bytesWritten();
        double bandwidth = traffic < speeds.cache * cores ? speeds.cachedBytes : speeds.bytes;
        if (job.isGpu()) {
            // Rows share loads, and a warp that spans few bytes wastes most of each transaction.
            computed *= 1 + 1.0 / schedule.rows();
            bandwidth *= Math.min(1, schedule.threads(0) / 32.0);
        }
        if (schedule.lockstep()) {
            // With fewer rows together than suit the rule, more of the rows around them are read and summed again.
            double around = 2.0 * job.stepReach().get(job.rowAxis());
            computed *= Math.sqrt((1 + around / schedule.rows()) / (1 + around / new CpuTiling(job).rows()));
        }
        int sections = job.dataflow().behaviours().size();
        double rowStarts = job.isGpu()
                ? 0
                : sections
                        * (isDeep() && schedule.isFused() ? DEEP_ROW_START : ROW_START)
                        * computed
                        / schedule.tile().get(0)
                        / schedule.rows();
        double arithmetic =
                (computed * (job.work().operations() / speeds.operations + sliceTraffic(schedule)) + rowStarts) / cores;
        double memory = traffic / (bandwidth * cores) / (schedule.isFused() ? schedule.steps() : 1);
        return arithmetic + memory + (schedule.lockstep() && cores > 1 ? sections * BARRIER : 0);
    }

    /** Nanoseconds a cell. The slices that a deep grid's stages hand on outgrow the nearest cache. */
    private double sliceTraffic(Schedule schedule) {
        int last = job.block().size() - 1;
        double reads = 1 + 2.0 * job.stepReach().get(last) / schedule.rows(last);
        return isDeep() ? (reads * job.work().bytesRead() + job.work().bytesWritten()) / SLICE_BYTES : 0;
    }

    /** Whether a CPU sweeps three axes or more. */
    private boolean isDeep() {
        return !job.isGpu() && job.block().size() > 2;
    }

    private Speeds speeds() {
        return job.isGpu() ? Speeds.GPU : Speeds.CPU;
    }
}

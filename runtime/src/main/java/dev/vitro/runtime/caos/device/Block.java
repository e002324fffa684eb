package dev.vitro.runtime.caos.device;

import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.RandomStream;
import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Overlap;
import dev.vitro.kernels.caos.plan.Pass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.Struct;
import java.util.Arrays;
import java.util.List;

/** One part of the grid, in the memory of the device that steps it. */
final class Block {
    /** A tile of a kernel that visits each cell once: long rows on a CPU, and a few of them. */
    private static final int CPU_ROW = 4096;

    private static final int ROWS = 16;

    private final Plan plan;
    private final Worker worker;
    private final Box box;
    private final Buffer cells;
    private final long seed;
    private Buffer kept;
    private final List<List<Overlap.Part>> stages;

    Block(Plan plan, Worker worker, Box box, Overlap overlap) {
        this.plan = plan;
        this.worker = worker;
        this.box = box;
        stages = overlap.axes().isEmpty()
                ? List.of(List.of(new Overlap.Part(box, plan.schedule().tiling().tile())))
                : overlap.split(box);
        cells = worker.queue().allocate(plan.layout().bytes());
        seed = new RandomStream(plan.dataflow().setup().seed()).key();
    }

    Worker worker() {
        return worker;
    }

    Box box() {
        return box;
    }

    Buffer cells() {
        return cells;
    }

    /** The parts that a pass covers at one of the {@link Overlap#stages}. */
    List<Overlap.Part> stage(int number) {
        return stages.get(number);
    }

    /** The position of the first stored cell. */
    int origin(int axis) {
        return plan.layout().origin(axis, box.start(axis));
    }

    /** Runs the inits on the block, and on the boundary cells that lie beside it. */
    void initialise(Moment moment) {
        Box covered = box;
        for (int axis = 0; axis < box.rank(); axis++) {
            int depth = plan.shape().isCyclic(axis) ? 0 : plan.boundary(axis);
            int start = box.start(axis) == 0 ? -depth : box.start(axis);
            int end = box.end(axis) + (box.end(axis) == plan.shape().extent(axis) ? depth : 0);
            covered = covered.along(axis, start, end - start);
        }
        visit(CaosKernels.INIT, covered, worker.rings(), moment);
    }

    /** Gives both copies of each plane the boundary cells, which no pass writes. */
    void shareBoundary() {
        Layout layout = plan.layout();
        for (Plane plane : layout.planes()) {
            long now = layout.offset(plane, 0, 0);
            long other = layout.otherOffset(plane, now);
            cells.copy(now, cells, other, other - now);
        }
    }

    /** Keeps a copy of the cells, halos included. */
    void keep() {
        kept = kept == null ? worker.queue().allocate(cells.bytes()) : kept;
        cells.copy(0, kept, 0, cells.bytes());
    }

    /** Goes back to the cells that were kept. */
    void restore() {
        kept.copy(0, cells, 0, cells.bytes());
    }

    /** Launches a kernel that visits each cell of a part of the block once, and gives the number of its groups. */
    int visit(String kernel, Box part, Buffer spare, Moment moment) {
        int[] tile = new int[box.rank()];
        Arrays.fill(tile, 1);
        tile[0] = plan.schedule().isGpu() ? plan.schedule().representation().cellsPerElement() : CPU_ROW;
        tile[1] = ROWS;
        int groups = groups((tiles(part, tile, plan.layout().alignment()) - 1)
                        / plan.schedule().groupSize()
                + 1);
        launch(
                kernel,
                part,
                tile,
                spare,
                moment,
                1,
                new long[plan.fusedMeasures().size()],
                groups);
        return groups;
    }

    /**
     * Launches a pass on a part of the block, and gives the number of its groups.
     *
     * @param probes for each fused observer, a bit for each of the steps at whose start it is measured
     */
    int step(Pass pass, Overlap.Part part, Moment moment, int steps, long[] probes) {
        int[] tile = new int[box.rank()];
        for (int axis = 0; axis < tile.length; axis++) {
            tile[axis] = plan.owned(part.tile().get(axis), axis, steps);
        }
        int groups = groups(tiles(part.box(), tile, plan.tileAlignment()));
        if (plan.schedule().lockstep()) {
            worker.rings().fill(0, worker.rings().bytes(), 0);
        }
        launch(pass.kernel(), part.box(), tile, worker.rings(), moment, steps, probes, groups);
        return groups;
    }

    private int groups(long wanted) {
        return (int) Math.min(wanted, plan.groups());
    }

    private static long tiles(Box part, int[] tile, int alignment) {
        long tiles = 1;
        for (int axis = 0; axis < tile.length; axis++) {
            int first = axis == 0 ? part.start(0) & -alignment : part.start(axis);
            tiles *= (part.end(axis) - first - 1) / tile[axis] + 1;
        }
        return tiles;
    }

    private void launch(
            String name, Box part, int[] tile, Buffer spare, Moment moment, int steps, long[] probes, int groups) {
        Struct numbers = numbers(part, tile, moment, steps);
        for (long bits : probes) {
            numbers.with(bits);
        }
        int size = plan.schedule().groupSize();
        kernel(name, spare).with(numbers).launch((long) groups * size, size);
    }

    /** A kernel with the buffers that all of them take. */
    Kernel kernel(String name, Buffer spare) {
        return worker.kernel(name)
                .with(cells)
                .with(spare)
                .with(worker.partials())
                .with(worker.faults());
    }

    /** The start of every kernel's last argument. */
    Struct numbers(Box part, int[] tile, Moment moment, int steps) {
        Struct numbers = new Struct()
                .with(seed)
                .with(moment.parity())
                .with(moment.timestep())
                .with(moment.timesteps())
                .with(moment.order())
                .with(steps);
        for (int axis = 0; axis < tile.length; axis++) {
            numbers.with(origin(axis))
                    .with(part.start(axis))
                    .with(part.end(axis))
                    .with(tile[axis]);
        }
        return numbers;
    }
}

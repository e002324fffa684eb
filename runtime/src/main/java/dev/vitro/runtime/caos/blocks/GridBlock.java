package dev.vitro.runtime.caos.blocks;

import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.RandomStream;
import dev.vitro.kernels.caos.emit.Variables;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Lockstep;
import dev.vitro.kernels.caos.plan.Overlap;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.ir.Signature;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One part of the grid, in the memory of the device that steps it. */
public final class GridBlock {
    /** The tile of a kernel that visits each cell once is a few rows, which on a CPU are long. */
    private static final int CPU_ROW = 4096;

    private static final int ROWS = 16;

    private final Plan plan;
    private final Workspace workspace;
    private final Box box;
    private final Buffer cells;
    private final KernelArguments arguments;
    private final Optional<AwakeTiles> awakeTiles;
    private Buffer saved;
    private final Overlap.Part whole;
    private final List<List<Overlap.Part>> shares;

    GridBlock(Plan plan, Workspace workspace, Box box) {
        this.plan = plan;
        this.workspace = workspace;
        this.box = box;
        whole = new Overlap.Part(box, plan.schedule().tiling().tile());
        shares = plan.overlap().split(box);
        cells = workspace.queue().allocate(plan.layout().bytes());
        arguments = workspace
                .arguments()
                .set(Variables.GRID, cells)
                .set(Variables.SEED, new RandomStream(plan.dataflow().setup().seed()).key());
        for (int axis = 0; axis < box.rank(); axis++) {
            arguments.set(Variables.axis(axis).origin, origin(axis));
        }
        awakeTiles = plan.quietTiles().map(quiet -> new AwakeTiles(plan, this, arguments));
    }

    public Workspace workspace() {
        return workspace;
    }

    public Box box() {
        return box;
    }

    public Buffer cells() {
        return cells;
    }

    /** Present if the plan has quiet tiles. */
    public Optional<AwakeTiles> awakeTiles() {
        return awakeTiles;
    }

    /** The parts that an overlapped launch covers in one of the shares of {@link Overlap#split}. */
    public List<Overlap.Part> share(int number) {
        return shares.get(number);
    }

    public Overlap.Part whole() {
        return whole;
    }

    /** The position of the first stored cell. */
    int origin(int axis) {
        return plan.layout().origin(axis, box.start(axis));
    }

    /** Runs the inits on the block, and on the boundary cells that lie beside it. */
    public void initialise(String kernel, LaunchState state) {
        Box covered = box;
        for (int axis = 0; axis < box.rank(); axis++) {
            int depth = plan.shape().isCyclic(axis) ? 0 : plan.boundary(axis);
            int start = box.start(axis) == 0 ? -depth : box.start(axis);
            int end = box.end(axis) + (box.end(axis) == plan.shape().extent(axis) ? depth : 0);
            covered = covered.along(axis, start, end - start);
        }
        visit(kernel, covered, workspace.scratch(), state);
    }

    /** Gives both copies of each plane the boundary cells, which no pass writes. */
    public void copyBoundary() {
        Layout layout = plan.layout();
        for (Plane plane : layout.planes()) {
            long now = layout.offset(plane, 0, 0);
            long other = layout.otherOffset(plane, now);
            cells.copy(now, cells, other, other - now);
        }
    }

    /** Saves the cells, halos included, as they are at a parity. */
    public void save(int parity) {
        saved = saved == null ? workspace.queue().allocate(savedBytes()) : saved;
        copySaved(parity, false);
    }

    /** Goes back to the cells that were saved. */
    public void restore(int parity) {
        copySaved(parity, true);
    }

    public long savedBytes() {
        Layout layout = plan.layout();
        return layout.planes().stream()
                .filter(this::isSaved)
                .mapToLong(layout::bytes)
                .sum();
    }

    private void copySaved(int parity, boolean restores) {
        long at = 0;
        for (Plane plane : plan.layout().planes().stream().filter(this::isSaved).toList()) {
            long offset = plan.layout().offset(plane, parity, 0);
            long bytes = plan.layout().bytes(plane);
            if (restores) {
                saved.copy(at, cells, offset, bytes);
            } else {
                cells.copy(offset, saved, at, bytes);
            }
            at += bytes;
        }
    }

    /** The agents' bins follow from the agents. */
    private boolean isSaved(Plane plane) {
        return plane.field() < Field.of(plan.dataflow().setup().program()).size();
    }

    /** Launches a kernel that visits each cell of a part of the block once, and gives the number of its groups. */
    public int visit(String kernel, Box part, Buffer spare, LaunchState state) {
        return visit(kernel, part, spare, state, plan.groups());
    }

    /** The same with no more than so many groups. */
    public int visit(String kernel, Box part, Buffer spare, LaunchState state, int mostGroups) {
        int[] tile = new int[box.rank()];
        Arrays.fill(tile, 1);
        tile[0] = plan.schedule()
                .threading()
                .grain(CPU_ROW, plan.schedule().representation().cellsPerElement());
        tile[1] = ROWS;
        long wanted = (tiles(part, tile, plan.layout().alignment()) - 1)
                        / plan.schedule().groupSize()
                + 1;
        int groups = (int) Math.min(wanted, mostGroups);
        launch(
                kernel,
                part,
                tile,
                spare,
                state,
                1,
                new long[plan.fusedMeasures().size()],
                groups);
        return groups;
    }

    /**
     * Launches behaviours on a part of the block, and gives the number of its partial totals.
     *
     * @param probes for each fused observer, a bit for each of the time steps at whose start it is reduced
     */
    public int advance(String kernel, Overlap.Part part, LaunchState state, int steps, long[] probes) {
        int[] tile = new int[box.rank()];
        for (int axis = 0; axis < tile.length; axis++) {
            tile[axis] = plan.owned(part.tile().get(axis), axis, steps);
        }
        int groups = (int) Math.min(tiles(part.box(), tile, plan.tileAlignment()), plan.groups());
        int launched = plan.schedule() instanceof Lockstep ? workspace.queue().waitingThreads(groups) : groups;
        launch(kernel, part.box(), tile, workspace.scratch(), state, steps, probes, launched);
        // Totals that round are kept by band, whichever thread has swept it.
        return plan.fusesRoundedTotals() ? groups : launched;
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
            String name, Box part, int[] tile, Buffer spare, LaunchState state, int steps, long[] probes, int groups) {
        bind(part, tile, spare, state, steps);
        for (int i = 0; i < probes.length; i++) {
            arguments.set(workspace.kernels().requests().get(i), probes[i]);
        }
        launch(name, workspace.kernels().cells(), groups);
    }

    /** Sets the arguments that every kernel takes, and gives them to be added to. They hold until they are set again. */
    public KernelArguments bind(Box part, int[] tile, Buffer spare, LaunchState state, int steps) {
        for (int number = 0; number < tile.length; number++) {
            Variables.Axis axis = Variables.axis(number);
            arguments
                    .set(axis.start, part.start(number))
                    .set(axis.end, part.end(number))
                    .set(axis.tile, tile[number]);
        }
        return arguments
                .set(Variables.SPARE, spare)
                .set(Variables.PARITY, state.parity())
                .set(Variables.NOW, state.timestep())
                .set(Variables.TIMESTEPS, state.timesteps())
                .set(Variables.ORDER, state.order())
                .set(Variables.STREAM_OFFSET, state.streamOffset())
                .set(Variables.STEPS, steps);
    }

    /** Launches a kernel with those arguments. */
    public void launch(String name, Signature signature, int groups) {
        int size = plan.schedule().groupSize();
        workspace.kernel(name).with(signature, arguments).launch((long) groups * size, size);
    }
}

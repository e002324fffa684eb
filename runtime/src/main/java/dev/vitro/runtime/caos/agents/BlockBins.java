package dev.vitro.runtime.caos.agents;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.emit.AgentKernels;
import dev.vitro.kernels.caos.emit.Census;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Binning;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.runtime.caos.agents.AgentLauncher.Work;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.opencl.Buffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Keeps the {@link Bin}s of one block. */
final class BlockBins {
    /** A bin is wiped whole once there is an agent for this many of its bytes. */
    private static final int WIPED_BYTES = 128;

    private final Plan plan;
    private final GridBlock block;
    private final AgentLauncher launcher;
    private final Binning binning;

    /** The counts that remember the cells at which they were last filled; the others must be wiped whole. */
    private final Map<Bin, Marks> filled = new HashMap<>();

    private final Map<Bin, GrowingBuffer> buffers = new HashMap<>();

    /** A buffer with the indices of so many cells at most. */
    private record Marks(Buffer cells, long most) {}

    BlockBins(Plan plan, GridBlock block, AgentLauncher launcher) {
        this.plan = plan;
        this.block = block;
        this.launcher = launcher;
        binning = plan.binning();
        clearUninitialised();
    }

    /**
     * Zeroes what the init kernel does not: the flag that some cell has held 256 agents, the upper planes of split counts
     * with their halos, and the bins that are arrays among bit planes.
     */
    private void clearUninitialised() {
        Layout layout = plan.layout();
        block.cells().fill(0, Integer.BYTES, 0);
        for (Plane plane : layout.planes()) {
            if (plane != layout.busiestPlaneOf(plane.field())
                            && binning.splitFields().contains(plane.field())
                    || plane.representation() != plan.schedule().representation()) {
                block.cells().fill(layout.offset(plane, 0, 0), layout.bytes(plane), 0);
            }
        }
    }

    /** Brings a bin up to date with the agents and their ghosts, and with lists also the count if it comes from them. */
    void fill(Bin bin, boolean counts, LaunchState state) {
        AgentTable table = launcher.table(bin.kind());
        Work all = launcher.withGhosts(bin.kind());
        Bin count = new Bin(bin.kind(), false);
        boolean wipes = counts && binning.wipesItself(count) && !filled.containsKey(count) && !isSparse(count);
        Optional<Buffer> marks = counts && !wipes ? emptied(count, state) : Optional.empty();
        if (bin.lists() && table.renewLists()) {
            wipe(bin, state);
        }
        // Slices beyond one for each core would only repeat the reading.
        Work sliced = binning.isSliced(bin) ? all.inGroups(plan.device().computeUnits()) : all;
        launcher.launch(
                AgentKernels.BinKernel.FILL.of(bin),
                sliced,
                marks.orElse(launcher.scratch()),
                wipes ? AgentKernels.WIPES : marks.isPresent() ? AgentKernels.REMEMBERS : 0,
                state);
        if (bin.lists() && binning.sorts(bin.kind())) {
            launcher.launch(AgentKernels.BinKernel.SORT.of(bin), all, launcher.scratch(), 1, state);
        }
        if (bin.lists() && binning.isMirrored(bin)) {
            launcher.launch(AgentKernels.BinKernel.MIRROR.of(bin), all, launcher.scratch(), 1, state);
        }
    }

    /** Settles the claims on the block's cells, which overwrites the kind's lists. */
    void settleClaims(AgentPass pass, Symbol.Kind kind, LaunchState state) {
        Bin bin = new Bin(kind, true);
        if (launcher.table(kind).renewLists()) {
            wipe(bin, state);
        }
        launcher.launch(AgentKernels.BinKernel.CLAIM.of(bin), launcher.own(kind), launcher.scratch(), 1, state);
        launcher.launch(pass.awardKernel(), launcher.own(kind), launcher.scratch(), 1, state);
    }

    /** Empties a count, and gives the room in which to remember the cells of the agents to come, if they are few. */
    Optional<Buffer> emptied(Bin bin, LaunchState state) {
        Marks old = filled.remove(bin);
        if (old == null) {
            wipe(bin, state);
        } else {
            Work remembered = new Work(0, 0, Census.REMEMBERED.of(bin.kind()), old.most, Integer.MAX_VALUE);
            launcher.launch(AgentKernels.BinKernel.CLEAR.of(bin), remembered, old.cells, 1, state);
        }
        if (!isSparse(bin)) {
            return Optional.empty();
        }
        long most = launcher.withGhosts(bin.kind()).most();
        Buffer cells = buffers.computeIfAbsent(
                        bin, same -> new GrowingBuffer(block.workspace().queue()))
                .of(most * Integer.BYTES);
        filled.put(bin, new Marks(cells, most));
        return Optional.of(cells);
    }

    /** For when the cells that it remembers may not be those that were filled. */
    void forget() {
        filled.clear();
    }

    private boolean isSparse(Bin bin) {
        AgentTable table = launcher.table(bin.kind());
        return ((long) table.ghosts() + table.estimate()) * WIPED_BYTES < bytes(bin)
                && plan.layout().cellPitch(plan.shape().rank()) <= Integer.MAX_VALUE;
    }

    private void wipe(Bin bin, LaunchState state) {
        launcher.launch(
                AgentKernels.BinKernel.WIPE.of(bin), new Work(0, (bytes(bin) + 15) / 16), launcher.scratch(), 1, state);
    }

    private long bytes(Bin bin) {
        return plan.layout()
                .bytes(plan.layout()
                        .busiestPlaneOf(bin.field(plan.dataflow().setup().program())));
    }
}

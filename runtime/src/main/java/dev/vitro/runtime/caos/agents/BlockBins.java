package dev.vitro.runtime.caos.agents;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.emit.AgentKernels;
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

    /** The indices of the cells at which each count was last filled; the others must be wiped whole. */
    private final Map<Bin, Marks> filled = new HashMap<>();

    /** A buffer of so many cells' indices. */
    record Marks(Buffer cells, int count) {}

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
        Work all = new Work(table.first() - table.ghosts(), table.ghosts() + table.count());
        Bin count = new Bin(bin.kind(), false);
        boolean wipes = counts
                && binning.wipesItself(count)
                && all.count() > 0
                && !filled.containsKey(count)
                && !isSparse(count, all);
        Optional<Marks> marks = counts && !wipes ? emptied(count, all, state) : Optional.empty();
        if (bin.lists() && table.renewLists()) {
            wipe(bin, state);
        }
        // Slices beyond one for each core would only repeat the reading.
        Work sliced = binning.isSliced(bin)
                ? new Work(all.first(), all.count(), plan.device().computeUnits())
                : all;
        launcher.launch(
                AgentKernels.BinKernel.FILL.of(bin),
                sliced,
                marks.map(Marks::cells).orElse(launcher.scratch()),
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
    Optional<Marks> emptied(Bin bin, Work agents, LaunchState state) {
        Optional<Marks> old = Optional.ofNullable(filled.remove(bin));
        old.ifPresentOrElse(
                marks -> launcher.launch(
                        AgentKernels.BinKernel.CLEAR.of(bin), new Work(0, marks.count()), marks.cells(), 1, state),
                () -> wipe(bin, state));
        boolean sparse = isSparse(bin, agents);
        Optional<Buffer> kept =
                old.map(Marks::cells).filter(cells -> sparse && cells.bytes() >= agents.count() * Integer.BYTES);
        if (kept.isEmpty()) {
            old.ifPresent(marks -> marks.cells().close());
        }
        if (sparse) {
            filled.put(
                    bin,
                    new Marks(
                            kept.orElseGet(
                                    () -> block.workspace().queue().allocate(2 * agents.count() * Integer.BYTES)),
                            (int) agents.count()));
        }
        return Optional.ofNullable(filled.get(bin));
    }

    private boolean isSparse(Bin bin, Work agents) {
        return agents.count() * WIPED_BYTES < bytes(bin)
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

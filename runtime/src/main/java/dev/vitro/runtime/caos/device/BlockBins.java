package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.emit.AgentKernels;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Binning;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.caos.device.AgentLauncher.Work;
import dev.vitro.runtime.opencl.Buffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Keeps the {@link Bin}s of one block. */
final class BlockBins {
    /** A bin is wiped whole once there is an agent for this many of its bytes. */
    private static final int WIPED_BYTES = 128;

    private final Plan plan;
    private final Block block;
    private final AgentLauncher launcher;
    private final Binning binning;

    /** The indices of the cells at which each count was last filled; the others must be wiped whole. */
    private final Map<Bin, Marks> filled = new HashMap<>();

    private final Map<Bin, Long> binBytes = new HashMap<>();

    record Marks(Buffer cells, int count) {}

    BlockBins(Plan plan, Block block, AgentLauncher launcher) {
        this.plan = plan;
        this.block = block;
        this.launcher = launcher;
        binning = plan.binning();
        uncrowd();
    }

    /** Clears the flag that says that a cell was crowded, and the planes, halos too, that only count from then on. */
    private void uncrowd() {
        Layout layout = plan.layout();
        block.cells().fill(0, Integer.BYTES, 0);
        for (int field : binning.splitFields()) {
            block.cells()
                    .fill(
                            layout.offset(layout.planesOf(field).get(0), 0, 0),
                            layout.pitch(plan.shape().rank()) * Integer.BYTES,
                            0);
        }
    }

    /** Brings a bin up to date with the agents and their ghosts, and with lists also the count if it comes from them. */
    void fill(Bin bin, boolean counts, Moment moment) {
        AgentTable table = launcher.table(bin.kind());
        Work all = new Work(table.first() - table.ghosts(), table.ghosts() + table.count());
        Bin count = new Bin(bin.kind(), false);
        boolean wipes = counts
                && binning.wipesItself(count)
                && all.count() > 0
                && !filled.containsKey(count)
                && !isSparse(count, all);
        Optional<Marks> marks = counts && !wipes ? emptied(count, all, moment) : Optional.empty();
        if (bin.lists() && table.renewLists()) {
            wipe(bin, moment);
        }
        // Slices beyond one for each core would only repeat the reading.
        Work sliced = binning.isSliced(bin)
                ? new Work(all.first(), all.count(), plan.device().computeUnits())
                : all;
        launcher.launch(
                AgentKernels.fill(bin),
                sliced,
                marks.map(Marks::cells).orElse(launcher.scratch()),
                wipes ? AgentKernels.WIPES : marks.isPresent() ? AgentKernels.REMEMBERS : 0,
                moment);
        if (bin.lists() && binning.sorts(bin.kind())) {
            launcher.launch(AgentKernels.sort(bin), all, launcher.scratch(), 1, moment);
        }
        if (bin.lists() && binning.isMirrored(bin)) {
            launcher.launch(AgentKernels.mirror(bin), all, launcher.scratch(), 1, moment);
        }
    }

    /** Settles the claims on the block's cells, which spoils the kind's lists. */
    void award(AgentPass pass, Symbol.Kind kind, Moment moment) {
        Bin bin = new Bin(kind, true);
        if (launcher.table(kind).renewLists()) {
            wipe(bin, moment);
        }
        launcher.launch(AgentKernels.claim(bin), launcher.own(kind), launcher.scratch(), 1, moment);
        launcher.launch(pass.awardKernel(), launcher.own(kind), launcher.scratch(), 1, moment);
    }

    /** Empties a count, and gives the room in which to remember the cells of the agents to come, if they are few. */
    Optional<Marks> emptied(Bin bin, Work agents, Moment moment) {
        Optional<Marks> old = Optional.ofNullable(filled.remove(bin));
        old.ifPresentOrElse(
                marks -> launcher.launch(AgentKernels.clear(bin), new Work(0, marks.count()), marks.cells(), 1, moment),
                () -> wipe(bin, moment));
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
                            kept.orElseGet(() -> block.worker().queue().allocate(2 * agents.count() * Integer.BYTES)),
                            (int) agents.count()));
        }
        return Optional.ofNullable(filled.get(bin));
    }

    private boolean isSparse(Bin bin, Work agents) {
        return agents.count() * WIPED_BYTES < bytes(bin)
                && plan.layout().pitch(plan.shape().rank()) <= Integer.MAX_VALUE;
    }

    private void wipe(Bin bin, Moment moment) {
        launcher.launch(AgentKernels.wipe(bin), new Work(0, (bytes(bin) + 15) / 16), launcher.scratch(), 1, moment);
    }

    private long bytes(Bin bin) {
        return binBytes.computeIfAbsent(
                bin,
                same -> plan.layout().pitch(plan.shape().rank())
                        * plan.layout()
                                .busiestPlaneOf(
                                        bin.field(plan.dataflow().setup().program()))
                                .element()
                                .bytes());
    }
}

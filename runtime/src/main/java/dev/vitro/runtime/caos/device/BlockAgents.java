package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.AgentKernels;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Conduct;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.runtime.caos.AgentRecords;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.Primitives;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The agents in one block, and the launches of the kernels that meet them. */
final class BlockAgents {
    /** Fewer than this are not worth another core's while. */
    private static final int LEAST_CPU_SHARE = 4096;

    /** Keeps a work item's sums within 32 bits, and the tallies few. */
    private static final int MOST_SHARE = 1 << 22;

    private static final int MOST_ITEMS = 1 << 24;

    /** A bin is wiped whole once there is an agent for this many of its bytes. */
    private static final int WIPED_BYTES = 128;

    /** Consecutive rows, or the block's cells. */
    private record Work(int first, long count) {}

    private final Plan plan;
    private final Block block;
    private final List<AgentTable> tables = new ArrayList<>();
    private final Primitives primitives;

    /** The indices of the cells at which each bin was last filled, unless it must be wiped whole. */
    private final Map<Bin, Optional<Marks>> filled = new HashMap<>();

    private record Marks(Buffer cells, int count) {}

    private Buffer scratch;

    BlockAgents(Plan plan, Block block) {
        this.plan = plan;
        this.block = block;
        Worker worker = block.worker();
        for (Symbol.Kind kind : plan.dataflow().setup().program().kinds()) {
            tables.add(new AgentTable(AgentLayout.of(kind, plan.dataflow()), worker));
        }
        int group = plan.schedule().groupSize();
        primitives = new Primitives(worker.queue(), worker.binary(), plan.groups() * group, group, group);
        scratch = worker.queue().allocate(0);
        AgentKernels.bins(plan).forEach(bin -> filled.put(bin, Optional.empty()));
    }

    Box box() {
        return block.box();
    }

    AgentTable table(Symbol.Kind kind) {
        return tables.get(kind.number());
    }

    /**
     * Runs a section.
     *
     * @param identity that of the first child, if the grid is one block
     * @return the number of children of each kind that it may bear
     */
    int[] run(AgentPass pass, long identity, Moment moment) {
        Optional<Symbol.Kind> actor = pass.section().conduct().map(Conduct::kind);
        Work work = actor.map(this::own).orElse(new Work(0, block.box().cells()));
        int[] children = new int[pass.born().size()];
        if (work.count == 0) {
            return children;
        }
        long[] totals = tally(pass, work, moment);
        Set<Symbol.Kind> changed = new HashSet<>(pass.born());
        actor.ifPresent(changed::add);
        for (Symbol.Kind kind : changed) {
            boolean acts = actor.equals(Optional.of(kind));
            int born = pass.born().indexOf(kind);
            table(kind)
                    .expect(
                            acts && pass.rewrites(),
                            acts && pass.kills()
                                    ? totals[children.length]
                                    : table(kind).count(),
                            born < 0 ? 0 : totals[born],
                            identity
                                    + Arrays.stream(totals, 0, Math.max(0, born))
                                            .sum());
        }
        launch(pass.kernel(), work, scratch, 1, moment);
        Arrays.setAll(children, i -> (int) totals[i]);
        changed.forEach(kind -> table(kind)
                .commit(pass.born().contains(kind) ? children[pass.born().indexOf(kind)] : 0));
        return children;
    }

    /** Leaves the prefix sums of the work items' tallies in the scratch buffer, and gives the totals. */
    private long[] tally(AgentPass pass, Work work, Moment moment) {
        long[] totals = new long[pass.tallies()];
        if (totals.length == 0) {
            return totals;
        }
        int items = items(work);
        int length = totals.length * items;
        reserveScratch((length + 1L) * Integer.BYTES);
        launch(pass.tallyKernel(), work, scratch, 1, moment);
        if (work.count * (pass.mostBirths() + 1) > Integer.MAX_VALUE) {
            int[] tallies = readScratch(0, length);
            Arrays.setAll(
                    totals,
                    i -> Arrays.stream(tallies, i * items, (i + 1) * items)
                            .asLongStream()
                            .sum());
            primitives.scan(scratch, length + 1);
            return totals;
        }
        primitives.scan(scratch, length + 1);
        long before = 0;
        for (int i = 0; i < totals.length; i++) {
            totals[i] = readScratch((i + 1) * items, 1)[0] - before;
            before += totals[i];
        }
        return totals;
    }

    /** Brings a bin up to date with the agents and their ghosts. */
    void fill(Bin bin, Moment moment) {
        AgentTable table = table(bin.kind());
        Work all = new Work(table.first() - table.ghosts(), table.ghosts() + table.count());
        refill(bin, AgentKernels.fill(bin), all, moment);
        if (bin.lists()) {
            launch(AgentKernels.sort(bin), all, scratch, 1, moment);
            if (AgentKernels.isMirrored(plan, bin)) {
                launch(AgentKernels.mirror(bin), all, scratch, 1, moment);
            }
        }
    }

    /** Settles the claims on the block's cells, which spoils the kind's lists. */
    void award(AgentPass pass, Symbol.Kind kind, Moment moment) {
        Bin bin = new Bin(kind, true);
        refill(bin, AgentKernels.claim(bin), own(kind), moment);
        launch(pass.awardKernel(), own(kind), scratch, 1, moment);
    }

    private void refill(Bin bin, String kernel, Work work, Moment moment) {
        Layout layout = plan.layout();
        Plane plane =
                layout.planesOf(bin.field(plan.dataflow().setup().program())).get(0);
        long elements = layout.pitch(plan.shape().rank());
        long bytes = Layout.roundUp(elements * plane.element().bytes(), Integer.BYTES);
        Optional<Marks> old = filled.get(bin);
        if (old.isPresent()) {
            launch(AgentKernels.clear(bin), new Work(0, old.get().count), old.get().cells, 1, moment);
        } else {
            block.cells().fill(layout.offset(plane, 0, 0), bytes, 0);
        }
        boolean sparse = work.count * WIPED_BYTES < bytes && elements <= Integer.MAX_VALUE;
        Optional<Buffer> cells =
                old.map(Marks::cells).filter(buffer -> sparse && buffer.bytes() >= work.count * Integer.BYTES);
        if (cells.isEmpty()) {
            old.ifPresent(marks -> marks.cells.close());
            cells = sparse ? Optional.of(primitives.ints(2 * work.count)) : cells;
        }
        if (bin.lists()) {
            table(bin.kind()).reserveLinks();
        }
        launch(kernel, work, cells.orElse(scratch), sparse ? 1 : 0, moment);
        filled.put(bin, cells.map(buffer -> new Marks(buffer, (int) work.count)));
    }

    /** Launches an observer's reductions, and gives the number of its groups. */
    int measure(String kernel, Symbol.Kind kind, Moment moment) {
        return launch(kernel, own(kind), scratch, 1, moment);
    }

    /** Appends the record that a kernel makes of each agent. */
    void list(String kernel, Symbol.Kind kind, AgentRecords into, Moment moment) {
        AgentTable table = table(kind);
        int batch = AgentTable.batch(into.recordBytes());
        ByteBuffer bytes = Buffer.onHost(Math.min(batch, table.count()) * into.recordBytes());
        for (int done = 0; done < table.count(); done += batch) {
            int size = Math.min(batch, table.count() - done);
            Buffer staged = block.worker().staging(bytes.capacity());
            launch(kernel, new Work(table.first() + done, size), staged, 1, moment);
            staged.read(0, bytes.limit(size * into.recordBytes()));
            into.addAll(bytes);
        }
    }

    /** The rows, ascending, of the agents outside a box. */
    int[] outside(Symbol.Kind kind, Box box, Moment moment) {
        Work work = own(kind);
        if (work.count == 0) {
            return new int[0];
        }
        reserveScratch((work.count + 1) * Integer.BYTES);
        scratch.fill(0, Integer.BYTES, 0);
        launch(AgentKernels.outside(kind), box, work, scratch, 1, moment);
        int[] rows = readScratch(1, readScratch(0, 1)[0]);
        Arrays.sort(rows);
        return rows;
    }

    private Work own(Symbol.Kind kind) {
        return new Work(table(kind).first(), table(kind).count());
    }

    private void reserveScratch(long bytes) {
        if (scratch.bytes() < bytes) {
            scratch.close();
            scratch = block.worker().queue().allocate(bytes + bytes / 4);
        }
    }

    private int[] readScratch(int from, int count) {
        ByteBuffer bytes = Buffer.onHost(count * Integer.BYTES);
        scratch.read((long) from * Integer.BYTES, bytes);
        int[] values = new int[count];
        bytes.asIntBuffer().get(values);
        return values;
    }

    private int share(Work work) {
        boolean isGpu = plan.schedule().isGpu();
        return (int) Math.min(
                MOST_SHARE,
                Math.max(isGpu ? 1 : LEAST_CPU_SHARE, (work.count - 1) / (isGpu ? MOST_ITEMS : plan.groups()) + 1));
    }

    private int items(Work work) {
        return (int) ((work.count + share(work) - 1) / share(work));
    }

    private int launch(String kernel, Work work, Buffer buffer, int steps, Moment moment) {
        return launch(kernel, block.box(), work, buffer, steps, moment);
    }

    private int launch(String name, Box box, Work work, Buffer buffer, int steps, Moment moment) {
        int size = plan.schedule().groupSize();
        int groups = Math.min(plan.groups(), (items(work) + size - 1) / size);
        Kernel kernel =
                block.prepared(name, box, new int[box.rank()], block.worker().rings(), moment, steps, new long[0]);
        kernel.with(work.first).with(work.count).with(share(work)).with(buffer);
        tables.forEach(table -> table.passTo(kernel));
        kernel.launch((long) groups * size, size);
        return groups;
    }
}

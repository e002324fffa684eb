package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.AgentKernels;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Conduct;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Binning;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.caos.AgentRecords;
import dev.vitro.runtime.caos.picture.AgentMarks;
import dev.vitro.runtime.caos.picture.Region;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.Primitives;
import dev.vitro.runtime.opencl.Struct;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The agents in one block, and the launches of the kernels that meet them. */
final class BlockAgents {
    /** Fewer than this are not worth another core's while. */
    private static final int LEAST_CPU_SHARE = 4096;

    /** Keeps a work item's sums within 32 bits, and the tallies few. */
    private static final int MOST_SHARE = 1 << 22;

    private static final int MOST_ITEMS = 1 << 24;

    /** A bin is wiped whole once there is an agent for this many of its bytes. */
    private static final int WIPED_BYTES = 128;

    /** A CPU sorts fewer keys than this faster on one core, in fewer launches. */
    private static final int SERIAL_SORT = 1 << 16;

    /** Consecutive rows, or the block's cells. */
    private record Work(int first, long count, int mostGroups) {
        Work(int first, long count) {
            this(first, count, Integer.MAX_VALUE);
        }
    }

    private final Plan plan;
    private final Block block;
    private final List<AgentTable> tables = new ArrayList<>();
    private final Primitives primitives;
    private final Binning binning;

    /** By its kernel, whether a section numbers its own children. */
    private final Map<String, Boolean> numbering = new HashMap<>();

    /** The indices of the cells at which each count was last filled; the others must be wiped whole. */
    private final Map<Bin, Marks> filled = new HashMap<>();

    private final Map<Bin, Long> binBytes = new HashMap<>();

    private record Marks(Buffer cells, int count) {}

    private Buffer scratch;
    private ByteBuffer drawn = Buffer.onHost(0);

    BlockAgents(Plan plan, Block block) {
        this.plan = plan;
        this.block = block;
        Worker worker = block.worker();
        for (Symbol.Kind kind : plan.dataflow().setup().program().kinds()) {
            tables.add(new AgentTable(AgentLayout.of(kind, plan.dataflow()), worker));
        }
        int group = plan.schedule().groupSize();
        primitives = new Primitives(worker.queue(), worker.binary(), plan.groups() * group, group, group);
        binning = plan.binning();
        uncrowd();
        scratch = worker.queue().allocate(0);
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
     * @param marked the bin that it fills on its way
     * @return the number of children of each kind that it may bear
     */
    int[] run(AgentPass pass, Optional<Bin> marked, long identity, Moment moment) {
        Optional<Symbol.Kind> actor = pass.section().conduct().map(Conduct::kind);
        Work work = actor.map(this::own).orElse(new Work(0, block.box().cells()));
        int[] children = new int[pass.born().size()];
        Optional<Marks> marks = marked.flatMap(bin -> emptied(bin, work, moment));
        pass.born().forEach(kind -> table(kind).noteChildren(new int[0]));
        if (work.count == 0) {
            return children;
        }
        if (pass.isStaged()) {
            return stage(pass, table(actor.orElseThrow()), work, identity, moment);
        }
        long[] totals = tally(pass, pass.tallyKernel(), work, moment, () -> {});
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
        launch(
                pass.kernel(),
                work,
                marks.map(Marks::cells).orElse(scratch),
                marks.isPresent() ? AgentKernels.REMEMBERS : 0,
                moment);
        Arrays.setAll(children, i -> (int) totals[i]);
        changed.forEach(kind -> table(kind)
                .commit(pass.born().contains(kind) ? children[pass.born().indexOf(kind)] : 0));
        if (plan.partition().count() > 1) {
            for (int i = 0; i < children.length; i++) {
                AgentTable table = table(pass.born().get(i));
                int end = table.first() + table.count();
                table.noteChildren(IntStream.range(end - children[i], end).toArray());
            }
        } else if (!numbering.computeIfAbsent(pass.kernel(), any -> AgentKernels.numbersChildren(plan, pass))) {
            long next = identity;
            for (int i = 0; i < children.length; next += children[i++]) {
                AgentTable table = table(pass.born().get(i));
                Buffer rows = roomToNumber(children[i]);
                primitives.countFrom(table.first() + table.count() - children[i], children[i], rows);
                number(table, rows, children[i], next);
            }
        }
        return children;
    }

    private int[] stage(AgentPass pass, AgentTable table, Work work, long identity, Moment moment) {
        table.stage(work.count * pass.tallies());
        // The agents nearly always fit where they came from, so the device need not wait for the host to see that.
        Buffer hoped = roomToNumber(0);
        long[] totals = tally(pass, pass.kernel(), work, moment, () -> gather(pass, work, hoped, moment));
        int[] children = Arrays.stream(totals, 0, pass.born().size())
                .mapToInt(Math::toIntExact)
                .toArray();
        int born = Arrays.stream(children).sum();
        boolean grew = table.gather((int) totals[children.length]);
        Buffer rows = roomToNumber(born);
        if (grew || rows != hoped) {
            gather(pass, work, rows, moment);
        }
        table.endStaging();
        if (plan.partition().count() == 1) {
            number(table, rows, born, identity);
        } else {
            table.noteChildren(readInts(rows, 0, born));
        }
        return children;
    }

    private void gather(AgentPass pass, Work work, Buffer rows, Moment moment) {
        int room = (int) Math.min(rows.bytes() / Integer.BYTES, Integer.MAX_VALUE);
        launch(pass.gatherKernel(), block.box(), work, scratch, rows, room, moment);
    }

    /** A buffer that starts with the children's rows. */
    private Buffer roomToNumber(int children) {
        long ints = Math.max(AgentTable.intsToNumberAlone(SERIAL_SORT), 2L * Integer.highestOneBit(children));
        return block.worker().staging(Integer.BYTES * ints);
    }

    private boolean isFew(int children) {
        return children < SERIAL_SORT && !plan.schedule().isGpu();
    }

    private void number(AgentTable table, Buffer rows, int children, long identity) {
        if (children > 0 && isFew(children)) {
            table.numberAlone(rows, children, identity);
        } else if (children > 0) {
            table.number(rows, children, identity, primitives);
        }
    }

    /**
     * Leaves the work items' tallies in the scratch buffer, on a GPU as prefix sums, and gives the totals.
     *
     * @param meanwhile queues what needs the tallies, before the host waits for them
     */
    private long[] tally(AgentPass pass, String kernel, Work work, Moment moment, Runnable meanwhile) {
        long[] totals = new long[pass.tallies()];
        if (totals.length == 0) {
            return totals;
        }
        int items = items(work);
        int length = totals.length * items;
        reserveScratch((length + 1L + (pass.isStaged() && totals.length > 1 ? work.count : 0)) * Integer.BYTES);
        launch(kernel, work, scratch, 1, moment);
        if (!plan.schedule().isGpu()) {
            meanwhile.run();
            return totals(totals.length, items);
        }
        Optional<long[]> tooManyToScan = work.count * (pass.mostBirths() + 1) > Integer.MAX_VALUE
                ? Optional.of(totals(totals.length, items))
                : Optional.empty();
        primitives.scan(scratch, length + 1);
        meanwhile.run();
        long before = 0;
        for (int i = 0; i < totals.length; i++) {
            totals[i] = readScratch((i + 1) * items, 1)[0] - before;
            before += totals[i];
        }
        return tooManyToScan.orElse(totals);
    }

    private long[] totals(int tallies, int items) {
        int[] each = readScratch(0, tallies * items);
        long[] totals = new long[tallies];
        for (int i = 0; i < each.length; i++) {
            totals[i / items] += each[i];
        }
        return totals;
    }

    /** Brings a bin up to date with the agents and their ghosts, and with lists also the count if it comes from them. */
    void fill(Bin bin, boolean counts, Moment moment) {
        AgentTable table = table(bin.kind());
        Work all = new Work(table.first() - table.ghosts(), table.ghosts() + table.count());
        Bin count = new Bin(bin.kind(), false);
        boolean wipes = counts
                && binning.wipesItself(count)
                && all.count > 0
                && !filled.containsKey(count)
                && !isSparse(count, all);
        Optional<Marks> marks = counts && !wipes ? emptied(count, all, moment) : Optional.empty();
        if (bin.lists() && table.renewLists()) {
            wipe(bin, moment);
        }
        // Slices beyond one for each core would only repeat the reading.
        Work sliced = binning.isSliced(bin)
                ? new Work(all.first, all.count, plan.device().computeUnits())
                : all;
        launch(
                AgentKernels.fill(bin),
                sliced,
                marks.map(Marks::cells).orElse(scratch),
                wipes ? AgentKernels.WIPES : marks.isPresent() ? AgentKernels.REMEMBERS : 0,
                moment);
        if (bin.lists() && binning.sorts(bin.kind())) {
            launch(AgentKernels.sort(bin), all, scratch, 1, moment);
        }
        if (bin.lists() && binning.isMirrored(bin)) {
            launch(AgentKernels.mirror(bin), all, scratch, 1, moment);
        }
    }

    /** Settles the claims on the block's cells, which spoils the kind's lists. */
    void award(AgentPass pass, Symbol.Kind kind, Moment moment) {
        Bin bin = new Bin(kind, true);
        if (table(kind).renewLists()) {
            wipe(bin, moment);
        }
        launch(AgentKernels.claim(bin), own(kind), scratch, 1, moment);
        launch(pass.awardKernel(), own(kind), scratch, 1, moment);
    }

    /** Empties a count, and gives the room in which to remember the cells of the agents to come, if they are few. */
    private Optional<Marks> emptied(Bin bin, Work agents, Moment moment) {
        Optional<Marks> old = Optional.ofNullable(filled.remove(bin));
        old.ifPresentOrElse(
                marks -> launch(AgentKernels.clear(bin), new Work(0, marks.count), marks.cells, 1, moment),
                () -> wipe(bin, moment));
        boolean sparse = isSparse(bin, agents);
        Optional<Buffer> kept =
                old.map(Marks::cells).filter(cells -> sparse && cells.bytes() >= agents.count * Integer.BYTES);
        if (kept.isEmpty()) {
            old.ifPresent(marks -> marks.cells.close());
        }
        if (sparse) {
            filled.put(bin, new Marks(kept.orElseGet(() -> primitives.ints(2 * agents.count)), (int) agents.count));
        }
        return Optional.ofNullable(filled.get(bin));
    }

    private boolean isSparse(Bin bin, Work agents) {
        long bytes = bytes(bin);
        return agents.count * WIPED_BYTES < bytes
                && plan.layout().pitch(plan.shape().rank()) <= Integer.MAX_VALUE;
    }

    private void wipe(Bin bin, Moment moment) {
        launch(AgentKernels.wipe(bin), new Work(0, (bytes(bin) + 15) / 16), scratch, 1, moment);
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

    /** Marks the pixels that have an agent of a kind under them. Only the pixels leave the device. */
    void mark(Symbol.Kind kind, Region region, byte[] marks, Moment moment) {
        if (table(kind).count() == 0 || region.box().meet(box()).isEmpty()) {
            return;
        }
        long bytes = Layout.roundUp(marks.length, Integer.BYTES);
        Buffer pixels = block.worker().staging(bytes);
        pixels.fill(0, bytes, 0);
        launch(AgentKernels.draw(kind), region.box(), own(kind), pixels, pixels, region.shift(), moment);
        drawn = drawn.capacity() < marks.length
                ? Buffer.onHost(marks.length)
                : drawn.clear().limit(marks.length);
        pixels.read(0, drawn);
        for (int pixel = 0; pixel < marks.length; pixel++) {
            marks[pixel] = drawn.get(pixel) != 0 ? AgentMarks.mark(kind.number()) : marks[pixel];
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
        launch(AgentKernels.outside(kind), box, work, scratch, scratch, 1, moment);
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
        return readInts(scratch, from, count);
    }

    private static int[] readInts(Buffer buffer, int from, int count) {
        ByteBuffer bytes = ByteBuffer.allocate(count * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        buffer.read((long) from * Integer.BYTES, bytes);
        int[] values = new int[count];
        bytes.asIntBuffer().get(values);
        return values;
    }

    private int share(Work work) {
        boolean isGpu = plan.schedule().isGpu();
        long even = (work.count - 1) / (isGpu ? MOST_ITEMS : plan.groups()) + 1;
        // A CPU's work item stores whole vectors of agents.
        return (int) Math.min(MOST_SHARE, isGpu ? even : Math.max(LEAST_CPU_SHARE, Layout.roundUp(even, Layout.LANES)));
    }

    private int items(Work work) {
        return (int) ((work.count + share(work) - 1) / share(work));
    }

    private int launch(String kernel, Work work, Buffer buffer, int steps, Moment moment) {
        return launch(kernel, block.box(), work, buffer, buffer, steps, moment);
    }

    private int launch(String name, Box box, Work work, Buffer buffer, Buffer spare, int steps, Moment moment) {
        int size = plan.schedule().groupSize();
        int groups = Math.min(Math.min(plan.groups(), work.mostGroups), (items(work) + size - 1) / size);
        Kernel kernel = block.kernel(name, spare).with(buffer);
        Struct numbers = block.numbers(box, new int[box.rank()], moment, steps)
                .with(work.first)
                .with(work.count)
                .with(share(work));
        for (AgentTable table : tables) {
            table.passTo(kernel, numbers);
        }
        kernel.with(numbers).launch((long) groups * size, size);
        return groups;
    }
}

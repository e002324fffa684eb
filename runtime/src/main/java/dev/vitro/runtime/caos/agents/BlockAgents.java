package dev.vitro.runtime.caos.agents;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.AgentKernels;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Step;
import dev.vitro.kernels.caos.plan.Threading;
import dev.vitro.runtime.caos.agents.AgentLauncher.Work;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.caos.blocks.Workspace;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.picture.AgentMarks;
import dev.vitro.runtime.caos.picture.Region;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.HostMemory;
import dev.vitro.runtime.opencl.Primitives;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The agents in one block, with the sections and observers that meet them. */
final class BlockAgents {
    /** A CPU sorts fewer keys than this faster on one core, in fewer launches. */
    private static final int SERIAL_SORT = 1 << 16;

    private final Plan plan;
    private final GridBlock block;
    private final Threading threading;
    private final Primitives primitives;
    private final AgentLauncher launcher;
    private final BlockBins bins;

    private final HostMemory forPixels = new HostMemory();

    BlockAgents(Plan plan, GridBlock block) {
        this.plan = plan;
        this.block = block;
        Workspace workspace = block.workspace();
        threading = plan.schedule().threading();
        int group = plan.schedule().groupSize();
        primitives = new Primitives(workspace.queue(), workspace.binary(), plan.groups() * group, group, group);
        launcher = new AgentLauncher(plan, block);
        bins = new BlockBins(plan, block, launcher);
    }

    Box box() {
        return block.box();
    }

    AgentTable table(Symbol.Kind kind) {
        return launcher.table(kind);
    }

    BlockBins bins() {
        return bins;
    }

    /**
     * Runs a section.
     *
     * @param identity that of the first child, if the grid is one block
     * @return the number of children of each kind that it may bear
     */
    int[] run(Step.RunAgents step, long identity, LaunchState state) {
        AgentPass pass = step.pass();
        Optional<Symbol.Kind> actor = pass.actor();
        Work work = actor.map(launcher::own).orElse(new Work(0, block.box().cells()));
        int[] children = new int[pass.born().size()];
        Optional<BlockBins.Marks> marks = step.filled().flatMap(bin -> bins.emptied(bin, work, state));
        pass.born().forEach(kind -> table(kind).noteChildren(new int[0]));
        if (work.count() == 0) {
            return children;
        }
        if (pass.isStaged()) {
            return stage(pass, table(actor.orElseThrow()), work, identity, state);
        }
        long[] totals = tally(pass, pass.tallyKernel(), work, state, () -> {});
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
        launcher.launch(
                pass.kernel(),
                work,
                marks.map(BlockBins.Marks::cells).orElse(launcher.scratch()),
                marks.isPresent() ? AgentKernels.REMEMBERS : 0,
                state);
        Arrays.setAll(children, i -> (int) totals[i]);
        changed.forEach(kind -> table(kind)
                .commit(pass.born().contains(kind) ? children[pass.born().indexOf(kind)] : 0));
        if (plan.partition().count() > 1) {
            for (int i = 0; i < children.length; i++) {
                AgentTable table = table(pass.born().get(i));
                int end = table.first() + table.count();
                table.noteChildren(IntStream.range(end - children[i], end).toArray());
            }
        } else if (!step.numbersChildren()) {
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

    private int[] stage(AgentPass pass, AgentTable table, Work work, long identity, LaunchState state) {
        table.stage(work.count() * pass.tallies());
        // The agents nearly always fit where they came from, so the device need not wait for the host to see that.
        Buffer guessed = roomToNumber(0);
        long[] totals = tally(pass, pass.kernel(), work, state, () -> gather(pass, work, guessed, state));
        int[] children = Arrays.stream(totals, 0, pass.born().size())
                .mapToInt(Math::toIntExact)
                .toArray();
        int born = Arrays.stream(children).sum();
        boolean grew = table.gather((int) totals[children.length]);
        Buffer rows = roomToNumber(born);
        if (grew || rows != guessed) {
            gather(pass, work, rows, state);
        }
        table.endStaging();
        if (plan.partition().count() == 1) {
            number(table, rows, born, identity);
        } else {
            table.noteChildren(AgentLauncher.readInts(rows, 0, born));
        }
        return children;
    }

    private void gather(AgentPass pass, Work work, Buffer rows, LaunchState state) {
        int room = (int) Math.min(rows.bytes() / Integer.BYTES, Integer.MAX_VALUE);
        launcher.launch(pass.gatherKernel(), block.box(), work, launcher.scratch(), rows, room, state);
    }

    /** A buffer that starts with the children's rows. */
    private Buffer roomToNumber(int children) {
        long ints = Math.max(AgentTable.intsToNumberAlone(SERIAL_SORT), 2L * Integer.highestOneBit(children));
        return block.workspace().staging(Integer.BYTES * ints);
    }

    private void number(AgentTable table, Buffer rows, int children, long identity) {
        if (children > 0 && children < threading.grain(SERIAL_SORT, 0)) {
            table.numberAlone(rows, children, identity);
        } else if (children > 0) {
            table.number(rows, children, identity, primitives);
        }
    }

    /**
     * Leaves the work items' tallies in the scratch buffer, as prefix sums if the threading scans them, and gives the totals.
     *
     * @param meanwhile queues what needs the tallies, before the host waits for them
     */
    private long[] tally(AgentPass pass, String kernel, Work work, LaunchState state, Runnable meanwhile) {
        long[] totals = new long[pass.tallies()];
        if (totals.length == 0) {
            return totals;
        }
        int items = launcher.items(work);
        int length = totals.length * items;
        launcher.reserveScratch(
                (length + 1L + (pass.isStaged() && totals.length > 1 ? work.count() : 0)) * Integer.BYTES);
        launcher.launch(kernel, work, launcher.scratch(), 1, state);
        if (!threading.scansTallies()) {
            meanwhile.run();
            return totals(totals.length, items);
        }
        Optional<long[]> tooManyToScan = work.count() * (pass.mostBirths() + 1) > Integer.MAX_VALUE
                ? Optional.of(totals(totals.length, items))
                : Optional.empty();
        primitives.scan(launcher.scratch(), length + 1);
        meanwhile.run();
        long before = 0;
        for (int i = 0; i < totals.length; i++) {
            totals[i] = launcher.readScratch((i + 1) * items, 1)[0] - before;
            before += totals[i];
        }
        return tooManyToScan.orElse(totals);
    }

    private long[] totals(int tallies, int items) {
        int[] each = launcher.readScratch(0, tallies * items);
        long[] totals = new long[tallies];
        for (int i = 0; i < each.length; i++) {
            totals[i / items] += each[i];
        }
        return totals;
    }

    /** Launches an observer's reductions, and gives the number of its groups. */
    int measure(String kernel, Symbol.Kind kind, LaunchState state) {
        // There is room for this many partial totals.
        Work work = new Work(table(kind).first(), table(kind).count(), plan.groups());
        return launcher.launch(kernel, work, launcher.scratch(), 1, state);
    }

    /** Appends the record that a kernel makes of each agent. */
    void list(String kernel, Symbol.Kind kind, AgentRecords into, LaunchState state) {
        AgentTable table = table(kind);
        int batch = AgentTable.batch(into.recordBytes());
        ByteBuffer bytes = Buffer.onHost(Math.min(batch, table.count()) * into.recordBytes());
        for (int done = 0; done < table.count(); done += batch) {
            int size = Math.min(batch, table.count() - done);
            Buffer staged = block.workspace().staging(bytes.capacity());
            launcher.launch(kernel, new Work(table.first() + done, size), staged, 1, state);
            staged.read(0, bytes.limit(size * into.recordBytes()));
            into.addAll(bytes);
        }
    }

    /** Marks the pixels that have an agent of a kind under them. Only the pixels leave the device. */
    void mark(Symbol.Kind kind, Region region, byte[] marks, LaunchState state) {
        if (table(kind).count() == 0 || region.box().meet(box()).isEmpty()) {
            return;
        }
        long bytes = Layout.roundUp(marks.length, Integer.BYTES);
        Buffer pixels = block.workspace().staging(bytes);
        pixels.fill(0, bytes, 0);
        launcher.launch(
                AgentKernels.draw(kind), region.box(), launcher.own(kind), pixels, pixels, region.shift(), state);
        ByteBuffer drawn = forPixels.of(marks.length);
        pixels.read(0, drawn);
        for (int pixel = 0; pixel < marks.length; pixel++) {
            marks[pixel] = drawn.get(pixel) != 0 ? AgentMarks.mark(kind.number()) : marks[pixel];
        }
    }

    /** The rows, ascending, of the agents outside a box. */
    int[] outside(Symbol.Kind kind, Box box, LaunchState state) {
        Work work = launcher.own(kind);
        if (work.count() == 0) {
            return new int[0];
        }
        launcher.reserveScratch((work.count() + 1) * Integer.BYTES);
        launcher.scratch().fill(0, Integer.BYTES, 0);
        launcher.launch(AgentKernels.outside(kind), box, work, launcher.scratch(), launcher.scratch(), 1, state);
        int[] rows = launcher.readScratch(1, launcher.readScratch(0, 1)[0]);
        Arrays.sort(rows);
        return rows;
    }
}

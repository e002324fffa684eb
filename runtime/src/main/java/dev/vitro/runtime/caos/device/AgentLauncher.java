package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.Struct;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Launches the kernels that meet a block's agents, all of which take every kind's table and a scratch buffer. */
final class AgentLauncher {
    /** Fewer than this are not worth another core's while. */
    private static final int LEAST_CPU_SHARE = 4096;

    /** Cores do not advance evenly through a large table, so they take it in turns of at least this many. */
    private static final int LEAST_CPU_TURN = 1 << 17;

    private static final int MOST_CPU_TURNS = 32;

    /** Keeps a work item's sums within 32 bits, and the tallies few. */
    private static final int MOST_SHARE = 1 << 22;

    private static final int MOST_ITEMS = 1 << 24;

    /** Consecutive rows, or the block's cells. */
    record Work(int first, long count, int mostGroups) {
        Work(int first, long count) {
            this(first, count, Integer.MAX_VALUE);
        }
    }

    private final Plan plan;
    private final Block block;
    private final List<AgentTable> tables = new ArrayList<>();
    private Buffer scratch;

    AgentLauncher(Plan plan, Block block) {
        this.plan = plan;
        this.block = block;
        for (Symbol.Kind kind : plan.dataflow().setup().program().kinds()) {
            tables.add(new AgentTable(AgentLayout.of(kind, plan.dataflow()), block.worker()));
        }
        scratch = block.worker().queue().allocate(0);
    }

    AgentTable table(Symbol.Kind kind) {
        return tables.get(kind.number());
    }

    Buffer scratch() {
        return scratch;
    }

    Work own(Symbol.Kind kind) {
        return new Work(table(kind).first(), table(kind).count());
    }

    void reserveScratch(long bytes) {
        if (scratch.bytes() < bytes) {
            scratch.close();
            scratch = block.worker().queue().allocate(bytes + bytes / 4);
        }
    }

    int[] readScratch(int from, int count) {
        return readInts(scratch, from, count);
    }

    static int[] readInts(Buffer buffer, int from, int count) {
        ByteBuffer bytes = ByteBuffer.allocate(count * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        buffer.read((long) from * Integer.BYTES, bytes);
        int[] values = new int[count];
        bytes.asIntBuffer().get(values);
        return values;
    }

    private int share(Work work) {
        if (plan.schedule().isGpu()) {
            return (int) Math.min(MOST_SHARE, (work.count - 1) / MOST_ITEMS + 1);
        }
        long turns = Math.max(1, Math.min(MOST_CPU_TURNS, work.count / plan.groups() / LEAST_CPU_TURN));
        long even = (work.count - 1) / (plan.groups() * turns) + 1;
        // A work item stores whole vectors of agents.
        return (int) Math.min(MOST_SHARE, Math.max(LEAST_CPU_SHARE, Layout.roundUp(even, Layout.LANES)));
    }

    int items(Work work) {
        return (int) ((work.count + share(work) - 1) / share(work));
    }

    int launch(String kernel, Work work, Buffer buffer, int steps, Moment moment) {
        return launch(kernel, block.box(), work, buffer, buffer, steps, moment);
    }

    int launch(String name, Box box, Work work, Buffer buffer, Buffer spare, int steps, Moment moment) {
        int size = plan.schedule().groupSize();
        int groups = Math.min(
                Math.min(plan.schedule().isGpu() ? plan.groups() : Integer.MAX_VALUE, work.mostGroups),
                (items(work) + size - 1) / size);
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

package dev.vitro.runtime.caos.agents;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.Variables;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Launches the kernels that meet a block's agents, all of which take every kind's table and a scratch buffer. */
final class AgentLauncher {
    /** Consecutive rows, or the block's cells. */
    record Work(int first, long count, int mostGroups) {
        Work(int first, long count) {
            this(first, count, Integer.MAX_VALUE);
        }
    }

    private final Plan plan;
    private final GridBlock block;
    private final List<AgentTable> tables = new ArrayList<>();
    private Buffer scratch;

    AgentLauncher(Plan plan, GridBlock block) {
        this.plan = plan;
        this.block = block;
        for (Symbol.Kind kind : plan.dataflow().setup().program().kinds()) {
            tables.add(new AgentTable(plan.agents().layout(kind), block.workspace()));
        }
        scratch = block.workspace().queue().allocate(0);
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
            scratch = block.workspace().queue().allocate(bytes + bytes / 4);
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
        return plan.schedule().threading().share(work.count, plan.groups());
    }

    int items(Work work) {
        return (int) ((work.count + share(work) - 1) / share(work));
    }

    int launch(String kernel, Work work, Buffer buffer, int steps, LaunchState state) {
        return launch(kernel, block.box(), work, buffer, buffer, steps, state);
    }

    int launch(String name, Box box, Work work, Buffer buffer, Buffer spare, int steps, LaunchState state) {
        int size = plan.schedule().groupSize();
        int groups = Math.min(
                Math.min(plan.schedule().threading().grain(Integer.MAX_VALUE, plan.groups()), work.mostGroups),
                (items(work) + size - 1) / size);
        KernelArguments arguments = block.bind(box, new int[box.rank()], spare, state, steps)
                .set(Variables.SCRATCH, buffer)
                .set(Variables.FIRST, work.first)
                .set(Variables.COUNT, work.count)
                .set(Variables.SHARE, share(work));
        for (AgentTable table : tables) {
            table.bind(arguments);
        }
        block.launch(name, block.workspace().kernels().agents(), groups);
        return groups;
    }
}

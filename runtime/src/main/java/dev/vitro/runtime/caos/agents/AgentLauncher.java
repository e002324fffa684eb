package dev.vitro.runtime.caos.agents;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.Census;
import dev.vitro.kernels.caos.emit.Variables;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Threading;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import dev.vitro.runtime.opencl.Primitives;
import dev.vitro.runtime.opencl.Queue;
import java.util.ArrayList;
import java.util.List;

/** Launches the kernels that meet a block's agents, all of which take every kind's table and a scratch buffer. */
final class AgentLauncher {
    /**
     * Consecutive rows, or the block's cells: those that are {@code given}, and as many more as the census has at the index
     * {@code counted}. Together they are at most {@code most}, which sizes the launch.
     */
    record Work(int first, long given, int counted, long most, int mostGroups) {
        Work(int first, long count) {
            this(first, count, Census.ZERO, count, Integer.MAX_VALUE);
        }

        Work inGroups(int groups) {
            return new Work(first, given, counted, most, groups);
        }
    }

    private final Plan plan;
    private final GridBlock block;
    private final Threading threading;
    private final BlockCensus census;
    private final Primitives primitives;
    private final List<AgentTable> tables = new ArrayList<>();
    private final GrowingBuffer scratch;

    AgentLauncher(Plan plan, GridBlock block) {
        this.plan = plan;
        this.block = block;
        threading = plan.schedule().threading();
        Queue queue = block.workspace().queue();
        List<Symbol.Kind> kinds = plan.dataflow().setup().program().kinds();
        census = new BlockCensus(queue, kinds.size());
        kinds.forEach(kind -> tables.add(new AgentTable(plan.agents().layout(kind), queue, census)));
        scratch = new GrowingBuffer(queue);
        int group = plan.schedule().groupSize();
        primitives = new Primitives(queue, block.workspace().binary(), plan.groups() * group, group, group);
    }

    AgentTable table(Symbol.Kind kind) {
        return tables.get(kind.number());
    }

    List<AgentTable> tables() {
        return tables;
    }

    BlockCensus census() {
        return census;
    }

    Primitives primitives() {
        return primitives;
    }

    Buffer scratch() {
        return scratch(0);
    }

    /** What it held is lost if it has to grow. */
    Buffer scratch(long bytes) {
        return scratch.of(bytes);
    }

    Work own(Symbol.Kind kind) {
        return withGhosts(kind, 0);
    }

    Work withGhosts(Symbol.Kind kind) {
        return withGhosts(kind, table(kind).ghosts());
    }

    private Work withGhosts(Symbol.Kind kind, int ghosts) {
        AgentTable table = table(kind);
        return new Work(
                table.first() - ghosts, ghosts, Census.COUNT.of(kind), (long) ghosts + table.most(), Integer.MAX_VALUE);
    }

    private int shares(Work work) {
        return Math.min(
                threading.shares(work.most, plan.groups()), threading.grain(work.mostGroups, Integer.MAX_VALUE));
    }

    /** The most work items that the kernel can find to be needed. */
    int mostItems(Work work) {
        long items = Math.min(
                shares(work),
                (work.most + plan.agents().leastShare() - 1) / plan.agents().leastShare());
        return (int) Math.max(items, work.most / Threading.MOST_SHARE + 1);
    }

    int launch(String kernel, Work work, Buffer buffer, int steps, LaunchState state) {
        return launch(kernel, block.box(), work, buffer, buffer, steps, state);
    }

    /** Gives the number of groups. */
    int launch(String name, Box box, Work work, Buffer buffer, Buffer spare, int steps, LaunchState state) {
        int size = plan.schedule().groupSize();
        int groups = Math.min(
                Math.min(threading.grain(Integer.MAX_VALUE, plan.groups()), work.mostGroups),
                (mostItems(work) + size - 1) / size);
        bind(box, work, buffer, spare, steps, state);
        block.launch(name, block.workspace().kernels().agents(), groups);
        return groups;
    }

    /** Launches one group of a kernel that sees the same work as the others. */
    void launchSingle(String name, Work work, int steps, LaunchState state) {
        bind(block.box(), work, scratch(), scratch(), steps, state);
        block.launch(name, block.workspace().kernels().agents(), 1);
    }

    private void bind(Box box, Work work, Buffer buffer, Buffer spare, int steps, LaunchState state) {
        KernelArguments arguments = block.bind(box, new int[box.rank()], spare, state, steps)
                .set(Variables.SCRATCH, buffer)
                .set(Variables.CENSUS, census.buffer())
                .set(Variables.FIRST, work.first)
                .set(Variables.GIVEN, work.given)
                .set(Variables.COUNTED, work.counted)
                .set(Variables.SHARES, shares(work))
                .set(Variables.MOST_ITEMS, mostItems(work));
        for (AgentTable table : tables) {
            table.bind(arguments);
        }
    }
}

package dev.vitro.runtime.caos.sequential;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.emit.TurnKernels;
import dev.vitro.kernels.caos.plan.TurnPlan;
import dev.vitro.runtime.caos.agents.GrowingBuffer;
import dev.vitro.runtime.caos.blocks.Workspace;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.Primitives;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Map;

/** The storage of a window that is no one kind's, and how work on it is divided. */
final class SharedStorage {
    final TurnPlan plan;
    final Workspace workspace;
    final Primitives primitives;

    /** What {@code window.cl} and {@code order.cl} know by these names. */
    final Storage window;

    final Storage counters;
    final Storage starts;
    final Storage scratch;

    private final Storage sums;
    private final Map<String, GrowingBuffer> pool;

    /** @param pool the block's buffers by their names, which its sections use one after the other */
    SharedStorage(TurnPlan plan, Workspace workspace, Map<String, GrowingBuffer> pool) {
        this.plan = plan;
        this.workspace = workspace;
        this.pool = pool;
        int items = plan.plan().groups() * group();
        primitives = new Primitives(workspace.queue(), workspace.binary(), items, group(), group());
        window = storage("window " + plan.number());
        counters = storage("counters");
        starts = storage("starts");
        scratch = storage("scratch");
        sums = storage("sums");
        sums.reserve((long) Integer.BYTES * items);
    }

    Storage storage(String name) {
        return new Storage(
                pool.computeIfAbsent(name, same -> new GrowingBuffer(workspace.queue())),
                workspace.queue().device().info().largestAllocation(),
                plan.turn().span());
    }

    Kernel kernel(TurnKernels.Helper helper) {
        return workspace.kernel(helper.kernel());
    }

    void scan(Buffer values, int count) {
        primitives.scan(values, count, sums.buffer());
    }

    int group() {
        return plan.plan().schedule().groupSize();
    }

    /** The work items that share about so many things. */
    int items(long count) {
        return (int) Math.min(
                plan.plan().schedule().threading().shares(count, plan.plan().groups()),
                count / plan.plan().agents().leastShare() + 1);
    }

    void launch(Kernel kernel, int items) {
        kernel.launchUpTo(items, group());
    }

    void clearCounters() {
        long bytes = (long) Integer.BYTES * TurnKernels.Counter.ALL;
        counters.reserve(bytes * (1 + plan.plan().groups())).fill(0, bytes, 0);
    }

    /** Clears the counters that are no kind's. */
    void clearProgress() {
        counters.buffer().fill(0, (long) Integer.BYTES * TurnKernels.Counter.END.index(), 0);
    }

    void clear(TurnKernels.Counter counter) {
        counters.buffer().fill((long) Integer.BYTES * counter.index(), Integer.BYTES, 0);
    }

    /** Waits for the device. */
    Counts readCounters() {
        ByteBuffer bytes =
                ByteBuffer.allocate(Integer.BYTES * TurnKernels.Counter.ALL).order(ByteOrder.LITTLE_ENDIAN);
        counters.buffer().read(0, bytes);
        return new Counts(bytes.asIntBuffer());
    }

    record Counts(IntBuffer values) {
        int of(TurnKernels.Counter counter) {
            return values.get(counter.index());
        }

        int of(TurnKernels.Counter counter, Symbol.Kind kind) {
            return values.get(counter.index() + kind.number());
        }
    }
}

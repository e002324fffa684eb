package dev.vitro.runtime.caos.sequential;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.emit.TurnKernels;
import dev.vitro.kernels.caos.plan.TurnPlan;
import dev.vitro.runtime.caos.blocks.Workspace;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.Primitives;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;

/** The storage of a window that is no one kind's, and how work on it is divided. */
final class SharedStorage {
    /** Fewer things are not worth waking another core for. Cores do not advance evenly, so each takes several shares. */
    private static final int LEAST_CPU_SHARE = 8192;

    private static final int SHARES_PER_CORE = 4;

    final TurnPlan plan;
    final Workspace workspace;
    final Primitives primitives;

    /** What {@code window.cl} and {@code order.cl} know by these names. */
    final Storage window;

    final Storage counters;
    final Storage starts;
    final Storage scratch;

    SharedStorage(TurnPlan plan, Workspace workspace) {
        this.plan = plan;
        this.workspace = workspace;
        primitives = new Primitives(
                workspace.queue(), workspace.binary(), plan.plan().groups() * group(), group(), group());
        window = storage();
        counters = storage();
        starts = storage();
        scratch = storage();
    }

    Storage storage() {
        return new Storage(workspace.queue(), plan.turn().span());
    }

    int group() {
        return plan.plan().schedule().groupSize();
    }

    /** How many of so many things a work item takes. */
    int share(long count) {
        return plan.sweepsTiles()
                ? (int) Math.max(
                        LEAST_CPU_SHARE, count / SHARES_PER_CORE / plan.plan().groups() + 1)
                : 1;
    }

    int items(long count) {
        return (int) ((Math.max(1, count) - 1) / share(count) + 1);
    }

    /** Launches a kernel whose work items each take their share of so many things. */
    void launch(Kernel kernel, long count) {
        kernel.launchUpTo(items(count), group());
    }

    void clearCounters() {
        long bytes = (long) Integer.BYTES * TurnKernels.Counter.ALL;
        counters.reserve(bytes * (1 + plan.plan().groups())).fill(0, bytes, 0);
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

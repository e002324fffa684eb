package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.UniformSlot;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Step;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.GridBlocks;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.caos.blocks.Workspace;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;

/** The slots of this rank's devices, which all hold the same: the globals, and the totals that global sections read. */
final class DeviceGlobals {
    private final Plan plan;
    private final GridBlocks blocks;
    private final List<UniformSlot> declared;

    /** One block on each device. */
    private final Map<Workspace, GridBlock> devices = new LinkedHashMap<>();

    private final ByteBuffer onHost;

    DeviceGlobals(Plan plan, GridBlocks blocks) {
        this.plan = plan;
        this.blocks = blocks;
        List<UniformSlot> slots = plan.dataflow().slots();
        declared = slots.subList(0, plan.dataflow().setup().program().globalValues());
        blocks.own().forEach(block -> devices.putIfAbsent(block.workspace(), block));
        onHost = Buffer.onHost(slots.size() * Long.BYTES);
    }

    int count() {
        return declared.size();
    }

    /** Waits for a device, if there are any globals. A rank that holds no block has only zeros. */
    List<Value> read() {
        return decode(
                declared.isEmpty() || devices.isEmpty()
                        ? ByteBuffer.allocate(count() * Long.BYTES)
                        : read(first(), 0, count()),
                0);
    }

    void write(List<Value> globals) {
        onHost.clear();
        for (int i = 0; i < count(); i++) {
            onHost.putLong(bits(globals.get(i), declared.get(i).type() == Type.Basic.FLOAT));
        }
        write(0);
    }

    /** Queues a copy of the globals to a buffer on the first block's device. */
    void copyTo(Buffer buffer, int slot) {
        first().tables().copy(0, buffer, (long) slot * Long.BYTES, (long) count() * Long.BYTES);
    }

    /** The globals in such a copy. */
    List<Value> decode(ByteBuffer bytes, int slot) {
        List<Value> values = new ArrayList<>();
        for (UniformSlot each : declared) {
            int at = (slot + values.size()) * Long.BYTES;
            values.add(
                    each.type().isReal()
                            ? real(bytes, at, each.type() == Type.Basic.FLOAT)
                            : new Value.Int(bytes.getInt(at)));
        }
        return values;
    }

    /** Queues a global section. Every device runs it, and comes to the same. */
    void assign(String kernel, LaunchState state) {
        devices.values()
                .forEach(block -> block.visit(
                        kernel,
                        new Box(
                                block.box().start(),
                                Collections.nCopies(block.box().rank(), 1)),
                        block.workspace().scratch(),
                        state));
    }

    /**
     * Collective. The host waits only if there are several devices.
     *
     * @param launch runs the measure's kernel on a block, and gives the number of its groups
     */
    void feedBack(Step.FeedBack step, IntUnaryOperator launch) {
        List<Fold> folds = step.reduce().measure().folds();
        int first = plan.totalsBefore(step.reduce().number());
        for (int number = 0; number < blocks.own().size(); number++) {
            GridBlock block = blocks.own().get(number);
            Workspace device = block.workspace();
            device.finish(
                    launch.applyAsInt(number),
                    first,
                    folds.size(),
                    1,
                    device.tables(),
                    step.firstSlot(),
                    devices.get(device) != block);
        }
        if (devices.size() > 1 || blocks.ranks().size() > 1) {
            ByteBuffer own = Buffer.onHost(folds.size() * Long.BYTES);
            folds.forEach(
                    fold -> own.putLong(bits(fold.identity(), !plan.device().hasDouble())));
            own.flip();
            devices.keySet().forEach(device -> fold(folds, own, read(device, step.firstSlot(), folds.size())));
            onHost.clear().put(blocks.ranks().combine(own, (into, later) -> fold(folds, into, later)));
            write(step.firstSlot());
        }
    }

    /** Collective. Lots are spread evenly, so interpolating between two counts comes close to the cutoff in a few passes. */
    void findCutoff(Step.FindCutoff step, Runnable count) {
        LongUnaryOperator takenBy = cutoff -> {
            onHost.clear().putLong(cutoff);
            write(step.cutoff().slot());
            count.run();
            return blocks.ranks()
                    .max(
                            devices.isEmpty()
                                    ? 0
                                    : read(first(), step.count().firstSlot(), 1).getLong(0));
        };
        long low = Long.MIN_VALUE;
        long high = Long.MAX_VALUE;
        long tooFew = 0;
        long tooMany = takenBy.applyAsLong(high);
        long wanted = step.cutoff().pick().among(tooMany, plan.dataflow().setup());
        for (long taken = tooMany; taken != wanted && low < high; ) {
            double share = (double) (wanted - tooFew) / (tooMany - tooFew);
            long cutoff = Math.min(high - 1, low + 2 * (long) (share * (high - low >>> 1)));
            taken = takenBy.applyAsLong(cutoff);
            if (taken < wanted) {
                low = cutoff + 1;
                tooFew = taken;
            } else {
                high = cutoff;
                tooMany = taken;
            }
        }
    }

    private void fold(List<Fold> folds, ByteBuffer into, ByteBuffer other) {
        boolean narrow = !plan.device().hasDouble();
        for (int i = 0; i < folds.size(); i++) {
            int at = i * Long.BYTES;
            Value total = folds.get(i).isReal()
                    ? folds.get(i).combine(real(into, at, narrow), real(other, at, narrow))
                    : folds.get(i).combine(new Value.Int(into.getLong(at)), new Value.Int(other.getLong(at)));
            into.putLong(at, bits(total, narrow));
        }
    }

    private static Value real(ByteBuffer bytes, int at, boolean isFloat) {
        return new Value.Real(isFloat ? bytes.getFloat(at) : bytes.getDouble(at));
    }

    private static long bits(Value value, boolean isFloat) {
        if (value instanceof Value.Real real) {
            return isFloat ? Float.floatToRawIntBits((float) real.value()) : Double.doubleToRawLongBits(real.value());
        }
        return value.asLong();
    }

    private Workspace first() {
        return blocks.own().get(0).workspace();
    }

    private ByteBuffer read(Workspace device, int slot, int count) {
        device.tables().read((long) slot * Long.BYTES, onHost.clear().limit(count * Long.BYTES));
        return onHost;
    }

    /** What has been put in the host's buffer. */
    private void write(int slot) {
        if (onHost.flip().hasRemaining()) {
            devices.keySet().forEach(device -> device.tables().write((long) slot * Long.BYTES, onHost));
        }
    }
}

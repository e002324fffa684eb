package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.emit.GroupKernels;
import dev.vitro.kernels.caos.emit.Variables;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.caos.blocks.Workspace;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.HostMemory;
import dev.vitro.runtime.opencl.KernelArguments;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs the {@link GroupKernels}, with tables that grow until they hold the keys that occur. */
final class DeviceGroups {
    private static final int FEWEST_SLOTS = 64;
    private static final int MOST_TABLES = 8192;

    private final Plan plan;
    private final List<GridBlock> blocks;
    private final HostMemory onHost = new HostMemory();

    /** The slots that were last enough, by the number of the kernels. */
    private final Map<Integer, Integer> slots = new HashMap<>();

    DeviceGroups(Plan plan, List<GridBlock> blocks) {
        this.plan = plan;
        this.blocks = blocks;
    }

    /** The groups of each block. Absent if their tables would take too much of a device's memory. */
    Optional<List<Engine.Group>> of(Observer.Grouping grouping, Observer.Snapshot members, LaunchState state) {
        int number = plan.dataflow().numberOf(members.entries().get(0));
        List<Fold> folds = Measure.foldsByGroup(grouping);
        int slotBytes = (1 + folds.size()) * Long.BYTES;
        int groupSize = plan.schedule().groupSize();
        int workGroups = Math.max(1, Math.min(plan.groups(), MOST_TABLES / groupSize));
        List<Engine.Group> found = new ArrayList<>();
        for (GridBlock block : blocks) {
            Optional<ByteBuffer> table = Optional.empty();
            for (int size = slots.getOrDefault(number, FEWEST_SLOTS); table.isEmpty(); size *= 4) {
                if ((long) size * slotBytes * workGroups * groupSize > plan.largestCopy()) {
                    return Optional.empty();
                }
                slots.put(number, size);
                table = fill(block, number, size, slotBytes, workGroups, state);
            }
            decode(table.get(), folds, found);
        }
        return Optional.of(found);
    }

    /** The merged table, unless a key found no slot. */
    private Optional<ByteBuffer> fill(
            GridBlock block, int number, int size, int slotBytes, int workGroups, LaunchState state) {
        Workspace workspace = block.workspace();
        int headerBytes = GroupKernels.HEADER * Long.BYTES;
        int groupSize = plan.schedule().groupSize();
        Buffer tables = workspace.staging(headerBytes + (long) size * slotBytes * workGroups * groupSize);
        tables.fill(0, headerBytes, 0);
        tables.fill(0, Integer.BYTES, size);
        int left = groupSize * block.visit(GroupKernels.foldKernel(number), block.box(), tables, state, workGroups);
        KernelArguments arguments = new KernelArguments().set(Variables.SPARE, tables);
        while (left > 1) {
            int pairs = left / 2;
            left -= pairs;
            workspace
                    .kernel(GroupKernels.mergeKernel(number))
                    .with(
                            GroupKernels.MERGING,
                            arguments.set(GroupKernels.PAIRS, pairs).set(GroupKernels.APART, left))
                    .launchUpTo(pairs, groupSize);
        }
        ByteBuffer first = onHost.of(headerBytes + size * slotBytes);
        tables.read(0, first);
        return first.getLong(Long.BYTES) == 0 ? Optional.of(first.position(headerBytes)) : Optional.empty();
    }

    private void decode(ByteBuffer table, List<Fold> folds, List<Engine.Group> into) {
        for (int at = table.position(); at < table.limit(); at += (1 + folds.size()) * Long.BYTES) {
            if (table.getLong(at) != GroupKernels.NO_KEY) {
                List<Value> totals = new ArrayList<>();
                for (Fold fold : folds) {
                    totals.add(ReductionQueue.decode(plan, fold, table, at + (1 + totals.size()) * Long.BYTES));
                }
                into.add(new Engine.Group(table.getInt(at), totals));
            }
        }
    }
}

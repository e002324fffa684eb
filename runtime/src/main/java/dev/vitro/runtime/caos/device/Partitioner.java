package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.plan.Partition;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Preference;
import dev.vitro.kernels.caos.plan.Target;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.caos.blocks.GridBlocks;
import dev.vitro.runtime.caos.blocks.Workspace;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Device;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Cuts the grid into blocks that the devices can allocate, and refuses one that they cannot hold. Every rank reaches the same plan. */
final class Partitioner {
    private final Dataflow dataflow;
    private final List<Device> devices;
    private final Communicator ranks;
    private final Target target;
    private final Preference preference;

    Partitioner(Dataflow dataflow, Placement.Devices placement, Target target) {
        this.dataflow = dataflow;
        devices = placement.devices();
        ranks = placement.ranks();
        this.target = target;
        Preference asked = Preference.parse(placement.schedule());
        preference = devices.size() * ranks.size() > 1 ? asked : asked.withoutOverlap();
    }

    Plan plan(Optional<List<Integer>> partsPerAxis) {
        Partition partition = partsPerAxis.isPresent() ? asked(partsPerAxis.get()) : leastHalo();
        while (true) {
            Plan plan = planFor(partition);
            requireMemory(plan);
            if (plan.layout().bytes() <= target.device().largestAllocation()) {
                return plan;
            }
            partition = partition
                    .finer()
                    .orElseThrow(() -> tooLarge("one cell and its neighbours need "
                            + size(plan.layout().bytes())));
        }
    }

    private Plan planFor(Partition partition) {
        try {
            return new Plan(dataflow, target, preference, partition);
        } catch (ArithmeticException beyondCounting) {
            throw tooLarge("it needs more than " + size(Long.MAX_VALUE));
        }
    }

    private Partition asked(List<Integer> parts) {
        Program program = dataflow.setup().program();
        if (parts.size() != program.rank()) {
            throw VitroException.refused(Diagnostic.error(
                    "--psizes gives " + parts.size() + " numbers, but the grid has " + program.rank() + " axes"));
        }
        for (int axis = 0; axis < parts.size(); axis++) {
            if (parts.get(axis) > dataflow.shape().extent(axis)) {
                throw VitroException.refused(Diagnostic.error(
                        "--psizes cuts `" + program.axes().get(axis).name() + "` into " + parts.get(axis)
                                + " parts, but it has " + dataflow.shape().extent(axis) + " cells"));
            }
        }
        if (parts.stream().mapToDouble(count -> count).reduce(1, (a, b) -> a * b) > Partition.MOST_BLOCKS) {
            throw VitroException.refused(
                    Diagnostic.error("--psizes gives more than " + Partition.MOST_BLOCKS + " parts"));
        }
        return new Partition(dataflow.shape(), Shape.padded(parts, 1));
    }

    private Partition leastHalo() {
        for (int count = devices.size() * ranks.size(); ; count--) {
            Optional<Partition> partition = Partition.into(count, dataflow.shape(), dataflow.reach());
            if (partition.isPresent()) {
                return partition.get();
            }
        }
    }

    private void requireMemory(Plan plan) {
        Map<Device, Double> needs = new LinkedHashMap<>();
        int held = GridBlocks.heldHere(plan.partition(), ranks).size();
        for (int block = 0; block < held; block++) {
            needs.merge(
                    devices.get(GridBlocks.holder(block, held, devices.size())),
                    (plan.looksAhead() ? 2.0 : 1.0) * plan.layout().bytes(),
                    Double::sum);
        }
        needs.forEach((device, bytes) -> {
            int sharers = device.info().kind() == DeviceInfo.Kind.CPU ? ranks.localSize() : 1;
            double needed = sharers * (bytes + Workspace.bytes(plan));
            if (needed > device.info().memory()) {
                throw tooLarge(
                        "it needs " + size(needed) + " on " + device.info().name() + ", which has "
                                + size(device.info().memory()));
            }
        });
    }

    private static VitroException tooLarge(String why) {
        return VitroException.refused(Diagnostic.error("the grid does not fit in the device's memory: " + why)
                .withHelp("use a smaller grid, `float` in place of `double`, or more devices"));
    }

    private static String size(double bytes) {
        return bytes < 1e9 ? Math.round(bytes / 1e6) + " MB" : String.format(Locale.ROOT, "%,.1f GB", bytes / 1e9);
    }
}

package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.caos.blocks.GridBlocks;
import dev.vitro.runtime.caos.blocks.Workspace;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Binary;
import dev.vitro.runtime.opencl.Device;
import dev.vitro.runtime.opencl.Queue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** A plan's kernels, built on each of this rank's devices that holds a block. */
final class BuiltProgram implements AutoCloseable {
    private final Plan plan;
    private final Communicator ranks;
    private final CaosKernels kernels;
    private final List<Queue> queues = new ArrayList<>();
    private final List<Workspace> workspaces = new ArrayList<>();

    BuiltProgram(Plan plan, Placement.Devices placement, boolean fastMath) {
        this(plan, CaosKernels.of(plan, fastMath), placement, fastMath);
    }

    BuiltProgram(Plan plan, CaosKernels kernels, Placement.Devices placement, boolean fastMath) {
        this.plan = plan;
        this.kernels = kernels;
        ranks = placement.ranks();
        List<Device> devices = placement.devices();
        int held = GridBlocks.heldHere(plan.partition(), ranks).size();
        try {
            for (Device device : devices.subList(0, Math.min(devices.size(), held))) {
                Queue queue = new Queue(device);
                queues.add(queue);
                workspaces.add(new Workspace(plan, queue, kernels, fastMath));
            }
        } catch (RuntimeException failure) {
            close();
            throw failure;
        }
    }

    Plan plan() {
        return plan;
    }

    Communicator ranks() {
        return ranks;
    }

    String source() {
        return kernels.source();
    }

    List<Workspace> workspaces() {
        return workspaces;
    }

    /** Collective: the plan's group size, or less if some kernel cannot have that on some device. */
    int allowedGroup(ToIntFunction<Binary> largestGroup) {
        int planned = plan.schedule().groupSize();
        if (planned == 1) {
            return planned;
        }
        int allowed = planned;
        for (Workspace workspace : workspaces) {
            int largest = largestGroup.applyAsInt(workspace.binary());
            // A kernel that needs too much local memory needs less in a smaller group.
            allowed = Math.min(allowed, largest == 0 ? planned / 2 : largest);
        }
        return (int) ranks.min(allowed);
    }

    /** Waits for the devices, and gives the earliest fault on any of them. */
    Optional<Workspace.Failure> earliestFailure() {
        queues.forEach(Queue::flush);
        Optional<Workspace.Failure> earliest = Optional.empty();
        for (Workspace workspace : workspaces) {
            Optional<Workspace.Failure> own = workspace.failure();
            if (own.isPresent()
                    && (earliest.isEmpty() || own.get().order() < earliest.get().order())) {
                earliest = own;
            }
        }
        return earliest;
    }

    VitroException explained(Workspace.Failure failure) {
        Fault fault = kernels.faults().get(failure.fault());
        return failure.cell().get(0) == CaosKernels.NO_CELL
                ? fault.at(failure.timestep())
                : fault.at(plan.dataflow().setup(), failure.cell(), failure.timestep());
    }

    @Override
    public void close() {
        queues.forEach(Queue::close);
    }
}

package dev.vitro.runtime;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Device;
import java.util.List;
import java.util.Optional;

/** Where a run computes. */
public sealed interface Placement {
    /** The job whose ranks share the work. */
    default Communicator ranks() {
        return Communicator.ALONE;
    }

    /** Each of this rank's devices as a placement of its own, outside the job. */
    default List<Placement> each() {
        return List.of(this);
    }

    /** Refuses the reference engine, for a command that needs generated OpenCL. */
    default Devices requireDevices() {
        if (this instanceof Devices devices) {
            return devices;
        }
        throw VitroException.refused(Diagnostic.error("the reference engine builds no OpenCL")
                .withHelp("name an OpenCL device with --device; `vitro devices` lists them"));
    }

    /** A family of kernels that a driver may miscompile, and that the self-check has a program for. */
    enum Technique {
        /** Cells stored as arrays, with draws, fused steps and reductions. */
        ARRAYS,
        /** Cells stored as bit planes, with draws, fused steps and reductions. */
        BIT_PLANES,
        /** Agents that move, claim, spawn and die. */
        AGENTS,
        /** Gamma's joins, and the claims that decide between reactions. */
        GAMMA
    }

    /** What a run needs of its devices. */
    interface Requirements {
        /** Why a device cannot run the program, if it cannot. */
        Optional<String> obstacle(DeviceInfo device);

        /** Collective: the family of the kernels for these devices. Absent if no kernel is going to run. */
        default Optional<Technique> technique(Devices placement) {
            return Optional.empty();
        }
    }

    /** On the plain Java engine. */
    record Reference() implements Placement {}

    /**
     * On OpenCL devices; a device that is listed twice takes two parts of the work.
     *
     * @param schedule the value of {@code --schedule}, which each language reads in its own way
     * @param ranks the job whose ranks share the work; {@code devices} are this rank's
     */
    record Devices(List<Device> devices, Optional<String> schedule, Communicator ranks) implements Placement {
        /** In a lone process. */
        public Devices(List<Device> devices, Optional<String> schedule) {
            this(devices, schedule, Communicator.ALONE);
        }

        @Override
        public List<Placement> each() {
            return devices.stream()
                    .<Placement>map(device -> new Devices(List.of(device), schedule))
                    .toList();
        }
    }
}

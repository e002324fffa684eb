package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.Caos;
import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.source.Source;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Preset;
import dev.vitro.kernels.caos.graph.RangeInference;
import dev.vitro.kernels.caos.plan.Partition;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Preference;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.opencl.Device;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Opens engines on the machine's OpenCL CPU device, or on the kind that {@code -Dvitro.device} names. */
final class Engines {
    private Engines() {}

    static Device cpu() {
        return Device.all().stream()
                .filter(device ->
                        device.info().kind().name().equalsIgnoreCase(System.getProperty("vitro.device", "cpu")))
                .findFirst()
                .orElseThrow(
                        () -> new AssertionError("the tests need an OpenCL CPU driver; `make setup` installs PoCL"));
    }

    static Setup setup(String program) {
        return Setup.of(
                Caos.check(new Source("test.caos", program), List.of()).program(),
                new Overrides(Map.of(), Optional.empty(), OptionalInt.empty(), 5));
    }

    static Placement.Devices placement(String schedule, int devices) {
        return new Placement.Devices(Collections.nCopies(devices, cpu()), Optional.of(schedule));
    }

    /** Runs on this machine's CPU the kernels that are planned for a processor with other vectors and cores. */
    static Engine openAsIf(Setup setup, String schedule, int vectorBytes, int cores, boolean hasDouble) {
        DeviceInfo real = cpu().info();
        DeviceInfo imagined = new DeviceInfo(
                real.name(),
                real.vendor(),
                real.driver(),
                real.kind(),
                cores,
                real.memory(),
                real.largestAllocation(),
                real.localMemory(),
                real.largestGroup(),
                vectorBytes,
                hasDouble,
                real.exactFloatDivision());
        BuiltProgram program = new BuiltProgram(plan(setup, schedule, imagined), placement(schedule, 1), false);
        return DeviceEngine.open(program, InitialState.FROM_INITS);
    }

    /** In one block. */
    static Plan plan(Setup setup, String schedule, DeviceInfo device) {
        Dataflow dataflow = RangeInference.lower(setup, Preset.NOTHING);
        Partition whole = Partition.into(1, dataflow.shape(), dataflow.reach()).orElseThrow();
        return new Plan(dataflow, device, Preference.parse(Optional.of(schedule)), whole);
    }

    static Engine open(Setup setup, String schedule) {
        return open(setup, schedule, 1, Optional.empty());
    }

    static Engine open(Setup setup, String schedule, int devices, Optional<List<Integer>> parts) {
        return new Compilation(setup, InitialState.FROM_INITS, new Compilation.Options(false, parts))
                .open(placement(schedule, devices));
    }
}

package dev.vitro.kernels.caos;

import dev.vitro.frontend.caos.Caos;
import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.source.Source;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Preset;
import dev.vitro.kernels.caos.graph.RangeInference;
import dev.vitro.kernels.caos.plan.Partition;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Preference;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Lowers written programs, and plans them for imaginary devices. */
final class Programs {
    static final String TORUS = "grid X:4096:left<.>right:cyclic, Y:4096:up<.>down:cyclic;";
    static final String LIFE = TORUS + """
            cell { bool on; } init { on = X * Y % 3 == 0; }
            behaviour { int n = 0; foreach (dir d in moore(1) | on[d]) n++; on = n == 3 || n == 2 && on; }
            """;
    static final String HEAT = TORUS + """
            cell { double u; } init { u = X; } behaviour { u = (u[up] + u[down] + u[left] + u[right]) * 0.25; }
            """;

    static final DeviceInfo CPU = new DeviceInfo(
            "cpu", "any", "1", DeviceInfo.Kind.CPU, 8, 1L << 35, 1L << 33, 2 << 20, 4096, 32, true, false);
    static final DeviceInfo NVIDIA = new DeviceInfo(
            "gpu",
            "NVIDIA Corporation",
            "1",
            DeviceInfo.Kind.GPU,
            132,
            1L << 36,
            1L << 34,
            48 << 10,
            1024,
            4,
            true,
            true);
    static final DeviceInfo WITHOUT_DOUBLE = new DeviceInfo(
            "gpu", "any", "1", DeviceInfo.Kind.GPU, 10, 1L << 34, 1L << 32, 32 << 10, 256, 4, false, false);

    private Programs() {}

    static Dataflow lower(String text) {
        Program program = Caos.check(new Source("test.caos", text), List.of()).program();
        Setup setup = Setup.of(program, new Overrides(Map.of(), Optional.empty(), OptionalInt.of(1000), 0));
        return RangeInference.lower(setup, Preset.NOTHING);
    }

    static Plan plan(String text, DeviceInfo device) {
        Dataflow dataflow = lower(text);
        return new Plan(
                dataflow,
                device,
                Preference.parse(Optional.empty()),
                Partition.into(1, dataflow.shape(), dataflow.reach()).orElseThrow());
    }
}

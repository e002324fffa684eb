package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Preset;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.graph.RangeInference;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A CAOS program lowered for its settings and inputs, from which engines and OpenCL are made for any devices. */
public final class Compilation {
    /** {@code partsPerAxis} is the split that the user asks for. */
    public record Options(boolean fastMath, Optional<List<Integer>> partsPerAxis) {}

    private final InitialState state;
    private final Options options;
    private final Setup setup;
    private Dataflow dataflow;

    public Compilation(Setup setup, InitialState state, Options options) {
        this.state = state;
        this.options = options;
        this.setup = setup;
    }

    /** Lowered on demand, so that a program with too many fields is turned away at once. */
    private Dataflow dataflow() {
        if (dataflow != null) {
            return dataflow;
        }
        Map<Field, Range> loaded = new HashMap<>();
        state.fields()
                .forEach((field, values) -> loaded.put(field, field.type().isReal() ? Range.ANY : values.range()));
        dataflow = RangeInference.lower(setup, new Preset(loaded, state.plainInits()));
        return dataflow;
    }

    /** Why a device cannot run the program, if it cannot. */
    public Optional<String> obstacle(DeviceInfo device) {
        Optional<String> excess = BuildLimits.exceededBy(setup.program()).or(() -> BuildLimits.exceededBy(dataflow()));
        if (excess.isPresent()) {
            return excess;
        }
        return !device.hasDouble() && dataflow().usesDouble()
                ? Optional.of("it has no `double` arithmetic")
                : Optional.empty();
    }

    public String emit(Placement.Devices placement) {
        return CaosKernels.of(plan(placement), options.fastMath).source();
    }

    /** Refuses a grid that the devices cannot hold. */
    public Engine open(Placement.Devices placement) {
        return DeviceEngine.open(plan(placement), placement, state, options.fastMath);
    }

    private Plan plan(Placement.Devices placement) {
        return new Planner(dataflow(), placement).plan(options.partsPerAxis);
    }
}

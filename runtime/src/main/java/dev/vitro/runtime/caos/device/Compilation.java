package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Preset;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.graph.RangeInference;
import dev.vitro.kernels.caos.graph.Structure;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.PlanPrinter;
import dev.vitro.kernels.caos.plan.Preference;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.caos.plan.Target;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.cluster.Capabilities;
import dev.vitro.runtime.opencl.Binary;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** Takes a CAOS program, with its settings and inputs, through each {@link Stage} to an engine on some devices. */
public final class Compilation implements Placement.Requirements {
    /** {@code partsPerAxis} is the split that the user asks for. */
    public record Options(boolean fastMath, Optional<List<Integer>> partsPerAxis) {}

    /** The forms that a program takes, in order. */
    public enum Stage {
        GRAPH,
        CIRCUIT,
        PLAN,
        OPENCL
    }

    private final InitialState state;
    private final Options options;
    private final Setup setup;
    private final Optional<LastCompiled> series;
    private Dataflow dataflow;

    /** The last plan and what it was for, since choosing the devices and opening them both need it. */
    private Plan plan;

    private Placement.Devices plannedFor;
    private Optional<LastCompiled.Key> key;
    private Optional<CaosKernels> reused;

    public Compilation(Setup setup, InitialState state, Options options) {
        this(setup, state, options, Optional.empty());
    }

    /** For one of a series of runs, if there is a place for what they share. */
    public Compilation(Setup setup, InitialState state, Options options, Optional<LastCompiled> series) {
        this.series = series;
        this.state = state;
        this.options = options;
        this.setup = setup;
    }

    @Override
    public Optional<String> obstacle(DeviceInfo device) {

        return !device.hasDouble() && dataflow().usesDouble()
                ? Optional.of("it has no `double` arithmetic\n"
                        + "  help: --precision single runs the program with `float` in its place")
                : Optional.empty();
    }

    @Override
    public Optional<Placement.Technique> technique(Placement.Devices placement) {
        if (dataflow().hasAgents()) {
            return Optional.of(Placement.Technique.AGENTS);
        }
        boolean isSliced = plan(placement).schedule().representation() == Representation.PLANES;
        return Optional.of(isSliced ? Placement.Technique.BIT_PLANES : Placement.Technique.ARRAYS);
    }

    /** The program at a stage, as text. */
    public String emit(Placement.Devices placement, Stage stage) {
        return switch (stage) {
            case GRAPH -> dataflow().toString();
            case CIRCUIT -> PlanPrinter.circuits(plan(placement));
            case PLAN -> PlanPrinter.print(plan(placement));
            case OPENCL -> CaosKernels.of(plan(placement), options.fastMath).source();
        };
    }

    /** Refuses a grid that the devices cannot hold. Only a built kernel knows its largest group, so this may plan again. */
    public Engine open(Placement.Devices placement) {
        return open(placement, Binary::largestGroup);
    }

    Engine open(Placement.Devices placement, ToIntFunction<Binary> largestGroup) {
        Plan attempt = plan(placement);
        while (true) {
            CaosKernels kernels =
                    attempt == plan && reused.isPresent() ? reused.get() : CaosKernels.of(attempt, options.fastMath);
            BuiltProgram program = new BuiltProgram(attempt, kernels, placement, options.fastMath);
            int allowed = program.allowedGroup(largestGroup);
            if (allowed >= attempt.schedule().groupSize()) {
                if (key.isPresent()) {
                    series.orElseThrow().keep(key.get(), new LastCompiled.Compiled(attempt, kernels));
                }
                return DeviceEngine.open(program, state);
            }
            program.close();
            attempt = plan(placement, attempt.target().withGroupsOfAtMost(allowed));
        }
    }

    /** Lowered on demand, as the reference engine needs none of it. */
    private Dataflow dataflow() {
        if (dataflow == null) {
            Map<Field, Range> loaded = new HashMap<>();
            state.fields()
                    .forEach((field, values) -> loaded.put(field, field.type().isReal() ? Range.ANY : values.range()));
            dataflow = RangeInference.lower(
                    setup, new Preset(loaded, state.globals().keySet(), state.plainInits()));
        }
        return dataflow;
    }

    private Plan plan(Placement.Devices placement) {
        if (placement != plannedFor) {
            key = series.flatMap(shared -> Structure.of(dataflow()))
                    .map(structure -> new LastCompiled.Key(structure, placement, options));
            Optional<LastCompiled.Compiled> last =
                    key.flatMap(own -> series.orElseThrow().find(own, dataflow()));
            reused = last.map(LastCompiled.Compiled::kernels);
            plan = last.map(LastCompiled.Compiled::plan).orElseGet(() -> plan(placement, target(placement)));
            plannedFor = placement;
        }
        return plan;
    }

    private Plan plan(Placement.Devices placement, Target target) {
        return new Partitioner(dataflow(), placement, target).plan(options.partsPerAxis);
    }

    /** Ranks must plan alike, and with fast maths a schedule may change results, so neither goes by measurements. */
    private Target target(Placement.Devices placement) {
        DeviceInfo weakest = Capabilities.shared(placement.devices(), placement.ranks());
        Target target = Target.of(weakest, Preference.parse(placement.schedule()));
        return placement.ranks().size() > 1 || options.fastMath
                ? target
                : Calibration.recall(Calibration.cacheFor(weakest))
                        .map(target::withMeasured)
                        .orElse(target);
    }
}

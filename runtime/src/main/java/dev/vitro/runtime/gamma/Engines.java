package dev.vitro.runtime.gamma;

import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.gamma.GammaKernels;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.cluster.Capabilities;
import dev.vitro.runtime.gamma.bulk.BulkEngine;
import dev.vitro.runtime.gamma.device.DeviceEngine;
import dev.vitro.runtime.gamma.distributed.DistributedEngine;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.EngineFactory;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.InitialMemory;
import dev.vitro.runtime.gamma.engine.MultiStageEngine;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.Progress;
import dev.vitro.runtime.gamma.engine.ReferenceEngine;
import dev.vitro.runtime.gamma.engine.ReusableEngine;
import dev.vitro.runtime.gamma.files.SavedMemory;
import dev.vitro.runtime.gamma.stages.StagedEngine;
import dev.vitro.runtime.opencl.Device;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;

/** Opens the engine that a placement asks for. */
public final class Engines {
    private Engines() {}

    /** Collective: an engine that holds the initial memory. Every rank passes a trace or none, and rank 0's is written. */
    public static Engine open(PreparedRun run, Placement placement, Optional<Engine.Trace> trace) {
        if (StagedEngine.isNeededFor(run.program())) {
            return staged(run, run.initialMemory(), Progress.START, placement, trace);
        }
        return isAlone(placement)
                ? run.start(factory(run, placement).opener().open(InitRange.all(run.plan()), run.seed(), trace))
                : distributed(run, run.initialMemory(), placement, trace);
    }

    /** Collective: an engine that goes on from a checkpoint. */
    public static Engine resume(
            Checkpoint checkpoint, PreparedRun run, Placement placement, Optional<Engine.Trace> trace) {
        InitialMemory memory = SavedMemory.read(checkpoint, run.program(), placement.ranks());
        return StagedEngine.isNeededFor(run.program())
                ? staged(run, memory, SavedMemory.progressIn(checkpoint), placement, trace)
                : distributed(run, memory, placement, trace);
    }

    /** The plan, and the OpenCL that the first device may build. */
    public static String emit(PreparedRun run, Placement.Devices placement, boolean traced) {
        return byStage(run, placement, traced, true);
    }

    /** The plan alone, in words. */
    public static String describe(PreparedRun run, Placement.Devices placement, boolean traced) {
        return byStage(run, placement, traced, false);
    }

    private static String byStage(PreparedRun run, Placement.Devices placement, boolean traced, boolean withCode) {
        Schedule schedule = schedule(placement);
        Function<PreparedRun, String> rewriting = stage -> {
            GammaKernels kernels = new GammaKernels(stage.plan(), schedule, traced);
            return withCode ? kernels.describe() : kernels.describePlan();
        };
        if (!StagedEngine.isNeededFor(run.program())) {
            return rewriting.apply(run);
        }
        Map<Integer, Long> terms = new HashMap<>();
        run.summary().census().forEach(table -> terms.put(terms.size(), table.terms()));
        List<List<Rule>> stages = run.program().stages();
        StringJoiner text = new StringJoiner("\n");
        for (int number = 0; number < stages.size(); number++) {
            Program stage = run.program().stage(stages.get(number));
            boolean first = number == 0;
            text.add((withCode ? "// " : "") + "======== Stage " + (number + 1) + " of " + stages.size() + "\n");
            text.add(BulkEngine.describe(
                            run, stage, schedule, placement.devices().get(0).info(), withCode)
                    .filter(bulk -> !traced)
                    .orElseGet(() -> rewriting.apply(run.stage(stage, terms, first))));
        }
        return text.toString();
    }

    private static boolean isAlone(Placement placement) {
        return placement.each().size() * placement.ranks().size() == 1;
    }

    private static Engine staged(
            PreparedRun run,
            InitialMemory memory,
            Progress progress,
            Placement placement,
            Optional<Engine.Trace> trace) {
        StagedEngine.Opener opener = new StagedEngine.Opener() {
            @Override
            public ReusableEngine open(PreparedRun stage, InitialMemory terms) {
                return distributed(stage, terms, placement, trace);
            }

            @Override
            public Optional<MultiStageEngine> openBulk(List<InitRange> unmade) {
                return placement instanceof Placement.Devices devices && trace.isEmpty()
                        ? BulkEngine.open(
                                run, schedule(devices), devices.devices().get(0), unmade)
                        : Optional.empty();
            }

            @Override
            public boolean isAlone() {
                return Engines.isAlone(placement);
            }
        };
        try {
            return new StagedEngine(run, memory, progress, opener, placement.ranks());
        } catch (Engine.Full full) {
            throw PreparedRun.doesNotFit(full);
        }
    }

    private static ReusableEngine distributed(
            PreparedRun run, InitialMemory memory, Placement placement, Optional<Engine.Trace> trace) {
        List<EngineFactory> factories =
                placement.each().stream().map(place -> factory(run, place)).toList();
        Optional<DeviceInfo> weakest = placement instanceof Placement.Devices devices
                ? Optional.of(Capabilities.shared(devices.devices(), placement.ranks()))
                : Optional.empty();
        return DistributedEngine.open(run, memory, factories, weakest, placement.ranks(), trace);
    }

    /** For the placement's first device. */
    private static EngineFactory factory(PreparedRun run, Placement placement) {
        if (!(placement instanceof Placement.Devices devices)) {
            return ReferenceEngine.factory(run);
        }

        Device device = devices.devices().get(0);
        Schedule schedule = schedule(devices);
        return new EngineFactory(device.info().name(), schedule.toString(), (unmade, seed, trace) -> {
            DeviceEngine engine = new DeviceEngine(
                    new GammaKernels(run.plan(), schedule, trace.isPresent()), device, unmade, seed, trace);
            run.meter(engine::effort);
            return engine;
        });
    }

    private static Schedule schedule(Placement.Devices placement) {
        DeviceInfo device = placement.devices().get(0).info();
        DeviceInfo.Kind kind = placement
                .schedule()
                .map(text -> switch (text.strip().toLowerCase(Locale.ROOT)) {
                    case "cpu" -> DeviceInfo.Kind.CPU;
                    case "gpu" -> DeviceInfo.Kind.GPU;
                    default ->
                        throw VitroException.refused(
                                Diagnostic.error("--schedule cannot be `" + text + "`: expected cpu or gpu"));
                })
                .orElse(device.kind());
        return Schedule.of(kind, device);
    }
}

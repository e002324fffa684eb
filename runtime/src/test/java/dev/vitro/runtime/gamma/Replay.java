package dev.vitro.runtime.gamma;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.gamma.Gamma;
import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.Source;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.gamma.GammaKernels;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.device.DeviceEngine;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.ReferenceEngine;
import dev.vitro.runtime.gamma.engine.Result;
import dev.vitro.runtime.gamma.engine.RunLoop;
import dev.vitro.runtime.gamma.terms.Terms;
import dev.vitro.runtime.opencl.Device;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Runs a program on a device and fires each traced reaction again on the reference engine, which refuses an illegal
 * one. Whenever the device rests, the reference engine must find nothing left to fire.
 */
final class Replay implements Engine.Trace {
    private final ReferenceEngine reference;
    private final Names names;

    /** @param stopped why the run did not reach its end, if it did not */
    record Run(List<Term> memory, long reactions, Optional<String> stopped) {}

    private Replay(PreparedRun job) {
        names = job.plan().names();
        reference = new ReferenceEngine(job.program(), job.plan(), InitRange.all(job.plan()), 0, Optional.empty());
        job.start(reference);
    }

    static Device cpu() {
        return Device.all().stream()
                .filter(device -> device.info().kind() == DeviceInfo.Kind.CPU)
                .findFirst()
                .orElseThrow(
                        () -> new AssertionError("the tests need an OpenCL CPU driver; `make setup` installs PoCL"));
    }

    /** So cramped that a few hundred terms take every path that millions do. */
    static Schedule cramped(DeviceInfo.Kind kind) {
        return new Schedule(
                kind, 8, 8, 1024, 4096, 64, kind == DeviceInfo.Kind.CPU ? Integer.MAX_VALUE : 32, 3, 8, 4, 256);
    }

    static PreparedRun job(String text, long seed) {
        return new PreparedRun(
                Gamma.check(new Source("test.gamma", text), true).program().bind(Map.of()),
                input -> {},
                seed,
                Communicator.ALONE);
    }

    static List<Term> memory(Engine engine, Names names) {
        List<Term> terms = new ArrayList<>();
        new Result(engine, names, Set.of(), Communicator.ALONE).forEach(batch -> terms.addAll(batch.list(names)));
        return terms;
    }

    /** @param mostSteps the run is interrupted after so many */
    static Run check(String text, Schedule schedule, long seed, long mostReactions, int mostSteps) {
        return check(text, seed, trace -> run(text, schedule, seed, mostReactions, mostSteps, trace));
    }

    /** The same for any traced run. */
    static Run check(String text, long seed, Function<Optional<Engine.Trace>, Run> running) {
        Replay replay = new Replay(job(text, seed));
        Run run = running.apply(Optional.of(replay));
        assertThat(run.memory).isSorted().isEqualTo(memory(replay.reference, replay.names));
        assertThat(run.reactions)
                .isEqualTo(replay.reference.reactions().values().stream()
                        .mapToLong(Long::longValue)
                        .sum());
        if (run.stopped.isEmpty()) {
            assertThat(replay.canFire()).as("a rule can still fire at the end").isFalse();
        } else if (run.stopped.get().contains("limit")) {
            assertThat(replay.canFire()).as("a rule can fire at the limit").isTrue();
        }
        return run;
    }

    static Run run(
            String text,
            Schedule schedule,
            long seed,
            long mostReactions,
            int mostSteps,
            Optional<Engine.Trace> trace) {
        PreparedRun job = job(text, seed);
        return run(
                job,
                job.start(new DeviceEngine(
                        new GammaKernels(job.plan(), schedule, trace.isPresent()),
                        cpu(),
                        InitRange.all(job.plan()),
                        seed,
                        trace)),
                mostReactions,
                mostSteps,
                trace);
    }

    /** Closes the engine. */
    static Run run(PreparedRun job, Engine engine, long mostReactions, int mostSteps, Optional<Engine.Trace> trace) {
        try (engine) {
            RunLoop driver = new RunLoop(job, engine, trace);
            Optional<String> stopped = driver.run(mostReactions, () -> driver.rounds() >= mostSteps);
            Run run = new Run(memory(engine, job.plan().names()), driver.reactions(), stopped);
            assertThat(driver.terms()).isEqualTo(run.memory.size());
            return run;
        }
    }

    @Override
    public void reaction(Rule rule, Constant[] variables) {
        reference.fire(rule, variables);
    }

    @Override
    public void frozenAdded() {
        assertThat(canFire()).as("a rule can still fire when frozen is added").isFalse();
        assertThat(reference.isFrozen()).isFalse();
        reference.add(Terms.of(Term.FROZEN, names));
    }

    private boolean canFire() {
        Engine.State state = Engine.State.RUNNING;
        while (state == Engine.State.RUNNING) {
            state = reference.advance(0);
        }
        return state == Engine.State.AT_LIMIT;
    }
}

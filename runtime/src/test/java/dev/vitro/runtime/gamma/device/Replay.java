package dev.vitro.runtime.gamma.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.gamma.Gamma;
import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.gamma.GammaKernels;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.Firings;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.ReferenceEngine;
import dev.vitro.runtime.gamma.engine.Result;
import dev.vitro.runtime.gamma.engine.RunLoop;
import dev.vitro.runtime.gamma.terms.Terms;
import dev.vitro.runtime.opencl.Device;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs a program on a device and fires each traced reaction again on the reference engine, which refuses an illegal
 * one. Whenever the device rests, the reference engine must find nothing left to fire, and it must meet any fault too.
 */
final class Replay implements Engine.Trace {
    private final ReferenceEngine reference;
    private final Names names;
    private final List<Rule> rules;

    /**
     * @param stopped why the run did not reach its end, if it did not
     * @param events those that happened, if it ran on one device
     * @param probes likewise
     */
    record Run(List<Term> memory, long reactions, Optional<String> stopped, Set<Event> events, long probes) {}

    private Replay(PreparedRun job) {
        names = job.plan().names();
        reference = new ReferenceEngine(job.program(), job.plan(), InitRange.all(job.plan()), 0, Optional.empty());
        rules = job.program().rules();
        job.start(reference);
    }

    static Device device() {
        return Device.all().stream()
                .filter(device ->
                        device.info().kind().name().equalsIgnoreCase(System.getProperty("vitro.device", "cpu")))
                .findFirst()
                .orElseThrow(() -> new AssertionError("the tests need an OpenCL driver; `make setup` installs PoCL"));
    }

    /** So cramped that a few hundred terms take every path that millions do. */
    static Schedule cramped(DeviceInfo.Kind kind) {
        int serialRows = kind == DeviceInfo.Kind.CPU ? Integer.MAX_VALUE : 32;
        return new Schedule(kind, 8, 8, 1024, 4096, 64, serialRows, 3, 8, 1 << 20, 4, 256);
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

    /** On a cramped schedule, to its end. */
    static Run finish(String text, DeviceInfo.Kind kind) {
        Run run = check(text, cramped(kind), 1, Long.MAX_VALUE, 200_000);
        assertThat(run.stopped()).isEmpty();
        return run;
    }

    /** @param mostSteps the run is interrupted after so many */
    static Run check(String text, Schedule schedule, long seed, long mostReactions, int mostSteps) {
        return check(text, seed, trace -> run(text, schedule, seed, mostReactions, mostSteps, trace));
    }

    /** The same for any traced run. A fault is thrown on, once the reference engine has confirmed it. */
    static Run check(String text, long seed, Function<Optional<Engine.Trace>, Run> running) {
        Replay replay = new Replay(job(text, seed));
        Run run;
        try {
            run = running.apply(Optional.of(replay));
        } catch (VitroException fault) {
            replay.confirm(fault.getMessage());
            throw fault;
        }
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
                        device(),
                        InitRange.all(job.plan()),
                        seed,
                        trace)),
                mostReactions,
                mostSteps,
                trace);
    }

    private static Set<Event> events(Engine engine) {
        Set<Event> events = EnumSet.allOf(Event.class);
        events.removeIf(event -> !(engine instanceof DeviceEngine device && device.count(event) > 0));
        return events;
    }

    /** Closes the engine. */
    static Run run(PreparedRun job, Engine engine, long mostReactions, int mostSteps, Optional<Engine.Trace> trace) {
        try (engine) {
            RunLoop loop = new RunLoop(job, engine, trace);
            Optional<String> stopped = loop.run(mostReactions, () -> loop.rounds() >= mostSteps);
            long probes = engine instanceof DeviceEngine device
                    ? device.effort().probes().values().stream()
                            .mapToLong(Long::longValue)
                            .sum()
                    : 0;
            Run run = new Run(memory(engine, job.plan().names()), loop.reactions(), stopped, events(engine), probes);
            assertThat(loop.terms()).isEqualTo(run.memory.size());
            return run;
        }
    }

    @Override
    public synchronized void reaction(Rule rule, Constant[] variables) {
        reference.fire(rule, variables);
    }

    @Override
    public void frozenAdded() {
        assertThat(canFire()).as("a rule can still fire when frozen is added").isFalse();
        assertThat(reference.isFrozen()).isFalse();
        reference.add(Terms.of(Term.FROZEN, names));
    }

    /** Some match in the reference engine's memory must fail there with the same message. */
    private void confirm(String message) {
        List<Term> named = memory(reference, names).stream()
                .filter(term -> message.contains(term.toString()))
                .collect(Collectors.toCollection(ArrayList::new));
        if (reference.isFrozen()) {
            named.add(Term.FROZEN);
        }
        assertThat(rules)
                .as("the reference engine does not confirm: " + message)
                .anyMatch(rule -> fails(rule, List.of(), named, message));
    }

    private static boolean fails(Rule rule, List<Term> chosen, List<Term> others, String message) {
        if (chosen.size() < rule.filters().size()) {
            return others.stream().distinct().anyMatch(term -> {
                List<Term> rest = new ArrayList<>(others);
                rest.remove(term);
                return fails(
                        rule, Stream.concat(chosen.stream(), Stream.of(term)).toList(), rest, message);
            });
        }
        Constant[] variables = new Constant[rule.variables()];
        for (int filter = 0; filter < chosen.size(); filter++) {
            Pattern pattern = rule.filters().get(filter).pattern();
            Term term = chosen.get(filter);
            for (int part = 0; part <= pattern.arity() && term.arity() == pattern.arity(); part++) {
                if (pattern.parts().get(part) instanceof Expr.Variable variable
                        && variables[variable.index()] == null) {
                    variables[variable.index()] = term.parts().get(part);
                }
            }
            if (term.arity() != pattern.arity() || !pattern.evaluate(variables).equals(term)) {
                return false;
            }
        }
        try {
            Firings.products(rule, variables);
            return false;
        } catch (VitroException fault) {
            return fault.getMessage().equals(message);
        }
    }

    private boolean canFire() {
        Engine.State state = Engine.State.RUNNING;
        while (state == Engine.State.RUNNING) {
            state = reference.advance(0);
        }
        return state == Engine.State.AT_LIMIT;
    }
}

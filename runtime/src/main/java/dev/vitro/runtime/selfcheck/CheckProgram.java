package dev.vitro.runtime.selfcheck;

import dev.vitro.frontend.caos.Caos;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.gamma.Gamma;
import dev.vitro.frontend.source.Source;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.caos.device.Compilation;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.reference.ReferenceEngine;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.Engines;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.RunLoop;
import dev.vitro.runtime.opencl.Device;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * One of the programs among this package's resources, at some size.
 *
 * @param size its parameter {@code n}
 * @param schedule as {@code --schedule} takes it; empty for the planner's choice
 */
record CheckProgram(String file, int size, String schedule) {
    private static final int STEPS_BETWEEN_OBSERVATIONS = 6;

    /** The first result on which a device and the reference engine differ. */
    Optional<String> mismatch(Device device) {
        List<String> expected = results(device, new Placement.Reference());
        List<String> computed = results(device, placement(device));
        for (int i = 0; i < Math.max(expected.size(), computed.size()); i++) {
            String right = i < expected.size() ? expected.get(i) : "nothing more";
            String found = i < computed.size() ? computed.get(i) : "nothing more";
            if (!found.equals(right)) {
                return Optional.of(this + " gave " + found + ", and the reference engine " + right);
            }
        }
        return Optional.empty();
    }

    /** Cell updates a second, over a batch of steps that takes a good part of a second. */
    double updateRate(Device device) {
        Setup setup = setup(device);
        try (Engine engine = open(setup, placement(device))) {
            // The first batch includes what the driver compiles at launch.
            advance(setup, engine, engine.stride());
            for (int steps = engine.stride(); ; steps *= 2) {
                long started = System.nanoTime();
                advance(setup, engine, steps);
                double seconds = (System.nanoTime() - started) / 1e9;
                if (seconds > 0.3) {
                    return (double) size * size * steps / seconds;
                }
            }
        }
    }

    /** Of a Gamma program's second run, whose kernels the driver has seen. */
    double seconds(Device device) {
        react(device, placement(device));
        long started = System.nanoTime();
        react(device, placement(device));
        return (System.nanoTime() - started) / 1e9;
    }

    @Override
    public String toString() {
        return file + (schedule.isEmpty() ? "" : " (" + schedule + ")");
    }

    private List<String> results(Device device, Placement placement) {
        if (file.endsWith(".gamma")) {
            return react(device, placement);
        }
        Setup setup = setup(device);
        List<String> results = new ArrayList<>();
        try (Engine engine = open(setup, placement)) {
            while (engine.timestep() < setup.timesteps()) {
                results.add(advance(setup, engine, STEPS_BETWEEN_OBSERVATIONS));
            }
        }
        return results;
    }

    /** Makes some steps, and describes what the program's one observer then sees. */
    private static String advance(Setup setup, Engine engine, int steps) {
        int target = engine.timestep() + steps;
        Engine.Probe probe = new Engine.Probe(
                target, (Observer.Reducing) setup.program().observers().get(0));
        List<Double> totals = new ArrayList<>();
        engine.advance(
                target, List.of(probe), (asked, values) -> values.forEach(value -> totals.add(value.asDouble())));
        return totals + " at time step " + target;
    }

    private static Engine open(Setup setup, Placement placement) {
        return placement instanceof Placement.Devices devices
                ? new Compilation(setup, InitialState.FROM_INITS, new Compilation.Options(false, Optional.empty()))
                        .open(devices)
                : new ReferenceEngine(setup, InitialState.FROM_INITS);
    }

    private Setup setup(Device device) {
        return Setup.of(
                Caos.check(source(device), List.of()).program(),
                new Overrides(parameters(), Optional.empty(), OptionalInt.empty(), size));
    }

    /** Runs a Gamma program to its end, and counts the terms of each relation. */
    private List<String> react(Device device, Placement placement) {
        PreparedRun run = new PreparedRun(
                Gamma.check(source(device), false).program().bind(parameters()), input -> {}, size, Communicator.ALONE);
        try (var engine = Engines.open(run, placement, Optional.empty())) {
            List<String> results = new ArrayList<>();
            // A faulty device may never come to rest.
            new RunLoop(run, engine, Optional.empty())
                    .run(4L * size, () -> false)
                    .ifPresent(results::add);
            engine.terms().forEach((shape, count) -> results.add(count + " terms of " + shape));
            return results.stream()
                    .filter(result -> !result.startsWith("0 "))
                    .sorted()
                    .toList();
        }
    }

    private Placement placement(Device device) {
        return new Placement.Devices(List.of(device), Optional.of(schedule).filter(text -> !text.isEmpty()));
    }

    private Map<String, String> parameters() {
        return Map.of("n", Integer.toString(size));
    }

    private Source source(Device device) {
        try (InputStream in = CheckProgram.class.getResourceAsStream(file)) {
            String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
            return new Source(file, device.info().hasDouble() ? text : text.replace("double", "float"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.vitro.runtime.api;

import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.DeviceChoice;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.caos.Launch;
import dev.vitro.runtime.caos.device.Compilation;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Device;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;

/** How a program is opened. Each setter stands for the option of {@code vitro run} with its name, and returns this. */
public final class Settings {
    private final Map<String, String> parameters = new LinkedHashMap<>();
    private final List<String> infiles = new ArrayList<>();
    private long seed;
    private String device = "auto";
    private Optional<List<Integer>> extents = Optional.empty();
    private OptionalInt timesteps = OptionalInt.empty();
    private Consumer<String> notices = System.err::println;
    private Optional<Host> host = Optional.empty();

    /**
     * What only the command line can say.
     *
     * @param placer takes the reason why a device cannot run the program, if it cannot
     * @hidden
     */
    public record Host(
            Function<Function<DeviceInfo, Optional<String>>, Placement> placer,
            Compilation.Options options,
            Optional<Checkpoint> resumed,
            Communicator ranks) {}

    /** @param value a number, a boolean, or text as it would be typed */
    public Settings parameter(String name, Object value) {
        parameters.put(name, value.toString());
        return this;
    }

    public Settings seed(long value) {
        seed = value;
        return this;
    }

    /** @param choice {@code auto}, {@code gpu}, {@code cpu}, {@code all}, {@code reference}, or indices such as {@code 0,1} */
    public Settings device(String choice) {
        device = choice;
        return this;
    }

    /** A CAOS grid's extents, in the order of its axes. */
    public Settings dimsizes(List<Integer> sizes) {
        extents = Optional.of(List.copyOf(sizes));
        return this;
    }

    /** A CAOS run's length. */
    public Settings timesteps(int length) {
        if (length < 0) {
            throw new IllegalArgumentException("a run cannot have " + length + " time steps");
        }
        timesteps = OptionalInt.of(length);
        return this;
    }

    /** Adds to a CAOS run's initial state a snapshot folder, or {@code ATTRIBUTE=FILE}. */
    public Settings infile(String input) {
        infiles.add(input);
        return this;
    }

    /** Where notes go, such as that there is no OpenCL device. By default they go to standard error. */
    public Settings notices(Consumer<String> sink) {
        notices = sink;
        return this;
    }

    /** @hidden */
    public Settings host(Host given) {
        host = Optional.of(given);
        return this;
    }

    Settings copy() {
        Settings copy = new Settings().seed(seed).device(device).notices(notices);
        copy.parameters.putAll(parameters);
        copy.infiles.addAll(infiles);
        copy.extents = extents;
        copy.timesteps = timesteps;
        copy.host = host;
        return copy;
    }

    long seed() {
        return seed;
    }

    Map<String, String> parameters(List<String> declared) {
        for (String name : parameters.keySet()) {
            requireKnown("parameter", name, declared);
        }
        return new LinkedHashMap<>(parameters);
    }

    Launch launch(Program program, List<String> declared) {
        Host own = host();
        return new Launch(
                program,
                new Overrides(parameters(declared), extents, timesteps, seed),
                infiles,
                own.options(),
                notices,
                own.resumed(),
                own.ranks());
    }

    Placement place(Function<DeviceInfo, Optional<String>> obstacle) {
        return host().placer().apply(obstacle);
    }

    boolean concernsGrid() {
        return extents.isPresent() || timesteps.isPresent() || !infiles.isEmpty();
    }

    static void requireKnown(String what, String name, List<String> known) {
        if (!known.contains(name)) {
            throw VitroException.refused(
                    Suggestions.offer(Diagnostic.error("the program has no " + what + " `" + name + "`"), name, known));
        }
    }

    private Host host() {
        return host.orElseGet(() -> new Host(
                obstacle -> new DeviceChoice(Device::all, obstacle, notices, Communicator.ALONE)
                        .place(device, Optional.empty()),
                Compilation.Options.DEFAULT,
                Optional.empty(),
                Communicator.ALONE));
    }
}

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
import dev.vitro.runtime.gamma.files.Heading;
import dev.vitro.runtime.gamma.files.Infile;
import dev.vitro.runtime.opencl.Device;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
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
    private Optional<String> schedule = Optional.empty();
    private Optional<List<Integer>> parts = Optional.empty();
    private boolean fastMath;
    private final Set<String> only = new LinkedHashSet<>();
    private Optional<Heading> heading = Optional.empty();
    private Optional<Path> trace = Optional.empty();
    private InputStream standardInput = System.in;
    private Optional<Checkpoint> resumed = Optional.empty();
    private Communicator ranks = Communicator.ALONE;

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

    /** Forces a kernel schedule, in place of the one estimated to be fastest. */
    public Settings schedule(String text) {
        schedule = Optional.of(text);
        return this;
    }

    /** The parts that each axis of a CAOS grid is cut into. */
    public Settings psizes(List<Integer> counts) {
        parts = Optional.of(positive(counts));
        return this;
    }

    /** Lets the driver fuse and reorder a CAOS program's floating-point arithmetic. */
    public Settings fastMath(boolean allowed) {
        fastMath = allowed;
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

    /** Adds to the initial state: for CAOS a snapshot folder or {@code ATTRIBUTE=FILE}, for Gamma a file or {@code RELATION=FILE}. */
    public Settings infile(String input) {
        infiles.add(input);
        return this;
    }

    /** Whether Gamma's input tables have a header. By default their first rows are judged. */
    public Settings header(boolean present) {
        heading = Optional.of(present ? new Heading.Header() : new Heading.Rows(0));
        return this;
    }

    /** How many rows at the top of Gamma's input tables are not terms. */
    public Settings headerRows(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("a table cannot have " + count + " header rows");
        }
        heading = Optional.of(new Heading.Rows(count));
        return this;
    }

    /** Adds to the relations that a Gamma result keeps. By default it keeps all. */
    public Settings only(String relation) {
        only.add(relation);
        return this;
    }

    /** The file that gets each of a Gamma run's reactions. */
    public Settings trace(Path file) {
        trace = Optional.of(file);
        return this;
    }

    /** What the infile {@code -} reads. */
    public Settings standardInput(InputStream in) {
        standardInput = in;
        return this;
    }

    /** Where notes go, such as that there is no OpenCL device. By default they go to standard error. */
    public Settings notices(Consumer<String> sink) {
        notices = sink;
        return this;
    }

    /**
     * Makes the run one rank's part of a job, which may go on from a checkpoint.
     *
     * @hidden
     */
    public Settings job(Communicator all, Optional<Checkpoint> checkpoint) {
        ranks = all;
        resumed = checkpoint;
        return this;
    }

    /**
     * Where a run computes. A device that was named and cannot run the program is refused.
     *
     * @param obstacle why a device cannot run the program, if it cannot
     * @hidden
     */
    public Placement place(Function<DeviceInfo, Optional<String>> obstacle) {
        return new DeviceChoice(Device::all, obstacle, notices, ranks).place(device, schedule);
    }

    Settings copy() {
        Settings copy = new Settings()
                .seed(seed)
                .device(device)
                .notices(notices)
                .fastMath(fastMath)
                .job(ranks, resumed);
        copy.parameters.putAll(parameters);
        copy.infiles.addAll(infiles);
        copy.only.addAll(only);
        copy.heading = heading;
        copy.trace = trace;
        copy.standardInput = standardInput;
        copy.extents = extents;
        copy.timesteps = timesteps;
        copy.schedule = schedule;
        copy.parts = parts;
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

    Overrides overrides() {
        return new Overrides(new LinkedHashMap<>(parameters), extents, timesteps, seed);
    }

    Launch launch(Program program) {
        if (heading.isPresent() || !only.isEmpty() || trace.isPresent()) {
            throw VitroException.refused(
                    Diagnostic.error("header, headerRows, only and trace are settings of Gamma programs only"));
        }
        return new Launch(
                program, overrides(), infiles, new Compilation.Options(fastMath, parts), notices, resumed, ranks);
    }

    GammaSettings ofGamma() {
        if (extents.isPresent() || timesteps.isPresent() || parts.isPresent() || fastMath) {
            throw VitroException.refused(
                    Diagnostic.error("dimsizes, psizes, timesteps and fastMath are settings of CAOS programs only"));
        }
        return new GammaSettings(
                infiles.stream().map(Infile::of).toList(),
                heading.orElseGet(Heading.Judged::new),
                standardInput,
                only.stream().map(Infile::relation).distinct().toList(),
                trace,
                notices,
                ranks,
                resumed);
    }

    /** The position of a name among the program's. */
    static int requireKnown(String what, String name, List<String> known) {
        return Suggestions.positionOf(
                name, known, () -> Diagnostic.error("the program has no " + what + " `" + name + "`"));
    }

    private static List<Integer> positive(List<Integer> counts) {
        if (counts.stream().anyMatch(count -> count < 1)) {
            throw new IllegalArgumentException("an axis cannot be cut into " + counts + " parts");
        }
        return List.copyOf(counts);
    }
}

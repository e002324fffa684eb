package dev.vitro.runtime.api;

import dev.vitro.frontend.caos.model.Precision;
import dev.vitro.runtime.DeviceChoice;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.caos.device.LastCompiled;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Drivers;
import dev.vitro.runtime.selfcheck.SelfCheck;
import dev.vitro.runtime.study.ParameterSweep;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * How a program is run. Each setter stands for the option of {@code vitro run} with its name, and returns this. A
 * setting that a program or a call would not honour is refused.
 */
public final class Settings {
    final Map<String, String> parameters = new LinkedHashMap<>();
    final List<String> infiles = new ArrayList<>();
    final List<ParameterSweep> sweeps = new ArrayList<>();
    final List<Path> sweepFiles = new ArrayList<>();
    CaosSettings caos = new CaosSettings();
    GammaSettings gamma = new GammaSettings();
    Optional<Long> seed = Optional.empty();
    Optional<Integer> seeds = Optional.empty();
    String device = "auto";
    Optional<String> schedule = Optional.empty();
    Optional<Path> out = Optional.empty();
    Optional<Path> stats = Optional.empty();
    Optional<Path> checkpoint = Optional.empty();
    OptionalLong checkpointEvery = OptionalLong.empty();
    Optional<Path> resume = Optional.empty();
    Consumer<String> notices = System.err::println;
    Communicator ranks = Communicator.ALONE;

    /** What {@link #resume} or {@link #fork} names, once {@link Model#resolve} has opened it. */
    Optional<Checkpoint> resumed = Optional.empty();

    /** Whether this is one of several runs that differ in their parameters. */
    boolean parametersVary;

    /** What the runs of a study share. */
    Optional<LastCompiled> series = Optional.empty();

    /** @param value a number, a boolean, or text as it would be typed */
    public Settings parameter(String name, Object value) {
        parameters.put(name, value.toString());
        return this;
    }

    public Settings seed(long value) {
        seed = Optional.of(value);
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

    /**
     * Adds to the initial state: for CAOS a snapshot folder, {@code ATTRIBUTE=FILE} or {@code KIND=FILE}; for Gamma a
     * file, {@code RELATION=FILE} or {@code RELATION[COLUMN, ...]=FILE}.
     */
    public Settings infile(String input) {
        infiles.add(input);
        return this;
    }

    /** The folder of a CAOS run or of a study, or the file for a Gamma run's result. */
    public Settings out(Path path) {
        out = Optional.of(path);
        return this;
    }

    /** The file that gets the run's {@link Report} as JSON. */
    public Settings stats(Path file) {
        stats = Optional.of(file);
        return this;
    }

    /** The folder in which the run is saved when it ends or stops. */
    public Settings checkpoint(Path folder) {
        checkpoint = Optional.of(folder);
        return this;
    }

    /** Also saves the run after every so many time steps, or rounds of Gamma. */
    public Settings checkpointEvery(long interval) {
        checkpointEvery = OptionalLong.of(atLeast(1, interval, "steps between checkpoints"));
        return this;
    }

    /** Goes on from the checkpoint in a folder, with its seed, parameters and sizes. */
    public Settings resume(Path folder) {
        resume = Optional.of(folder);
        return this;
    }

    /**
     * Starts a new CAOS run from the checkpoint in a folder, which it leaves alone. The seed, and parameters that do not
     * change the grid, may differ from the checkpoint's.
     */
    public Settings fork(Path folder) {
        caos.fork = Optional.of(folder);
        return this;
    }

    /** Makes a study, with a run for each value of a parameter and each combination with the other sweeps. */
    public Settings sweep(String parameter, List<?> values) {
        sweeps.add(new ParameterSweep(
                parameter, values.stream().map(Object::toString).toList()));
        return this;
    }

    /** Makes a study, with a run for each row of a table whose header names parameters. It combines as a sweep does. */
    public Settings sweepFile(Path table) {
        sweepFiles.add(table);
        return this;
    }

    /** Makes a study, with so many seeds for each combination, counting from the {@link #seed}. */
    public Settings seeds(int count) {
        seeds = Optional.of((int) atLeast(1, count, "seeds"));
        return this;
    }

    /** Where notes go, such as that there is no OpenCL device. By default they go to standard error. */
    public Settings notices(Consumer<String> sink) {
        notices = sink;
        return this;
    }

    /** Makes {@link Model#run} this rank's part of an MPI job, all of whose ranks make the same call. */
    public Settings ranks(Communicator job) {
        ranks = job;
        return this;
    }

    /** A CAOS run's length. */
    public Settings timesteps(int length) {
        caos.timesteps = Optional.of((int) atLeast(0, length, "time steps"));
        return this;
    }

    /** A CAOS grid's extents, in the order of its axes. */
    public Settings dimsizes(List<Integer> sizes) {
        caos.extents = Optional.of(List.copyOf(sizes));
        return this;
    }

    /** The parts that each axis of a CAOS grid is cut into. */
    public Settings psizes(List<Integer> counts) {
        counts.forEach(count -> atLeast(1, count, "parts of an axis"));
        caos.parts = Optional.of(List.copyOf(counts));
        return this;
    }

    /** Lets the driver fuse and reorder a CAOS program's floating-point arithmetic. */
    public Settings fastMath(boolean allowed) {
        caos.fastMath = allowed;
        return this;
    }

    /** Runs each {@code double} of a CAOS program as a {@code float}, for devices that have none. */
    public Settings singlePrecision(boolean single) {
        caos.precision = Optional.of(single ? Precision.SINGLE : Precision.DOUBLE);
        return this;
    }

    /** Whether Gamma's input tables have a header. By default their first rows are judged. */
    public Settings header(boolean present) {
        gamma.header = Optional.of(present);
        gamma.headerRows = Optional.empty();
        return this;
    }

    /** How many rows at the top of Gamma's input tables are not terms. */
    public Settings headerRows(int count) {
        gamma.headerRows = Optional.of((int) atLeast(0, count, "header rows"));
        gamma.header = Optional.empty();
        return this;
    }

    /** Adds to the relations that a Gamma result keeps. By default it keeps all. */
    public Settings only(String relation) {
        gamma.only.add(relation);
        return this;
    }

    /** Ends a Gamma run with the round that reaches this total of reactions. */
    public Settings maxReactions(long total) {
        gamma.maxReactions = Optional.of(atLeast(0, total, "reactions"));
        return this;
    }

    /** The file that gets each of a Gamma run's reactions. */
    public Settings trace(Path file) {
        gamma.trace = Optional.of(file);
        return this;
    }

    /** What Gamma's infile {@code -} reads. */
    public Settings standardInput(InputStream in) {
        gamma.standardInput = in;
        return this;
    }

    /** Where {@link Model#run} writes a Gamma result that has no {@link #out}. */
    public Settings standardOutput(OutputStream stream) {
        gamma.standardOutput = stream;
        return this;
    }

    long seed() {
        return seed.orElse(0L);
    }

    boolean asksForStudy() {
        return !sweeps.isEmpty() || !sweepFiles.isEmpty() || seeds.isPresent();
    }

    /** Collective: where a run computes. A device that was named and cannot run the program is refused. */
    Placement place(Placement.Requirements requirements) {
        return new DeviceChoice(Drivers::installed, new SelfCheck(), requirements, notices, ranks)
                .place(device, schedule);
    }

    Settings copy() {
        Settings copy = copyOfOneRun();
        copy.sweeps.addAll(sweeps);
        copy.sweepFiles.addAll(sweepFiles);
        copy.seeds = seeds;
        copy.stats = stats;
        copy.ranks = ranks;
        return copy;
    }

    /** Without what belongs to a study as a whole. */
    Settings copyOfOneRun() {
        Settings copy = new Settings().device(device).notices(notices);
        copy.parameters.putAll(parameters);
        copy.infiles.addAll(infiles);
        copy.caos = caos.copy();
        copy.gamma = gamma.copy();
        copy.seed = seed;
        copy.parametersVary = parametersVary;
        copy.series = series;
        copy.schedule = schedule;
        copy.out = out;
        copy.checkpoint = checkpoint;
        copy.checkpointEvery = checkpointEvery;
        copy.resume = resume;
        copy.resumed = resumed;
        return copy;
    }

    private static long atLeast(long least, long value, String what) {
        if (value < least) {
            throw new IllegalArgumentException("there cannot be " + value + " " + what);
        }
        return value;
    }
}

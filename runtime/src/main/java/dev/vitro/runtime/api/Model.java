package dev.vitro.runtime.api;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.Checkpoints;
import dev.vitro.runtime.checkpoint.Identity;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.NumberedFolder;
import dev.vitro.runtime.study.Study;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A checked program of either language, which can be run or opened any number of times. */
public abstract sealed class Model permits CaosProgram, GammaProgram {
    /** The type and the default are as a program would write them. */
    public record Parameter(String name, String type, String defaultValue, String description) {}

    private final List<Source> sources;
    private final List<Path> files;
    private final List<Diagnostic> warnings;
    private final double checkSeconds;

    /**
     * @param sources the program and the files that it links
     * @param files where they were read from
     * @param started when checking began, by {@link System#nanoTime}
     */
    Model(List<Source> sources, List<Path> files, List<Diagnostic> warnings, long started) {
        this.sources = sources;
        this.files = files;
        this.warnings = warnings;
        checkSeconds = (System.nanoTime() - started) / 1e9;
    }

    public final List<String> warnings() {
        return warnings.stream().map(Diagnostic::render).toList();
    }

    /** The parameters' names. */
    public final List<String> parameters() {
        return declarations().stream().map(Parameter::name).toList();
    }

    public abstract List<Parameter> declarations();

    /** The tables that each need a file, by name, with how each is declared and described. */
    public Map<String, String> tables() {
        return Map.of();
    }

    /** Builds the kernels and makes the initial state, for the caller to advance. */
    public abstract Run open(Settings settings);

    /** The OpenCL that a run would build. */
    public final String emit(Settings settings) {
        return emit(settings, Stage.OPENCL);
    }

    /** What a stage of the compiler makes of the program. */
    public abstract String emit(Settings settings, Stage stage);

    /** Does what {@code vitro run} does: runs to the end and writes the results, or makes a study's runs. */
    public final Report run(Settings settings) {
        return run(settings, Monitor.NONE);
    }

    /** The same, with a monitor that follows the run and may stop it. */
    public final Report run(Settings asked, Monitor monitor) {
        Stopwatch stopwatch = new Stopwatch(monitor, checkSeconds);
        stopwatch.enter(Monitor.Phase.PREPARE);
        Optional<Path> saveIn = asked.checkpoint.or(() -> asked.resume);
        if (asked.asksForStudy() && saveIn.isPresent()) {
            throw VitroException.refused(
                    Diagnostic.error("a checkpoint does not apply to a study, which saves each run"));
        }
        if (asked.checkpointEvery.isPresent() && saveIn.isEmpty()) {
            throw VitroException.refused(
                    Diagnostic.error("--checkpoint-every needs a folder").withHelp("add --checkpoint FOLDER"));
        }
        try (RunFiles used = new RunFiles(asked.ranks)) {
            files.forEach(used::reads);
            asked.stats.ifPresent(file -> used.writes("--stats", file));
            saveIn.ifPresent(used::ownFolder);
            Settings settings = resolve(asked);
            sparedBy(settings).forEach(used::reads);
            Outcome outcome = settings.asksForStudy()
                    ? new ModelStudy(this, settings).run(used, stopwatch)
                    : runOnce(
                            settings,
                            used,
                            saveIn.map(folder -> checkpointsIn(folder, settings, settings.resume)),
                            stopwatch);
            // No run is reported as done while another rank may yet fail.
            settings.ranks.barrier();
            Report report = new Report(outcome, settings.seed(), settings.ranks.size(), stopwatch.seconds());
            settings.stats.filter(file -> settings.ranks.isFirst()).ifPresent(report::writeStatistics);
            return report;
        }
    }

    /** Collective: one run with its files, from resolved settings. */
    abstract Outcome runOnce(Settings settings, RunFiles files, Optional<Checkpoints> checkpoints, Monitor monitor);

    /** Refuses the other language's settings. */
    abstract void requireOwn(Settings settings);

    /** Refuses settings that a study's run could not take. It reads no input and uses no device. */
    abstract void checkForStudy(Settings settings);

    /** Whether a run with these resolved settings is too small to keep a device busy. */
    boolean isSmall(Settings settings) {
        return false;
    }

    /** The files that a run with these resolved settings must leave alone, beside its program and its infiles. */
    List<Path> sparedBy(Settings settings) {
        return List.of();
    }

    /** Where a study's run that has a folder writes. */
    abstract Study.Layout studyLayout();

    /** The name of the program's file. */
    final String name() {
        return files.isEmpty()
                ? sources.get(0).name()
                : files.get(0).getFileName().toString();
    }

    final String fingerprint() {
        return Identity.fingerprintOf(sources);
    }

    /** Collective: makes the folder of a run that names none. */
    final Path newFolder(Communicator ranks) {
        String stem = name().replaceFirst("\\.[^.]*$", "").replaceAll("[/\\\\]", "-");
        return Path.of(ranks.fromFirst(() -> NumberedFolder.create(stem).toString()));
    }

    /** A checked copy of the settings, with the seed and the parameters of the checkpoint that they resume. */
    Settings resolve(Settings asked) {
        requireOwn(asked);
        asked.parameters.keySet().forEach(name -> positionOf("parameter", name, parameters()));
        Settings settings = asked.copy();
        if (asked.resume.isPresent()) {
            settings.resumed = Optional.of(Checkpoint.open(asked.resume.get(), name(), fingerprint()));
            Identity saved = settings.resumed.get().identity();
            Checkpoint.requireSame("--seed", asked.seed, saved.seed());
            for (Parameter parameter : declarations()) {
                Checkpoint.requireSame(
                        "`" + parameter.name() + "`",
                        Optional.ofNullable(asked.parameters.get(parameter.name())),
                        saved.parameters().getOrDefault(parameter.name(), parameter.defaultValue()));
            }
            settings.seed(saved.seed()).parameters.clear();
            settings.parameters.putAll(saved.parameters());
        }
        return settings;
    }

    /** The same for a {@link Run}, whose caller decides what is written and when. */
    final Settings resolveToOpen(Settings asked) {
        if (asked.asksForStudy()
                || asked.out.isPresent()
                || asked.stats.isPresent()
                || asked.checkpoint.isPresent()
                || asked.checkpointEvery.isPresent()
                || asked.ranks.size() > 1) {
            throw VitroException.refused(Diagnostic.error(
                    "out, stats, checkpoint, sweep, sweepFile, seeds and ranks are settings of `run` only"));
        }
        return resolve(asked);
    }

    /** @param own the folder of a checkpoint that this run may replace */
    final Checkpoints checkpointsIn(Path folder, Settings settings, Optional<Path> own) {
        Identity identity = new Identity(name(), fingerprint(), settings.seed(), settings.parameters);
        return new Checkpoints(folder, settings.checkpointEvery, identity, own, settings.ranks);
    }

    /** The position of a name among the program's. */
    static int positionOf(String what, String name, List<String> known) {
        return Suggestions.positionOf(
                name, known, () -> Diagnostic.error("the program has no " + what + " `" + name + "`"));
    }
}

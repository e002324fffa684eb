package dev.vitro.runtime.api;

import dev.vitro.frontend.gamma.Gamma;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.checkpoint.Checkpoints;
import dev.vitro.runtime.format.SourceFile;
import dev.vitro.runtime.gamma.Engines;
import dev.vitro.runtime.gamma.engine.Input;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.files.Infile;
import dev.vitro.runtime.gamma.files.SavedMemory;
import dev.vitro.runtime.study.Study;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A checked Gamma program. */
public final class GammaProgram extends Model {
    private static final Path MEMORY = Path.of("memory.txt");

    private final Program program;

    private GammaProgram(Source source, List<Path> files, long started, Checked<Program> checked) {
        super(List.of(source), files, checked.warnings(), started);
        program = checked.program();
    }

    public static GammaProgram compile(Path file) {
        return compile(file, true);
    }

    /** @param hasInput whether terms will also come from outside; if not, filters that no term can match are warned of */
    public static GammaProgram compile(Path file, boolean hasInput) {
        return compile(SourceFile.read(file), List.of(file), hasInput);
    }

    /** @param name what messages call the text */
    public static GammaProgram compile(String name, String text) {
        return compile(new Source(name, text), List.of(), true);
    }

    @Override
    public List<Parameter> declarations() {
        return program.parameters().stream()
                .map(parameter -> new Parameter(
                        parameter.name(), parameter.type(), parameter.preset().toString(), parameter.description()))
                .toList();
    }

    /** A solution that holds what {@code @init} makes, and the terms of the settings' files. */
    @Override
    public Solution open(Settings settings) {
        return open(settings, List.of());
    }

    /** The same with some more terms. */
    public Solution open(Settings settings, Iterable<Term> terms) {
        Settings resolved = resolveToOpen(settings);
        if (resolved.resumed.isPresent() && terms.iterator().hasNext()) {
            throw VitroException.refused(Diagnostic.error("a resumed run takes no further terms"));
        }
        GammaRunner.checkFiles(resolved, new RunFiles(resolved.ranks));
        return new Solution(this, resolved, prepare(resolved, terms));
    }

    /** Gamma has no graph and no circuit. Its OpenCL starts with the plan, as a comment. */
    @Override
    public String emit(Settings settings, Stage stage) {
        if (stage != Stage.OPENCL && stage != Stage.PLAN) {
            throw VitroException.refused(Diagnostic.error("a Gamma program has only the stages `plan` and `opencl`"));
        }
        PreparedRun run = prepare(resolve(settings), List.of());
        Placement.Devices devices = settings.place(run::obstacle).requireDevices();
        return stage == Stage.PLAN
                ? Engines.describe(run, devices, settings.gamma.trace.isPresent())
                : Engines.emit(run, devices, settings.gamma.trace.isPresent());
    }

    /** Collective: reads the input, unless the run is resumed, and plans for it. */
    PreparedRun prepare(Settings settings, Iterable<Term> terms) {
        Program bound = program.bind(settings.parameters);
        List<Infile> infiles = settings.infiles.stream().map(Infile::of).toList();
        if (infiles.stream().filter(Infile::isStandardInput).count() > 1) {
            throw VitroException.refused(Diagnostic.error("only one --infile can read standard input"));
        }
        Consumer<Input> reader = input -> {
            infiles.forEach(
                    infile -> infile.read(input, bound, settings.gamma.heading(), settings.gamma.standardInput));
            terms.forEach(term -> input.add(term.inMemory()));
        };
        PreparedRun run = settings.resumed.isPresent()
                ? new PreparedRun(bound, SavedMemory.inputSummaryIn(settings.resumed.get()), settings.seed())
                : new PreparedRun(bound, reader, settings.seed(), settings.ranks);
        settings.gamma.relations().forEach(run::requireRelation);
        return run;
    }

    @Override
    Outcome runOnce(Settings settings, RunFiles files, Optional<Checkpoints> checkpoints, Monitor monitor) {
        return new GammaRunner(settings, checkpoints, monitor).run(this, files);
    }

    @Override
    void requireOwn(Settings settings) {
        if (!settings.caos.isDefault()) {
            throw VitroException.refused(
                    Diagnostic.error(
                            "dimsizes, psizes, timesteps, fastMath, singlePrecision and fork are settings of CAOS programs only"));
        }
    }

    @Override
    void checkForStudy(Settings settings) {
        if (settings.gamma.trace.isPresent()) {
            throw VitroException.refused(Diagnostic.error("--trace does not apply to a study"));
        }
        program.bind(settings.parameters);
    }

    @Override
    Study.Layout studyLayout() {
        return new Study.Layout(MEMORY, List.of(MEMORY), List.of());
    }

    private static GammaProgram compile(Source source, List<Path> files, boolean hasInput) {
        return new GammaProgram(source, files, System.nanoTime(), Gamma.check(source, hasInput));
    }
}

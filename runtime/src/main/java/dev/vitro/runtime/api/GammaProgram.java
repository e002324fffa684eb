package dev.vitro.runtime.api;

import dev.vitro.frontend.gamma.Gamma;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.runtime.format.SourceFile;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.files.Infile;
import java.nio.file.Path;
import java.util.List;

/** A checked Gamma program, from which any number of solutions can be opened. */
public final class GammaProgram {
    private final Checked<Program> checked;

    private GammaProgram(Checked<Program> checked) {
        this.checked = checked;
    }

    public static GammaProgram compile(Path file) {
        return compile(SourceFile.read(file), true);
    }

    /**
     * @param hasInput whether terms will also come from outside, so that no filter is warned of
     * @hidden
     */
    public static GammaProgram compile(Source source, boolean hasInput) {
        return new GammaProgram(Gamma.check(source, hasInput));
    }

    /** @param name what messages call the text */
    public static GammaProgram compile(String name, String text) {
        return compile(new Source(name, text), true);
    }

    /**
     * The file that an {@link Settings#infile} names.
     *
     * @hidden
     */
    public static Path fileOf(String infile) {
        return Infile.of(infile).file();
    }

    public List<String> warnings() {
        return checked.warnings().stream().map(Diagnostic::render).toList();
    }

    public List<String> parameters() {
        return checked.program().parameters().stream()
                .map(parameter -> parameter.name())
                .toList();
    }

    /** @hidden */
    public Checked<Program> checked() {
        return checked;
    }

    /** A solution that holds what {@code @init} makes, and the terms of the settings' files. */
    public Solution open(Settings settings) {
        return open(settings, List.of());
    }

    /** The same with some more terms. */
    public Solution open(Settings settings, Iterable<Term> terms) {
        GammaSettings own = settings.ofGamma();
        PreparedRun job = own.job(bind(settings), terms, settings.seed());
        own.warnOfImpossibleRelations(job);
        return new Solution(job, settings.place(job::obstacle), own);
    }

    /** The plan, and the OpenCL that a solution may build. */
    public String emit(Settings settings) {
        GammaSettings own = settings.ofGamma();
        PreparedRun job = own.job(bind(settings), List.of(), settings.seed());
        return job.emit(
                settings.place(job::obstacle).requireDevices(), own.trace().isPresent());
    }

    private Program bind(Settings settings) {
        return checked.program().bind(settings.parameters(parameters()));
    }
}

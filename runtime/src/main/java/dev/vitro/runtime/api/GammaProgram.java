package dev.vitro.runtime.api;

import dev.vitro.frontend.gamma.Gamma;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.runtime.format.SourceFile;
import dev.vitro.runtime.gamma.Job;
import java.nio.file.Path;
import java.util.List;

/** A checked Gamma program, from which any number of solutions can be opened. */
public final class GammaProgram {
    private final Checked<Program> checked;

    private GammaProgram(Source source) {
        checked = Gamma.check(source, true);
    }

    public static GammaProgram compile(Path file) {
        return new GammaProgram(SourceFile.read(file));
    }

    /** @param name what messages call the text */
    public static GammaProgram compile(String name, String text) {
        return new GammaProgram(new Source(name, text));
    }

    public List<String> warnings() {
        return checked.warnings().stream().map(Diagnostic::render).toList();
    }

    public List<String> parameters() {
        return checked.program().parameters().stream()
                .map(parameter -> parameter.name())
                .toList();
    }

    /** A solution that holds what {@code @init} makes, and the terms of the settings' files. */
    public Solution open(Settings settings) {
        return open(settings, List.of());
    }

    /** The same with some more terms. */
    public Solution open(Settings settings, Iterable<Term> terms) {
        GammaSettings own = settings.ofGamma();
        Job job = own.job(bind(settings), terms, settings.seed());
        own.warnOfImpossibleRelations(job);
        return new Solution(job, settings.place(job::obstacle), own);
    }

    /** The plan, and the OpenCL that a solution may build. */
    public String emit(Settings settings) {
        GammaSettings own = settings.ofGamma();
        Job job = own.job(bind(settings), List.of(), settings.seed());
        return job.emit(
                settings.place(job::obstacle).requireDevices(), own.trace().isPresent());
    }

    private Program bind(Settings settings) {
        return checked.program().bind(settings.parameters(parameters()));
    }
}

package dev.vitro.runtime.api;

import dev.vitro.frontend.gamma.Gamma;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.SourceFile;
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

    /** A solution that holds what {@code @init} makes. */
    public Solution open(Settings settings) {
        return open(settings, List.of());
    }

    /** A solution that holds what {@code @init} makes, and the given terms. */
    public Solution open(Settings settings, Iterable<Term> terms) {
        if (settings.concernsGrid()) {
            throw VitroException.refused(Diagnostic.error(
                    "dimsizes, psizes, timesteps, fastMath and infile are settings of CAOS programs only"));
        }
        return Solution.open(checked.program().bind(settings.parameters(parameters())), settings.copy(), terms);
    }
}

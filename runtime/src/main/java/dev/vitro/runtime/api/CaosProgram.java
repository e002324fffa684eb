package dev.vitro.runtime.api;

import dev.vitro.frontend.caos.Caos;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.runtime.caos.Launch;
import dev.vitro.runtime.format.SourceFile;
import java.nio.file.Path;
import java.util.List;

/** A checked CAOS program, from which any number of simulations can be opened. */
public final class CaosProgram {
    private final Checked<Program> checked;

    private CaosProgram(Source source, List<Source> linked) {
        checked = Caos.check(source, linked);
    }

    /** @param linked the files of OpenCL functions that the program's externs name */
    public static CaosProgram compile(Path file, Path... linked) {
        return compile(SourceFile.read(file), List.of(linked));
    }

    /** @hidden */
    public static CaosProgram compile(Source source, List<Path> linked) {
        return new CaosProgram(source, linked.stream().map(SourceFile::read).toList());
    }

    /** @param name what messages call the text */
    public static CaosProgram compile(String name, String text) {
        return compile(new Source(name, text), List.of());
    }

    public List<String> warnings() {
        return checked.warnings().stream().map(Diagnostic::render).toList();
    }

    public List<String> parameters() {
        return checked.program().parameters().stream()
                .map(Symbol.Parameter::name)
                .toList();
    }

    /** Builds the kernels and makes the initial state. */
    public Simulation open(Settings settings) {
        try (Launch launch = launch(settings)) {
            launch.allowSaving();
            return open(settings, launch);
        }
    }

    /** @hidden */
    public Checked<Program> checked() {
        return checked;
    }

    /**
     * Refuses parameters and sizes that the program cannot take. It reads no input and uses no device.
     *
     * @hidden
     */
    public void check(Settings settings) {
        Setup.of(checked.program(), settings.overrides());
    }

    /**
     * The first half of opening, which reads the inputs and uses no device.
     *
     * @hidden
     */
    public Launch launch(Settings settings) {
        return settings.launch(checked.program());
    }

    /**
     * The second half. Fields can be read and written only if the launch allows saving.
     *
     * @hidden
     */
    public Simulation open(Settings settings, Launch launch) {
        return new Simulation(this, settings, launch);
    }
}

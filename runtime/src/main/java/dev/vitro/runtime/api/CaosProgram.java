package dev.vitro.runtime.api;

import dev.vitro.frontend.caos.Caos;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.runtime.caos.Launch;
import dev.vitro.runtime.format.SourceFile;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A checked CAOS program, from which any number of simulations can be opened. */
public final class CaosProgram {
    private final Checked<Program> checked;

    /** @hidden */
    public CaosProgram(Program program) {
        this(new Checked<>(program, List.of()));
    }

    private CaosProgram(Checked<Program> checked) {
        this.checked = checked;
    }

    /** @param linked the files of OpenCL functions that the program's externs name */
    public static CaosProgram compile(Path file, Path... linked) {
        return new CaosProgram(Caos.check(
                SourceFile.read(file), Stream.of(linked).map(SourceFile::read).toList()));
    }

    /** @param name what messages call the text */
    public static CaosProgram compile(String name, String text) {
        return new CaosProgram(Caos.check(new Source(name, text), List.of()));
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

    /**
     * The first half of opening, which reads the inputs and uses no device.
     *
     * @hidden
     */
    public Launch launch(Settings settings) {
        return settings.launch(checked.program(), parameters());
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

package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Source;
import dev.vitro.runtime.api.GammaProgram;
import java.nio.file.Path;
import java.util.List;

/** Gamma on the command line. */
final class GammaLanguage implements Language {
    static final Option<String> INFILE = Option.text(
                    "--infile",
                    "PATH",
                    "Initial terms: a text file, - for standard input, or RELATION=FILE (csv, npy). Repeatable.")
            .orOneDash();

    static final Option<Boolean> HEADER = Option.flag("--header", "The first row of each input table is a header.");

    static final Option<Boolean> NO_HEADER = Option.flag("--no-header", "Every row of each input table is a term.");

    static final Option<Long> HEADER_ROWS =
            Option.whole("--header-rows", 0, Integer.MAX_VALUE, "The first N rows of each input table are not terms.");
    static final Option<Path> OUT = Option.path(
            "--out", "FILE", "Where the result goes (default: standard output). A .csv or .npy takes one relation.");

    static final Option<String> ONLY = Option.text("--only", "RELATION", "Write just this relation. Repeatable.");

    static final Option<Long> MAX_REACTIONS = Option.whole(
            "--max-reactions", 0, Long.MAX_VALUE, "Stop at the end of the round that reaches N reactions.");

    static final Option<Path> TRACE = Option.path("--trace", "FILE", "Write each reaction, one on a line.");

    @Override
    public String ending() {
        return ".gamma";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(INFILE, HEADER, NO_HEADER, HEADER_ROWS, OUT, ONLY, MAX_REACTIONS, TRACE);
    }

    @Override
    public List<Option<?>> checkOptions() {
        return List.of(INFILE);
    }

    @Override
    public Checked<Model> check(Source source, Arguments arguments) {
        GammaProgram program =
                GammaProgram.compile(source, arguments.has(INFILE) || arguments.has(CheckpointOptions.RESUME));
        return new Checked<>(new GammaModel(program), program.checked().warnings());
    }
}

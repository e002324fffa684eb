package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.api.GammaProgram;
import dev.vitro.runtime.api.Model;
import dev.vitro.runtime.api.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Gamma on the command line. */
final class GammaLanguage implements Language {
    static final Option<String> INFILE = Option.text(
                    "--infile",
                    "PATH",
                    "Initial terms: a text file, or RELATION=FILE or 'RELATION[COLUMN, ...]=FILE' for a table or .npy."
                            + " The file - is standard input. Repeatable.")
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
    public Model compile(Path file, Arguments arguments) {
        return GammaProgram.compile(file, arguments.has(INFILE) || arguments.has(Options.RESUME));
    }

    @Override
    public void configure(Settings settings, Arguments arguments) {
        List<String> headings = Stream.of(HEADER, NO_HEADER, HEADER_ROWS)
                .filter(arguments::has)
                .map(Option::name)
                .toList();
        if (headings.size() > 1) {
            throw VitroException.refused(Diagnostic.error(String.join(" and ", headings) + " contradict each other"));
        }
        if (!headings.isEmpty()) {
            settings.header(arguments.has(HEADER));
        }
        arguments.get(HEADER_ROWS).map(Long::intValue).ifPresent(settings::headerRows);
        arguments.all(INFILE).forEach(settings::infile);
        arguments.all(ONLY).forEach(settings::only);
        arguments.get(MAX_REACTIONS).ifPresent(settings::maxReactions);
        arguments.get(TRACE).ifPresent(settings::trace);
    }
}

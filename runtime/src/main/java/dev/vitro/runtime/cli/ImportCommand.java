package dev.vitro.runtime.cli;

import dev.vitro.runtime.golly.GollyImport;
import java.nio.file.Path;
import java.util.List;

/** {@code vitro import}. */
final class ImportCommand implements Command {
    @Override
    public String name() {
        return "import";
    }

    @Override
    public String summary() {
        return "Print a CAOS program for one of Golly's rules: a rule string, a .rule file or a pattern's rule.";
    }

    @Override
    public ExitCode execute(List<String> words, Terminal terminal) {
        Option<Path> rules =
                Option.path("--rules", "FOLDER", "Where to look for a named rule before Golly's folders. Repeatable.");
        Arguments.withPaths(this, List.of("RULE"), List.of(rules), words, terminal)
                .map(arguments -> new GollyImport(arguments.all(rules)).program(arguments.operand(0)))
                .ifPresent(terminal::print);
        return ExitCode.DONE;
    }
}

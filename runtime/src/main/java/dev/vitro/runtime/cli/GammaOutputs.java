package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.api.GammaProgram;
import dev.vitro.runtime.api.Multiset;
import dev.vitro.runtime.format.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The files that a command line has a Gamma run write. */
record GammaOutputs(Request request) {
    /** Refuses, before anything runs, outputs that could not be written or that would replace an input or each other. */
    void check() {
        Arguments arguments = request.arguments();
        List<Path> inputs = new ArrayList<>(List.of(request.program()));
        for (String infile : arguments.all(GammaLanguage.INFILE)) {
            inputs.add(GammaProgram.fileOf(infile));
        }
        Map<Path, String> taken = new HashMap<>();
        for (Option<Path> option : List.of(GammaLanguage.OUT, GammaLanguage.TRACE, Options.STATS)) {
            arguments.get(option).ifPresent(output -> {
                inputs.forEach(input -> FileErrors.refuseToOverwrite(output, input));
                String other = taken.put(output.toAbsolutePath().normalize(), option.name());
                if (other != null && (Files.isRegularFile(output) || !Files.exists(output))) {
                    throw VitroException.refused(
                            Diagnostic.error(other + " and " + option.name() + " name the same file"));
                }
                FileErrors.requireWritable(output);
            });
        }
        Optional<Path> table = arguments.get(GammaLanguage.OUT).filter(Multiset::isTable);
        if (table.isPresent() && Set.copyOf(arguments.all(GammaLanguage.ONLY)).size() != 1) {
            throw VitroException.refused(Diagnostic.error(table.get() + " is a table, which holds one relation")
                    .withHelp("choose it with --only RELATION, or give --out another ending"));
        }
    }

    /** Collective. */
    void write(Multiset result) {
        Optional<Path> file = request.arguments().get(GammaLanguage.OUT);
        Optional<String> obstacle = file.flatMap(result::obstacle);
        if (file.isPresent() && obstacle.isEmpty()) {
            result.write(file.get());
            return;
        }
        try {
            result.write(request.terminal().out());
        } catch (IOException e) {
            throw FileErrors.writing("standard output", e);
        }
        if (obstacle.isPresent()) {
            // No rank fails before the terms are out.
            request.ranks().barrier();
            throw VitroException.failed(
                    Diagnostic.error(obstacle.get()).withHelp("the terms have gone to standard output instead"));
        }
    }
}

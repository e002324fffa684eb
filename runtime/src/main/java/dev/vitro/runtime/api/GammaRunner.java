package dev.vitro.runtime.api;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.checkpoint.Checkpoints;
import dev.vitro.runtime.format.Counts;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.gamma.files.Infile;
import dev.vitro.runtime.study.Study;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Runs a Gamma program to its end, with its checkpoints, and writes the result. */
final class GammaRunner {
    private final Settings settings;
    private final Optional<Checkpoints> checkpoints;
    private final Monitor monitor;
    private long due = Long.MAX_VALUE;

    GammaRunner(Settings settings, Optional<Checkpoints> checkpoints, Monitor monitor) {
        this.settings = settings;
        this.checkpoints = checkpoints;
        this.monitor = monitor;
    }

    /** Refuses outputs that could not be written, or that would replace an input or each other. */
    static void checkFiles(Settings settings, RunFiles files) {
        settings.infiles.forEach(infile -> files.reads(Infile.of(infile).file()));
        Optional<Path> table = settings.out.filter(Multiset::isTable);
        if (table.isPresent() && settings.gamma.relations().size() != 1) {
            throw VitroException.refused(Diagnostic.error(table.get() + " is a table, which holds one relation")
                    .withHelp("choose it with --only RELATION, or give --out another ending"));
        }
        settings.out.filter(Files::isRegularFile).ifPresent(file -> Study.refuseFolder(file.resolveSibling("")));
        settings.out.ifPresent(file -> files.writes("--out", file));
        settings.gamma.trace.ifPresent(file -> files.writes("--trace", file));
    }

    /** Collective. */
    Outcome run(GammaProgram program, RunFiles files) {
        checkFiles(settings, files);
        settings.out.ifPresent(files::ownFile);
        monitor.enter(settings.infiles.isEmpty() ? Monitor.Phase.PREPARE : Monitor.Phase.READ);
        Multiset result;
        Outcome outcome;
        try (Solution solution = new Solution(program, settings, program.prepare(settings, List.of()))) {
            if (settings.checkpointEvery.isPresent()) {
                // A run that is saved as it goes is also saved as it starts, as its input may not be there to be read
                // again.
                due = settings.resumed.isEmpty() ? 0 : checkpoints.orElseThrow().dueAfter(solution.rounds());
            }
            monitor.enter(Monitor.Phase.RUN);
            Optional<String> stopped = solution.run(Long.MAX_VALUE, () -> beforeRound(solution));
            monitor.enter(Monitor.Phase.WRITE);
            checkpoints.ifPresent(solution::save);
            result = solution.result();
            String missing = result.missing() == 0
                    ? ""
                    : "\n  the result lacks " + Counts.of(result.missing(), "term")
                            + " of `@init`, for which there is no room";
            outcome = solution.outcome().endedWith(settings.out, stopped.map(reason -> reason + missing));
        }
        // The device's memory is free again before the result is sorted.
        write(result);
        return outcome;
    }

    /** Collective: shows progress, saves the run if that is due, and says whether to stop. */
    private boolean beforeRound(Solution solution) {
        monitor.progress("reactions", solution.reactions(), OptionalLong.empty(), solution.size() + " terms");
        if (solution.rounds() >= due) {
            solution.save(checkpoints.orElseThrow());
            due = checkpoints.get().dueAfter(solution.rounds());
        }
        return settings.ranks.any(monitor.stopRequested());
    }

    /** Collective. */
    private void write(Multiset result) {
        Optional<String> obstacle = settings.out.flatMap(result::obstacle);
        if (settings.out.isPresent() && obstacle.isEmpty()) {
            result.write(settings.out.get());
            return;
        }
        try {
            result.write(settings.gamma.standardOutput);
        } catch (IOException e) {
            throw FileErrors.writing("standard output", e);
        }
        if (obstacle.isPresent()) {
            // No rank fails before the terms are out.
            settings.ranks.barrier();
            throw VitroException.failed(
                    Diagnostic.error(obstacle.get()).withHelp("the terms have gone to standard output instead"));
        }
    }
}

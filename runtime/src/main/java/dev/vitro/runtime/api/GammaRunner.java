package dev.vitro.runtime.api;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.checkpoint.Checkpoints;
import dev.vitro.runtime.format.Counts;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.gamma.engine.Effort;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.files.Infile;
import dev.vitro.runtime.gamma.files.TraceWriter;
import dev.vitro.runtime.study.Study;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Runs a Gamma program to its end, with its checkpoints, and writes the result. */
final class GammaRunner {
    /** A rule is named once it has made so many probes in all, and so many for each of its reactions and each term. */
    private static final long NOTABLE_PROBES = 1L << 29;

    private static final long NOTABLE_PROBES_EACH = 1000;

    private final Set<Span> noted = new HashSet<>();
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
        PreparedRun prepared = program.prepare(settings, List.of());
        try (Solution solution = new Solution(program, settings, prepared)) {
            if (settings.checkpointEvery.isPresent()) {
                // A run that is saved as it goes is also saved as it starts, as its input may not be there to be read
                // again.
                due = settings.resumed.isEmpty() ? 0 : checkpoints.orElseThrow().dueAfter(solution.rounds());
            }
            monitor.enter(Monitor.Phase.RUN);
            Optional<String> stopped = solution.run(Long.MAX_VALUE, () -> beforeRound(solution, prepared));
            monitor.enter(Monitor.Phase.WRITE);
            checkpoints.ifPresent(folder -> saveAtEnd(solution, folder));
            result = solution.result();
            String missing = result.missing() == 0
                    ? ""
                    : "\n  the result lacks " + Counts.of(result.missing(), "term")
                            + " of `@init`, for which there is no room";
            outcome = withEffort(solution.outcome(), prepared)
                    .endedWith(settings.out, stopped.map(reason -> reason + missing));
        }
        // The device's memory is free again before the result is sorted.
        write(result);
        return outcome;
    }

    /** Collective. */
    private void saveAtEnd(Solution solution, Checkpoints folder) {
        if (solution.owesOnce()) {
            note("finishing a `@once` rule, as a checkpoint cannot hold part of one");
        }
        if (solution.finishOnce().isEmpty()) {
            solution.save(folder);
        } else {
            note("there is no room to finish it, so " + folder.folder() + " stays as it was");
        }
    }

    private void note(String text) {
        if (settings.ranks.isFirst()) {
            settings.notices.accept("note: " + text);
        }
    }

    /** Collective: shows progress, saves the run if that is due, and says whether to stop. */
    private boolean beforeRound(Solution solution, PreparedRun prepared) {
        monitor.progress("reactions", solution.reactions(), OptionalLong.empty(), solution.size() + " terms");
        if (settings.ranks.isFirst()) {
            noteCostlyRules(solution, prepared);
        }
        if (solution.rounds() >= due && !solution.owesOnce()) {
            solution.save(checkpoints.orElseThrow());
            due = checkpoints.get().dueAfter(solution.rounds());
        }
        return settings.ranks.any(monitor.stopRequested());
    }

    private void noteCostlyRules(Solution solution, PreparedRun prepared) {
        prepared.effort().probes().forEach((span, probes) -> {
            if (probes < NOTABLE_PROBES || noted.contains(span)) {
                return;
            }
            String label = TraceWriter.labels(prepared.program()).get(span);
            long reactions = solution.statistics().rules().stream()
                    .filter(rule -> rule.label().equals(label))
                    .mapToLong(Statistics.Rule::reactions)
                    .sum();
            if (probes / (1 + reactions + solution.size()) >= NOTABLE_PROBES_EACH) {
                noted.add(span);
                note("the rule at " + span + " has tried " + Counts.of(probes, "partner")
                        + " for " + Counts.of(reactions, "reaction")
                        + "; `vitro emit --stage plan` shows how it searches");
            }
        });
    }

    private static Outcome withEffort(Outcome outcome, PreparedRun prepared) {
        Effort effort = prepared.effort();
        List<Outcome.Figure> probes = new ArrayList<>();
        List<Outcome.Figure> plans = new ArrayList<>();
        TraceWriter.labels(prepared.program()).forEach((span, label) -> {
            probes.add(new Outcome.Count(label, effort.probes().getOrDefault(span, 0L)));
            plans.add(new Outcome.Lines(label, effort.plans().getOrDefault(span, List.of())));
        });

        List<Outcome.Figure> figures = new ArrayList<>(outcome.figures());
        figures.add(new Outcome.Group("probes_by_rule", probes));
        figures.add(new Outcome.Group("plan_by_rule", plans));
        figures.add(new Outcome.Count("launches", effort.launches()));
        figures.add(new Outcome.Count("waits", effort.waits()));
        return new Outcome(
                outcome.device(),
                outcome.schedule(),
                outcome.parts(),
                outcome.done(),
                outcome.work(),
                outcome.unit(),
                outcome.output(),
                outcome.stopped(),
                figures);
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

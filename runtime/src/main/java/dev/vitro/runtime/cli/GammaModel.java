package dev.vitro.runtime.cli;

import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.api.GammaProgram;
import dev.vitro.runtime.api.Multiset;
import dev.vitro.runtime.api.Settings;
import dev.vitro.runtime.api.Solution;
import dev.vitro.runtime.api.Statistics;
import dev.vitro.runtime.checkpoint.Checkpoints;
import dev.vitro.runtime.format.Counts;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A checked Gamma program, which the Java API runs as the command line asks. */
public record GammaModel(GammaProgram compiled) implements Language.Model {
    Program program() {
        return compiled.checked().program();
    }

    @Override
    public List<Language.Parameter> parameters() {
        return program().parameters().stream()
                .map(parameter -> new Language.Parameter(
                        parameter.name(), parameter.type(), parameter.preset().toString(), parameter.description()))
                .toList();
    }

    public static long mostReactions(Request request) {
        return request.arguments().get(GammaLanguage.MAX_REACTIONS).orElse(Long.MAX_VALUE);
    }

    public Solution open(Request request) {
        return compiled.open(settings(request));
    }

    @Override
    public String emit(Request request) {
        return compiled.emit(settings(request));
    }

    @Override
    public Outcome run(Request request, Monitor monitor) {
        GammaOutputs outputs = new GammaOutputs(request);
        outputs.check();
        Optional<Checkpoints> checkpoints = request.checkpoints();
        monitor.enter(request.arguments().has(GammaLanguage.INFILE) ? Monitor.Phase.READ : Monitor.Phase.PREPARE);
        Multiset result;
        Outcome outcome;
        try (Solution solution = open(request)) {
            GammaRounds rounds = new GammaRounds(request, monitor, checkpoints, solution);
            monitor.enter(Monitor.Phase.RUN);
            Optional<String> stopped = solution.run(mostReactions(request), rounds::pause);
            monitor.enter(Monitor.Phase.WRITE);
            rounds.save();
            result = solution.result();
            String missing = result.missing() == 0
                    ? ""
                    : "\n  the result lacks " + Counts.of(result.missing(), "term")
                            + " of `@init`, for which there is no room";
            outcome = outcome(solution, request, stopped.map(reason -> reason + missing));
        }
        // The device's memory is free again before the result is sorted.
        outputs.write(result);
        return outcome;
    }

    private static Settings settings(Request request) {
        Arguments arguments = request.arguments();
        List<String> headings = Stream.of(GammaLanguage.HEADER, GammaLanguage.NO_HEADER, GammaLanguage.HEADER_ROWS)
                .filter(arguments::has)
                .map(Option::name)
                .toList();
        if (headings.size() > 1) {
            throw VitroException.refused(Diagnostic.error(String.join(" and ", headings) + " contradict each other"));
        }
        Settings settings = request.settings().standardInput(request.terminal().in());
        if (!headings.isEmpty()) {
            settings.header(arguments.has(GammaLanguage.HEADER));
        }
        arguments.get(GammaLanguage.HEADER_ROWS).map(Long::intValue).ifPresent(settings::headerRows);
        arguments.all(GammaLanguage.INFILE).forEach(settings::infile);
        arguments.all(GammaLanguage.ONLY).forEach(settings::only);
        arguments.get(GammaLanguage.TRACE).ifPresent(settings::trace);
        return settings;
    }

    private static Outcome outcome(Solution solution, Request request, Optional<String> stopped) {
        Statistics statistics = solution.statistics();
        List<Outcome.Figure> byRule = statistics.rules().stream()
                .<Outcome.Figure>map(rule -> new Outcome.Count(rule.label(), rule.reactions()))
                .toList();
        return new Outcome(
                statistics.device(),
                statistics.schedule(),
                statistics.parts(),
                Counts.of(solution.reactions(), "reaction") + ", leaving " + Counts.of(solution.size(), "term") + ",",
                solution.reactions(),
                "reactions",
                request.arguments().get(GammaLanguage.OUT),
                stopped,
                List.of(
                        new Outcome.Count("rounds", statistics.rounds()),
                        new Outcome.Count("reactions", solution.reactions()),
                        new Outcome.Count("terms", solution.size()),
                        new Outcome.Group("reactions_by_rule", byRule)));
    }
}

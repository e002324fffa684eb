package dev.vitro.runtime.cli;

import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Span;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.api.Solution;
import dev.vitro.runtime.checkpoint.Checkpoints;
import dev.vitro.runtime.gamma.Driver;
import dev.vitro.runtime.gamma.Engine;
import dev.vitro.runtime.gamma.Job;
import dev.vitro.runtime.gamma.Result;
import dev.vitro.runtime.gamma.files.TraceWriter;
import dev.vitro.runtime.gamma.spread.SavedMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A checked Gamma program, run as the command line asks. */
public record GammaModel(Program program) implements Language.Model {
    @Override
    public List<Language.Parameter> parameters() {
        return program.parameters().stream()
                .map(parameter -> new Language.Parameter(
                        parameter.name(), parameter.type(), parameter.preset().toString(), parameter.description()))
                .toList();
    }

    /** The program with the request's parameters and inputs. */
    public Job job(Request request) {
        Program bound = program.bind(request.parameters());
        if (request.resumed().isPresent()) {
            return new Job(bound, SavedMemory.surveyIn(request.resumed().get()), request.seed());
        }
        return new Job(bound, new GammaFiles(request)::read, request.seed(), request.ranks());
    }

    public static long mostReactions(Request request) {
        return request.arguments().get(GammaLanguage.MAX_REACTIONS).orElse(Long.MAX_VALUE);
    }

    @Override
    public String emit(Request request) {
        Job job = job(request);
        return job.emit(request.devices(job::obstacle), request.arguments().has(GammaLanguage.TRACE));
    }

    @Override
    public Outcome run(Request request, Monitor monitor) {
        GammaFiles files = new GammaFiles(request);
        files.checkOutputs();
        Optional<Checkpoints> checkpoints = request.checkpoints();
        monitor.enter(Monitor.Phase.READ);
        Job job = job(request);
        files.checkRelations(job.plan());
        monitor.enter(Monitor.Phase.PREPARE);
        Placement placement = request.placement(job::obstacle);
        Result result;
        Outcome outcome;
        try (TraceWriter writer = request.arguments()
                        .get(GammaLanguage.TRACE)
                        .filter(file -> request.ranks().isFirst())
                        .map(file -> new TraceWriter(file, job.program(), GammaSaves.restoreTrace(request, file)))
                        .orElse(null);
                Solution solution = open(job, placement, request, Optional.ofNullable(writer))) {
            Engine engine = solution.engine();
            Driver driver = solution.driver();
            GammaSaves saves =
                    new GammaSaves(monitor, request, checkpoints, job, engine, driver, Optional.ofNullable(writer));
            monitor.enter(Monitor.Phase.RUN);
            Optional<String> stopped = driver.run(mostReactions(request), saves);
            monitor.enter(Monitor.Phase.WRITE);
            saves.save();
            result = new Result(
                    engine,
                    job.plan().names(),
                    Set.copyOf(request.arguments().all(GammaLanguage.ONLY)),
                    request.ranks());
            String unmade = result.unmade() == 0
                    ? ""
                    : "\n  the result lacks " + Driver.count(result.unmade(), "term")
                            + " of `@init`, for which there is no room";
            outcome = new Outcome(
                    engine.device(),
                    engine.schedule(),
                    engine.parts(),
                    Driver.count(driver.reactions(), "reaction") + ", leaving " + Driver.count(driver.terms(), "term")
                            + ",",
                    driver.reactions(),
                    "reactions",
                    request.arguments().get(GammaLanguage.OUT),
                    stopped.map(reason -> reason + unmade),
                    figures(driver, engine, saves.rounds()));
        }
        // The device's memory is free again before the result is sorted.
        files.write(result, job.plan());
        return outcome;
    }

    public static Solution open(Job job, Placement placement, Request request, Optional<Engine.Trace> writer) {
        // Every rank records its reactions, though only the first has the file.
        Optional<Engine.Trace> trace =
                request.arguments().get(GammaLanguage.TRACE).map(file -> writer.orElse(Engine.Trace.UNHEARD));
        return new Solution(job, placement, trace, request.resumed());
    }

    private List<Outcome.Figure> figures(Driver driver, Engine engine, long rounds) {
        Map<Span, Long> reactions = engine.reactions();
        List<Outcome.Figure> byRule = new ArrayList<>();
        TraceWriter.labels(program)
                .forEach((span, label) -> byRule.add(new Outcome.Count(label, reactions.getOrDefault(span, 0L))));
        return List.of(
                new Outcome.Count("rounds", rounds),
                new Outcome.Count("reactions", driver.reactions()),
                new Outcome.Count("terms", driver.terms()),
                new Outcome.Group("reactions_by_rule", byRule));
    }
}

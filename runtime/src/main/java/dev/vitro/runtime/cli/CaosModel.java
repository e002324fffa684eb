package dev.vitro.runtime.cli;

import dev.vitro.frontend.caos.model.Constants;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.api.CaosProgram;
import dev.vitro.runtime.api.Settings;
import dev.vitro.runtime.api.Simulation;
import dev.vitro.runtime.caos.Launch;
import dev.vitro.runtime.caos.OutputFolder;
import dev.vitro.runtime.caos.SavedRun;
import dev.vitro.runtime.caos.Saver;
import dev.vitro.runtime.caos.Spelling;
import dev.vitro.runtime.caos.engine.Driver;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.checkpoint.Checkpoints;
import dev.vitro.runtime.checkpoint.SavedOutput;
import dev.vitro.runtime.format.FileErrors;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A checked CAOS program, run as the command line asks. */
public record CaosModel(CaosProgram compiled) implements Language.Model {
    public Program program() {
        return compiled.checked().program();
    }

    @Override
    public List<Language.Parameter> parameters() {
        Program program = program();
        Map<Symbol.Parameter, Value> defaults = new IdentityHashMap<>();
        Constants constants =
                new Constants(program.rank(), read -> defaults.get(((Expr.ParameterValue) read).parameter()));
        List<Language.Parameter> parameters = new ArrayList<>();
        for (Symbol.Parameter parameter : program.parameters()) {
            defaults.put(parameter, constants.value(parameter.defaultValue()));
            parameters.add(new Language.Parameter(
                    parameter.name(),
                    parameter.type() instanceof Type.Enumeration choice
                            ? String.join("|", choice.values())
                            : parameter.type().toString(),
                    Spelling.of(parameter.type(), defaults.get(parameter)),
                    parameter.description()));
        }
        return parameters;
    }

    @Override
    public List<Source> linked() {
        return program().linkedSources();
    }

    /** The request in the terms of the Java API. */
    public static Settings settings(Request request) {
        Arguments arguments = request.arguments();
        Settings settings = request.settings().fastMath(arguments.has(CaosLanguage.FAST_MATH));
        arguments.get(CaosLanguage.PSIZES).ifPresent(settings::psizes);
        arguments.get(CaosLanguage.DIMSIZES).ifPresent(settings::dimsizes);
        arguments.get(CaosLanguage.TIMESTEPS).ifPresent(steps -> settings.timesteps(steps.intValue()));
        arguments.all(CaosLanguage.INFILE).forEach(settings::infile);
        return settings;
    }

    /** The program with the request's settings and inputs. */
    public Launch launch(Request request) {
        return compiled.launch(settings(request));
    }

    @Override
    public String emit(Request request) {
        try (Launch launch = launch(request)) {
            return launch.emit(request.devices(launch::obstacle));
        }
    }

    @Override
    public Outcome run(Request request, Monitor monitor) {
        monitor.enter(Monitor.Phase.READ);
        Optional<SavedOutput> earlier =
                request.resumed().flatMap(saved -> SavedRun.in(saved).output());
        Optional<Path> named = request.arguments().get(CaosLanguage.OUT).or(() -> earlier.map(SavedOutput::folder));
        Launch launch = launch(request);
        Setup setup = launch.setup();
        Optional<Checkpoints> checkpoints;
        Simulation simulation;
        try (launch) {
            protectInputs(launch, request);
            checkpoints = request.checkpoints();
            if (checkpoints.isPresent()) {
                launch.allowSaving();
                if (request.resumed().isEmpty()) {
                    Saver.saveStart(
                            checkpoints.get(), setup, request.arguments().all(CaosLanguage.INFILE), named);
                }
            }
            monitor.enter(Monitor.Phase.PREPARE);
            simulation = compiled.open(settings(request), launch);
        }
        try (simulation) {
            Engine engine = simulation.grid().engine();
            // Only now, so that a run that is refused leaves no folder and replaces no earlier result.
            Optional<Path> folder = OutputFolder.isNeededBy(program())
                    ? named.or(() -> Optional.of(newFolder(request)))
                    : Optional.empty();
            boolean extend = folder.isPresent() && earlier.isPresent() && restore(earlier.get(), folder.get(), request);
            int first = engine.timestep();
            boolean finished;
            try (OutputFolder output = new OutputFolder(folder.orElse(Path.of("")), setup, extend, request.ranks())) {
                Driver.Saves saves =
                        checkpoints.isPresent() ? new Saver(checkpoints.get(), launch, output) : Driver.Saves.NONE;
                monitor.enter(Monitor.Phase.RUN);
                simulation.listen(output);
                finished = simulation.run(monitor, saves);
                monitor.enter(Monitor.Phase.WRITE);
            }
            return outcome(setup, engine, first, folder, finished);
        }
    }

    /** Whether rank 0 has found files from before the checkpoint to add to. */
    private static boolean restore(SavedOutput earlier, Path folder, Request request) {
        if (!request.ranks().isFirst() || earlier.marks().isEmpty()) {
            return false;
        }
        boolean found = earlier.restoreIn(folder);
        if (!found) {
            request.terminal()
                    .err()
                    .println("note: the output from before the checkpoint is no longer in " + earlier.folder()
                            + ", so the new files start at the checkpoint");
        }
        return found;
    }

    private void protectInputs(Launch launch, Request request) {
        List<Path> inputs = new ArrayList<>(launch.inputFiles());
        inputs.addAll(request.arguments().all(CaosLanguage.LINK));
        inputs.add(request.program());
        List<Path> outputs = request.arguments()
                .get(CaosLanguage.OUT)
                .map(folder -> OutputFolder.replacedIn(folder, program()))
                .orElse(List.of());
        for (Path input : inputs) {
            request.protect(input);
            outputs.forEach(output -> FileErrors.refuseToOverwrite(output, input));
        }
        Optional<Path> stats = request.arguments()
                .get(Options.STATS)
                .map(file -> file.toAbsolutePath().normalize());
        if (stats.isPresent()
                && outputs.stream()
                        .anyMatch(output -> output.toAbsolutePath().normalize().equals(stats.get()))) {
            throw VitroException.refused(Diagnostic.error("--stats names a file that an observer writes"));
        }
    }

    static Path newFolder(Request request) {
        String file = request.program().getFileName().toString();
        String name = file.substring(0, file.lastIndexOf('.'));
        return Path.of(request.ranks()
                .fromFirst(() -> OutputFolder.createNumbered(name).toString()));
    }

    private static Outcome outcome(Setup setup, Engine engine, int first, Optional<Path> folder, boolean finished) {
        Engine.Description description = engine.description();
        int steps = engine.timestep() - first;
        long cells = Box.whole(setup.extents()).cells();
        return new Outcome(
                description.device(),
                description.schedule(),
                description.parts(),
                steps + (steps == 1 ? " step of " : " steps of ") + Spelling.ofSize(setup.extents()) + " cells",
                (double) cells * steps,
                "cell updates",
                folder,
                finished
                        ? Optional.empty()
                        : Optional.of("interrupted at time step " + engine.timestep() + " of " + setup.timesteps()),
                List.of(new Outcome.Count("timesteps", engine.timestep()), new Outcome.Count("cells", cells)));
    }
}

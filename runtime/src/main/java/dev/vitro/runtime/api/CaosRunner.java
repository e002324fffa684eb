package dev.vitro.runtime.api;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.caos.engine.Driver;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.output.OutputFolder;
import dev.vitro.runtime.caos.saved.SavedGrid;
import dev.vitro.runtime.caos.saved.SavedRun;
import dev.vitro.runtime.checkpoint.Checkpoints;
import dev.vitro.runtime.checkpoint.SavedOutput;
import dev.vitro.runtime.opencl.HostMemory;
import dev.vitro.runtime.study.Study;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Runs a CAOS program to its end, with its observers' files and its checkpoints. */
final class CaosRunner implements Driver.Saves {
    private final CaosProgram program;
    private final Settings settings;
    private final RunFiles files;
    private final Optional<Checkpoints> checkpoints;
    private final HostMemory memory = new HostMemory();
    private PreparedGrid grid;
    private OutputFolder output;
    private Optional<Path> folder = Optional.empty();

    CaosRunner(CaosProgram program, Settings settings, RunFiles files, Optional<Checkpoints> checkpoints) {
        this.program = program;
        this.settings = settings;
        this.files = files;
        this.checkpoints = checkpoints;
    }

    /** Collective. */
    Outcome run(Monitor monitor) {
        monitor.enter(Monitor.Phase.READ);
        grid = new PreparedGrid(program, settings);
        Setup setup = grid.setup();
        boolean writes = OutputFolder.isNeededBy(setup.program());
        Engine engine;
        try (PreparedGrid inputs = grid) {
            inputs.inputFiles().forEach(files::reads);
            settings.out
                    .or(() -> earlierOutput().map(earlier -> earlier.folderFor(settings.resume.orElseThrow())))
                    .filter(named -> writes)
                    .ifPresent(this::own);
            inputs.state();
            if (settings.resumed.isEmpty()) {
                checkpoints.ifPresent(this::saveStart);
            }
            monitor.enter(Monitor.Phase.PREPARE);
            engine = inputs.open();
        }
        try (engine) {
            // Only now, so that a run that is refused uses up no number.
            if (writes && folder.isEmpty()) {
                own(program.newFolder(settings.ranks));
            }
            int first = engine.timestep();
            boolean finished;
            Optional<String> objection;
            try (OutputFolder opened = new OutputFolder(
                    folder.orElse(Path.of("")), setup, grid.georeference(), restore(), settings.ranks)) {
                output = opened;
                monitor.enter(Monitor.Phase.RUN);
                Driver driver = new Driver(setup, engine, output);
                finished = driver.run(monitor, this);
                objection = driver.objection();
                monitor.enter(Monitor.Phase.WRITE);
                if (finished || engine.timestep() > first) {
                    output.commit();
                }
            }
            String interrupted = "interrupted at time step " + engine.timestep() + " of " + setup.timesteps();
            return Simulation.outcomeOf(setup, engine, first)
                    .endedWith(folder, finished ? objection : Optional.of(interrupted));
        }
    }

    @Override
    public long dueAfter(int timestep) {
        return checkpoints.isPresent() ? checkpoints.get().dueAfter(timestep) : Long.MAX_VALUE;
    }

    @Override
    public void save(Engine engine) {
        if (checkpoints.isEmpty()) {
            return;
        }
        Optional<SavedOutput> written = output.sync(checkpoints.get().folder());
        SavedRun run = grid.savedAt(engine.timestep(), List.of(), written);
        checkpoints.get().save(writer -> SavedGrid.write(run, engine, grid.setup(), writer, memory));
        if (written.isPresent()) {
            SavedOutput.markSaved(firstFile(), engine.timestep());
        }
    }

    private void own(Path named) {
        folder = Optional.of(named);
        files.ownFolder(named);
        if (settings.ranks.isFirst()) {
            Study.refuseFolder(named);
            OutputFolder.replacedIn(named, grid.setup().program()).forEach(file -> files.replaces("an observer", file));
        }
    }

    /** Saves the settings of a run that is yet to be built. */
    private void saveStart(Checkpoints saves) {
        Optional<SavedOutput> nothingYet = folder.filter(named -> settings.ranks.isFirst())
                .map(named -> SavedOutput.of(named, List.of(), saves.folder()));
        saves.saveStart(grid.savedAt(0, settings.infiles, nothingYet)::writeTo);
    }

    /** Whether rank 0 has found files from before the checkpoint to add to. */
    private boolean restore() {
        if (settings.resume.isEmpty() || folder.isEmpty() || !settings.ranks.isFirst()) {
            return false;
        }
        int timestep = grid.saved().orElseThrow().timestep();
        Optional<SavedOutput> earlier =
                earlierOutput().filter(saved -> !saved.marks().isEmpty());
        if (earlier.isEmpty()) {
            SavedOutput.requireLatest(firstFile(), timestep);
            return false;
        }
        // Format 1 cannot tell a killed run from one that was resumed and finished. Only the first is all made again.
        long last = earlier.get().hasMarker()
                ? -1
                : OutputFolder.lastTimestepIn(folder.get(), grid.setup().program());
        if (last > grid.setup().timesteps()) {
            throw VitroException.refused(Diagnostic.error(
                            folder.get() + " holds results up to time step " + last + ", which this run would cut off")
                    .withHelp("give --timesteps " + last + " or more, or keep them by naming a new folder with --out"));
        }
        boolean found = earlier.get().restoreIn(folder.get(), settings.resume.orElseThrow(), timestep);
        if (!found) {
            settings.notices.accept("note: the output from before the checkpoint is no longer in "
                    + earlier.get().folderFor(settings.resume.get()) + ", so the new files start at the checkpoint");
        }
        return found;
    }

    /** A fork has none. */
    private Optional<SavedOutput> earlierOutput() {
        return grid.saved().filter(run -> settings.resume.isPresent()).flatMap(SavedRun::output);
    }

    private Path firstFile() {
        return OutputFolder.filesIn(folder.orElseThrow(), grid.setup().program())
                .get(0);
    }
}

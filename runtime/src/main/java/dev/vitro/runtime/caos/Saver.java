package dev.vitro.runtime.caos;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.engine.Driver;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.checkpoint.Checkpoints;
import dev.vitro.runtime.checkpoint.SavedOutput;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Saves a CAOS run's checkpoints. */
public final class Saver implements Driver.Saves {
    private final Checkpoints checkpoints;
    private final Launch launch;
    private final OutputFolder output;

    public Saver(Checkpoints checkpoints, Launch launch, OutputFolder output) {
        this.checkpoints = checkpoints;
        this.launch = launch;
        this.output = output;
    }

    /** Saves the settings of a run that is yet to be built. */
    public static void saveStart(Checkpoints checkpoints, Setup setup, List<String> infiles, Optional<Path> folder) {
        Optional<SavedOutput> nothingYet = folder.map(path -> SavedOutput.of(path, List.of()));
        checkpoints.saveStart(new SavedRun(setup.extents(), setup.timesteps(), 0, infiles, nothingYet)::writeTo);
    }

    @Override
    public long dueAfter(int timestep) {
        return checkpoints.dueAfter(timestep);
    }

    @Override
    public void save(Engine engine) {
        Setup setup = launch.setup();
        SavedRun run = new SavedRun(setup.extents(), setup.timesteps(), engine.timestep(), List.of(), output.settle());
        checkpoints.save(writer -> {
            run.writeTo(writer);
            SavedAgents.write(engine, setup.program(), writer);
            launch.savedGrid().write(engine, Box.whole(setup.extents()), writer);
        });
    }
}

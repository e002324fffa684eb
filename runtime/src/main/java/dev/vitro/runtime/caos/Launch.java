package dev.vitro.runtime.caos;

import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.caos.device.Compilation;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.reference.ReferenceEngine;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.cluster.Communicator;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A program with its settings and its input files, from which engines are opened. */
public final class Launch implements AutoCloseable {
    private final InputFiles inputs;
    private Setup setup;
    private InitialState state;
    private final Compilation.Options options;
    private Compilation compilation;
    private SavedGrid savedGrid;

    /**
     * Reads and checks the inputs, which may set the grid's size. All the ranks of a job call it.
     *
     * @param infiles as {@code --infile} takes them
     */
    public Launch(
            Program program,
            Overrides overrides,
            List<String> infiles,
            Compilation.Options options,
            Consumer<String> notices,
            Optional<Checkpoint> resumed,
            Communicator ranks) {
        this.options = options;
        Optional<SavedRun> saved = resumed.map(SavedRun::in);
        Overrides settings = saved.map(run -> run.resumed(overrides)).orElse(overrides);
        inputs = new InputFiles(program, settings.extents(), notices, ranks);
        try {
            saved.map(SavedRun::infiles).orElse(infiles).forEach(inputs::add);
            setup = Setup.of(
                    program,
                    new Overrides(settings.parameters(), inputs.extents(), settings.timesteps(), settings.seed()));
            state = resumed.isPresent() && resumed.get().hasState()
                    ? SavedGrid.read(resumed.get(), program, saved.orElseThrow().timestep(), ranks)
                    : inputs.state(setup);
        } catch (VitroException e) {
            inputs.close();
            throw e;
        }
    }

    public Setup setup() {
        return setup;
    }

    /** Replaces the initial state and the run's length. It must come before any use of a device. */
    public void startFrom(InitialState other, int timesteps) {
        state = other;
        setup = setup.withTimesteps(timesteps);
    }

    /** Lets a {@link Saver} read the engines that are opened from now on. It must come before any use of a device. */
    public void allowSaving() {
        savedGrid = new SavedGrid(setup.program());
    }

    SavedGrid savedGrid() {
        return savedGrid;
    }

    /** Every file that the initial state comes from. */
    public List<Path> inputFiles() {
        return inputs.files();
    }

    /** Why a device cannot run the program, if it cannot. */
    public Optional<String> obstacle(DeviceInfo device) {
        return compilation().obstacle(device);
    }

    /** An engine at the run's first time step, which needs the launch no longer. */
    public Engine open(Placement placement) {
        return placement instanceof Placement.Devices devices
                ? compilation().open(devices)
                : new ReferenceEngine(forEngines(), state);
    }

    /** The OpenCL that {@link #open} would build. */
    public String emit(Placement.Devices devices) {
        return compilation().emit(devices);
    }

    @Override
    public void close() {
        inputs.close();
    }

    /** Made on demand, as the reference engine has no use for it. */
    private Compilation compilation() {
        if (compilation == null) {
            compilation = new Compilation(forEngines(), state, options);
        }
        return compilation;
    }

    private Setup forEngines() {
        return savedGrid == null ? setup : savedGrid.shownIn(setup);
    }
}

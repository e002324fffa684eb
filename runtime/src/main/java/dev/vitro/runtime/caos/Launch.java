package dev.vitro.runtime.caos;

import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.caos.device.Compilation;
import dev.vitro.runtime.caos.reference.ReferenceEngine;
import dev.vitro.runtime.cluster.Communicator;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A program with its settings and its input files, from which engines are opened. */
public final class Launch implements AutoCloseable {
    private final InputFiles inputs;
    private final Setup setup;
    private final InitialState state;
    private final Compilation.Options options;
    private Compilation compilation;

    /**
     * Reads and checks the inputs, which may set the grid's size.
     *
     * @param infiles as {@code --infile} takes them
     */
    public Launch(
            Program program,
            Overrides overrides,
            List<String> infiles,
            Compilation.Options options,
            Consumer<String> notices) {
        this(program, overrides, infiles, options, notices, Communicator.ALONE);
    }

    /** The same for one of several ranks, all of which call it. */
    public Launch(
            Program program,
            Overrides overrides,
            List<String> infiles,
            Compilation.Options options,
            Consumer<String> notices,
            Communicator ranks) {
        this.options = options;
        inputs = new InputFiles(program, overrides.extents(), notices, ranks);
        try {
            infiles.forEach(inputs::add);
            setup = Setup.of(
                    program,
                    new Overrides(overrides.parameters(), inputs.extents(), overrides.timesteps(), overrides.seed()));
            state = inputs.state(setup);
        } catch (VitroException e) {
            inputs.close();
            throw e;
        }
    }

    public Setup setup() {
        return setup;
    }

    /** Every file that the initial state comes from. */
    public List<Path> inputFiles() {
        return inputs.files();
    }

    /** Why a device cannot run the program, if it cannot. */
    public Optional<String> obstacle(DeviceInfo device) {
        return compilation().obstacle(device);
    }

    /** An engine at time step 0, which needs the launch no longer. */
    public Engine open(Placement placement) {
        return placement instanceof Placement.Devices devices
                ? compilation().open(devices)
                : new ReferenceEngine(setup, state);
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
            compilation = new Compilation(setup, state, options);
        }
        return compilation;
    }
}

package dev.vitro.runtime.api;

import dev.vitro.frontend.caos.model.DatasetValues;
import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Precision;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.caos.device.Compilation;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.input.DatasetFile;
import dev.vitro.runtime.caos.input.InputFiles;
import dev.vitro.runtime.caos.reference.ReferenceEngine;
import dev.vitro.runtime.caos.saved.SavedDatasets;
import dev.vitro.runtime.caos.saved.SavedGrid;
import dev.vitro.runtime.caos.saved.SavedRun;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.SavedOutput;
import dev.vitro.runtime.format.gis.Georeference;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** A CAOS program with its settings and its input files, from which one engine is opened. */
final class PreparedGrid implements AutoCloseable {
    private final CaosProgram program;
    private final Settings settings;
    private final Optional<SavedRun> saved;
    private final InputFiles inputs;
    private Setup setup;
    private InitialState state;

    /** Collective: opens the inputs, which may set the grid's size. The settings have been resolved. */
    PreparedGrid(CaosProgram program, Settings resolved) {
        this.program = program;
        settings = resolved.copy();
        saved = settings.resumed.map(SavedRun::in);
        saved.ifPresent(run -> settings.caos = settings.caos.resuming(run));
        inputs = new InputFiles(checked(program, settings), settings.caos.extents, settings.notices, settings.ranks);
        try {
            infiles(settings).stream()
                    .filter(infile ->
                            DatasetFile.of(checked(program, settings), infile).isEmpty())
                    .forEach(inputs::add);
            setup = setup(program, settings, inputs.extents())
                    .withStreamOffset(saved.map(SavedRun::streamOffset).orElse(inputs.streamOffset()))
                    .withVaryingParameters(settings.parametersVary);
        } catch (VitroException e) {
            inputs.close();
            throw e;
        }
    }

    static Setup setup(CaosProgram program, Settings settings, Optional<List<Integer>> extents) {
        OptionalInt timesteps = settings.caos.timesteps.map(OptionalInt::of).orElse(OptionalInt.empty());
        Program checked = checked(program, settings);
        Map<Symbol.Dataset, DatasetValues> datasets = DatasetFile.readAll(checked, infiles(settings));
        settings.resumed.ifPresent(checkpoint -> datasets.putAll(SavedDatasets.read(checkpoint, checked)));
        return Setup.of(checked, new Overrides(settings.parameters, extents, timesteps, settings.seed()), datasets);
    }

    private static List<String> infiles(Settings settings) {
        return settings.resumed.map(SavedRun::in).map(SavedRun::infiles).orElse(settings.infiles);
    }

    CaosProgram program() {
        return program;
    }

    Settings settings() {
        return settings;
    }

    Setup setup() {
        return setup;
    }

    Optional<SavedRun> saved() {
        return saved;
    }

    /** That of the rasters from which the run, or one that it goes on from, started. */
    Optional<Georeference> georeference() {
        return saved.flatMap(SavedRun::georeference).or(inputs::georeference);
    }

    /** What a checkpoint says of the run at a time step. */
    SavedRun savedAt(int timestep, List<String> infiles, Optional<SavedOutput> output) {
        return new SavedRun(setup, settings.caos.fastMath, georeference(), timestep, infiles, output);
    }

    List<Path> inputFiles() {
        Stream<Path> tables = infiles(settings).stream()
                .flatMap(infile -> DatasetFile.of(setup.program(), infile).stream())
                .map(DatasetFile::file);
        return Stream.concat(inputs.files().stream(), tables).toList();
    }

    /** Collective: reads and checks the inputs' values, once. */
    InitialState state() {
        if (state == null) {
            settings.resumed.ifPresent(checkpoint -> checkpoint.requireProgram(program.name(), program.fingerprint()));
            state = settings.resumed
                    .filter(Checkpoint::hasState)
                    .map(checkpoint -> SavedGrid.read(
                            checkpoint, setup.program(), saved.orElseThrow().timestep(), settings.ranks))
                    .orElseGet(() -> inputs.state(setup));
        }
        return state;
    }

    /** Takes over from another engine, in place of the inputs. */
    void startFrom(InitialState other, int timesteps, int streamOffset) {
        state = other;
        setup = setup.withTimesteps(timesteps).withStreamOffset(streamOffset);
    }

    /** Collective: an engine at the run's first time step, which needs the inputs no longer. */
    Engine open() {
        Compilation compilation = compilation();
        Engine engine = settings.place(compilation) instanceof Placement.Devices devices
                ? compilation.open(devices)
                : new ReferenceEngine(setup, state());
        engine.sendNotesTo(settings.notices);
        return engine;
    }

    String emit(Stage stage) {
        Compilation compilation = compilation();
        return compilation.emit(
                settings.place(compilation::obstacle).requireDevices(), Compilation.Stage.valueOf(stage.name()));
    }

    @Override
    public void close() {
        inputs.close();
    }

    private Compilation compilation() {
        return new Compilation(
                setup, state(), new Compilation.Options(settings.caos.fastMath, settings.caos.parts), settings.series);
    }

    private static Program checked(CaosProgram program, Settings settings) {
        return program.program(settings.caos.precision.orElse(Precision.DOUBLE));
    }
}

package dev.vitro.runtime.api;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.ValueText;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.caos.GridArray;
import dev.vitro.runtime.caos.engine.Driver;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.engine.Spelling;
import dev.vitro.runtime.caos.input.DenseValues;
import dev.vitro.runtime.caos.output.SnapshotWriter;
import dev.vitro.runtime.caos.picture.AgentMarks;
import dev.vitro.runtime.caos.picture.Cells;
import dev.vitro.runtime.caos.saved.SavedGrid;
import dev.vitro.runtime.caos.saved.SavedRun;
import dev.vitro.runtime.format.PathLock;
import dev.vitro.runtime.format.gis.Georeference;
import dev.vitro.runtime.opencl.HostMemory;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * A CAOS grid on its devices. A change to a parameter or to a field's range
 * opens a new engine, which takes over the old one's cells.
 */
public final class Simulation implements Run {
    private static final int SLAB = 1 << 18;
    private static final int MOST_IN_ARRAY = Integer.MAX_VALUE - 8;

    private final Subscribers subscribers = new Subscribers();
    private CaosProgram program;
    private Settings settings;
    private Setup setup;
    private Optional<Georeference> georeference;
    private Engine engine;
    private Driver driver;
    private Optional<Path> ownCheckpoint;
    private int firstTimestep;
    private boolean endless;
    private boolean over;
    private boolean closed;

    /** Set while it steps, and left set by a fault. */
    private boolean unsettled;

    Simulation(PreparedGrid grid) {
        start(grid);
        ownCheckpoint = settings.resume;
        firstTimestep = timestep();
    }

    /** The number of steps made. */
    public int timestep() {
        return engine.timestep();
    }

    /** In the order of the axes. */
    public List<Integer> extents() {
        return setup.extents();
    }

    /** The checked program with this run's parameters, size and length. */
    public Setup setup() {
        return setup;
    }

    /** Those of {@link CaosProgram#fields}. */
    public List<String> fields() {
        return program.fields();
    }

    /** Sends the rows of every {@code observe} from now on, on the thread that steps. The receiver must not use the grid. */
    public void onObservation(Consumer<Observation> receiver) {
        subscribers.add(receiver);
    }

    /** Makes so many steps, or fewer if the run ends first. */
    public void step(int steps) {
        if (steps < 0) {
            throw new IllegalArgumentException("cannot make " + steps + " steps");
        }
        advance(() -> driver.advanceTo((int) Math.min(Integer.MAX_VALUE, (long) timestep() + steps)));
    }

    /** The steps that are cheapest made together. */
    public int stride() {
        return engine.stride();
    }

    @Override
    public void run() {
        run(Monitor.NONE);
    }

    /** Steps to the run's end, or until the monitor asks for a stop. */
    public void run(Monitor monitor) {
        advance(() -> driver.run(monitor, Driver.Saves.NONE));
    }

    /** Whether a step has found the run at its length, or an {@code until} to hold. */
    @Override
    public boolean isOver() {
        return over;
    }

    @Override
    public Outcome outcome() {
        return outcomeOf(setup, engine, firstTimestep);
    }

    /** A field's value at every cell, the first axis fastest. A {@code bool} is 0 or 1, and an enum value its position. */
    public double[] read(String field) {
        Cells cells = GridArray.fieldsOf(setup.program())
                .get(numberOf(field))
                .in(engine, extents().size());
        Box whole = Box.whole(extents());
        if (whole.cells() > MOST_IN_ARRAY) {
            throw VitroException.refused(Diagnostic.error("the grid has more cells than a Java array can hold"));
        }
        double[] all = new double[(int) whole.cells()];
        double[] part = new double[Math.min(all.length, SLAB)];
        for (Box slab : whole.slabs(SLAB)) {
            cells.read(slab, part);
            System.arraycopy(part, 0, all, (int) whole.cellsBefore(slab), (int) slab.cells());
        }
        return all;
    }

    /** The globals' values, in order and typed as an {@link Observation}'s. An array has {@code g[0]}, {@code g[1]} and so on. */
    public Map<String, Number> globals() {
        requireSettled();
        Map<String, Number> named = new LinkedHashMap<>();
        InitialState.byGlobal(setup.program(), engine.globals()).forEach((global, values) -> {
            for (int i = 0; i < values.size(); i++) {
                named.put(
                        global.name() + (global.length().isPresent() ? "[" + i + "]" : ""),
                        Subscribers.number(values.get(i)));
            }
        });
        return named;
    }

    /** One of the {@link #globals}. */
    public Number global(String name) {
        Map<String, Number> globals = globals();
        Model.positionOf("global", name, List.copyOf(globals.keySet()));
        return globals.get(name);
    }

    /** Replaces a field with values laid out as {@link #read} gives them. If one does not fit, nothing changes. */
    public void write(String field, double[] values) {
        goOnWith(
                settings,
                Map.of(field, DenseValues.of(values, Field.of(setup.program()).get(numberOf(field)), setup)));
    }

    /** Gives a value, as it would be typed, to the cells of boxes that are each part of one row. */
    public void paint(String field, List<Box> runs, String value) {
        int number = numberOf(field);
        Type type = Field.of(setup.program()).get(number).type();
        double painted =
                ValueText.parse("a value of `" + field + "`", type, value).asDouble();
        if (!runs.isEmpty() && !engine.cells(number).holds(painted)) {
            goOnWith(settings, Map.of(field, new CarriedState(setup, engine).widened(number, (long) painted)));
        }
        engine.cells(number).paint(runs, painted);
    }

    /** Changes a parameter, and keeps the cells, the agents, the globals and the time step. The grid's size must stay the same. */
    public void set(String parameter, Object value) {
        Model.positionOf("parameter", parameter, program.parameters());
        Settings changed = settings.copy().parameter(parameter, value);
        changed.parametersVary = true;
        goOnWith(changed, Map.of());
    }

    /** Lets the run go on past its length, until it starts again. {@code timesteps} then reads the greatest {@code int}. */
    public void removeLimit() {
        endless = true;
        goOnWith(settings, Map.of());
    }

    /**
     * Changes to another version of the program, with these parameters in place of those that were set. If that is
     * refused, the simulation stays as it was.
     *
     * @param keep whether to go on from the present cells where the new grid can take them, and not to start again
     * @return whether the cells were kept
     */
    public boolean reload(CaosProgram next, Map<String, String> parameters, boolean keep) {
        Settings changed = settings.copy();
        changed.parameters.clear();
        changed.resumed.ifPresent(
                saved -> changed.parameters.putAll(saved.identity().parameters()));
        changed.parameters.putAll(parameters);
        changed.parametersVary |= keep;
        try (PreparedGrid grid = new PreparedGrid(next, changed)) {
            boolean kept = keep && carryTo(grid, Map.of());
            start(grid);
            subscribers.forget();
            endless &= kept;
            firstTimestep = kept ? firstTimestep : timestep();
            return kept;
        }
    }

    /**
     * What a picture can show, by name, until the simulation next changes: the fields, which are pooled on their
     * devices, and then what an {@code observeall} or the {@code show} computes.
     */
    public Map<String, Cells> layers() {
        Map<String, Cells> layers = new LinkedHashMap<>();
        fields().forEach(field -> layers.put(field, engine.cells(layers.size())));
        for (GridArray array : GridArray.withShow(namedArrays(), setup.program())) {
            layers.computeIfAbsent(
                    GridArray.label(array.name(), List.copyOf(layers.keySet())),
                    name -> array.in(engine, extents().size()));
        }
        return layers;
    }

    /** The one of the {@link #layers} that the program's {@code show} gives, if it has one. */
    public Optional<String> shown() {
        List<GridArray> arrays = namedArrays();
        return GridArray.shownAmong(arrays, setup.program())
                .map(array -> GridArray.label(
                        array.name(), arrays.stream().map(GridArray::name).toList()));
    }

    /** Where a picture shows the agents, until the simulation next changes. */
    public AgentMarks agents() {
        return engine.marks();
    }

    /** Writes every field and global as a snapshot of one frame, which {@link Settings#infile} reads. */
    public void saveSnapshot(Path folder) {
        requireOpen();
        SnapshotWriter.save(folder, GridArray.fieldsOf(setup.program()), setup, georeference, engine);
    }

    @Override
    public void checkpoint(Path folder) {
        requireSettled();
        SavedRun run =
                new SavedRun(setup, settings.caos.fastMath, georeference, timestep(), List.of(), Optional.empty());
        PathLock lock = PathLock.onFolder(folder);
        try (lock) {
            program.checkpointsIn(folder, settings, ownCheckpoint)
                    .save(writer -> SavedGrid.write(run, engine, setup, writer, new HostMemory()));
        }
        ownCheckpoint = Optional.of(folder);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            engine.close();
        }
    }

    static Outcome outcomeOf(Setup setup, Engine engine, int firstTimestep) {
        Engine.Description description = engine.description();
        int steps = engine.timestep() - firstTimestep;
        long cells = Box.whole(setup.extents()).cells();
        return new Outcome(
                description.device(),
                description.schedule(),
                description.parts(),
                steps + (steps == 1 ? " step of " : " steps of ") + Spelling.ofSize(setup.extents()) + " cells",
                (double) cells * steps,
                "cell updates",
                Optional.empty(),
                Optional.empty(),
                List.of(
                        new Outcome.Count("timesteps", engine.timestep()),
                        new Outcome.Count("cells", cells),
                        new Outcome.Count("launches", engine.effort().launches()),
                        new Outcome.Count("waits", engine.effort().waits())));
    }

    /** The fields and the entries that are computed, as far as their names differ. */
    private List<GridArray> namedArrays() {
        Map<String, GridArray> arrays = new LinkedHashMap<>();
        GridArray.fieldsOf(setup.program()).forEach(field -> arrays.put(field.name(), field));
        for (Observer observer : setup.program().observers()) {
            if (observer instanceof Observer.Snapshot snapshot) {
                snapshot.entries().stream()
                        .filter(entry -> !(entry.value() instanceof Expr.AttributeValue))
                        .forEach(entry -> arrays.putIfAbsent(entry.name(), GridArray.of(entry)));
            }
        }
        return List.copyOf(arrays.values());
    }

    private void advance(BooleanSupplier reachesEnd) {
        requireSettled();
        unsettled = true;
        over = reachesEnd.getAsBoolean();
        unsettled = false;
    }

    private void goOnWith(Settings next, Map<String, InitialState.Values> replaced) {
        try (PreparedGrid grid = new PreparedGrid(program, next)) {
            if (!carryTo(grid, replaced)) {
                throw VitroException.refused(Diagnostic.error("the grid's size cannot change during a run")
                        .withHelp("open another simulation"));
            }
            start(grid);
        }
    }

    /** Has a grid start from the present state, if it can. */
    private boolean carryTo(PreparedGrid grid, Map<String, InitialState.Values> replaced) {
        requireSettled();
        CarriedState state = new CarriedState(setup, engine);
        if (!state.suits(grid.setup())) {
            return false;
        }
        int length = grid.setup().timesteps();
        grid.startFrom(
                state.in(grid.setup().program(), replaced),
                endless || length < timestep() ? Integer.MAX_VALUE : length,
                setup.streamOffset());
        return true;
    }

    /** Replaces the engine once the new one stands. */
    private void start(PreparedGrid grid) {
        Engine opened = grid.open();
        if (engine != null) {
            engine.close();
        }
        engine = opened;
        program = grid.program();
        settings = grid.settings();
        setup = grid.setup();
        georeference = grid.georeference();
        driver = new Driver(setup, engine, subscribers);
        over = false;
        unsettled = false;
    }

    private int numberOf(String field) {
        requireSettled();
        return Model.positionOf("field", field, fields());
    }

    private void requireSettled() {
        requireOpen();
        if (unsettled) {
            throw new IllegalStateException("the simulation is in the middle of a step, or failed in one");
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the simulation is closed");
        }
    }
}

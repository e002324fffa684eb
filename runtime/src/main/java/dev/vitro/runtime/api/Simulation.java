package dev.vitro.runtime.api;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.caos.Launch;
import dev.vitro.runtime.caos.LiveGrid;
import dev.vitro.runtime.caos.engine.Driver;
import dev.vitro.runtime.caos.engine.InitialState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A CAOS grid on its devices, for one thread at a time. Parameters and the fields' ranges are compiled into the kernels,
 * so a change to either opens a new engine, which takes over the old one's cells.
 */
public final class Simulation implements AutoCloseable {
    private final Rows rows = new Rows();
    private Driver.Listener listener = rows;
    private CaosProgram program;
    private Settings settings;
    private LiveGrid grid;
    private Driver driver;
    private boolean over;
    private boolean closed;

    /** Set while it steps, and left set by a fault. */
    private boolean unsettled;

    Simulation(CaosProgram program, Settings settings, Launch launch) {
        start(program, settings, launch);
    }

    /** The number of steps made. */
    public int timestep() {
        return grid.engine().timestep();
    }

    /** In the order of the axes. */
    public List<Integer> extents() {
        return grid.setup().extents();
    }

    /** The cell's attributes, with an array's elements as {@code f[0]}, {@code f[1]} and so on. */
    public List<String> fields() {
        return Field.of(grid.setup().program()).stream().map(Field::toString).toList();
    }

    /** Sends the rows of every {@code observe} from now on, on the thread that steps. The receiver must not use the grid. */
    public void onObservation(Consumer<Observation> receiver) {
        rows.subscribe(receiver);
    }

    /** Makes so many steps, or fewer if the run ends first. */
    public void step(int steps) {
        if (steps < 0) {
            throw new IllegalArgumentException("cannot make " + steps + " steps");
        }
        requireSettled();
        unsettled = true;
        over = driver.advanceTo((int) Math.min(Integer.MAX_VALUE, (long) timestep() + steps));
        unsettled = false;
    }

    /** Steps to the run's end. */
    public void run() {
        run(Monitor.NONE, Driver.Saves.NONE);
    }

    /** Whether a step has found the run at its length, or an {@code until} to hold. */
    public boolean isOver() {
        return over;
    }

    /** A field's value at every cell, the first axis fastest. A {@code bool} is 0 or 1, and an enum value its position. */
    public double[] read(String field) {
        return grid.read(numberOf(field));
    }

    /** Replaces a field with values laid out as {@link #read} gives them. If one does not fit, nothing changes. */
    public void write(String field, double[] values) {
        goOnWith(settings, grid.given(numberOf(field), values));
    }

    /** Changes a parameter, and keeps the cells, the agents and the time step. The grid's size must stay the same. */
    public void set(String parameter, Object value) {
        requireSettled();
        goOnWith(settings.copy().parameter(parameter, value), Map.of());
    }

    /** Frees the devices' memory. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            grid.close();
        }
    }

    /**
     * Whether the run came to its end, and was not stopped by the monitor.
     *
     * @hidden
     */
    public boolean run(Monitor monitor, Driver.Saves saves) {
        requireSettled();
        unsettled = true;
        over = driver.run(monitor, saves);
        unsettled = false;
        return over;
    }

    /**
     * Sends all that the observers see to one listener.
     *
     * @hidden
     */
    public void listen(Driver.Listener only) {
        listener = only;
        driver = new Driver(grid.setup(), grid.engine(), listener);
    }

    /** @hidden */
    public LiveGrid grid() {
        return grid;
    }

    /**
     * Goes on with another program or other settings.
     *
     * @param admitted a value that a field must be able to hold, beside those that it has
     * @return whether the cells were kept, which needs a grid of the same size
     * @hidden
     */
    public boolean reopen(
            CaosProgram next, Settings with, boolean keep, boolean withoutEnd, Map<String, Integer> admitted) {
        try (Launch launch = next.launch(with)) {
            boolean kept = keep && grid.suits(launch.setup());
            if (kept) {
                carry(launch, grid.stateFor(launch.setup().program(), admitted), withoutEnd);
            }
            launch.allowSaving();
            start(next, with, launch);
            rows.forget();
            return kept;
        }
    }

    private void goOnWith(Settings with, Map<Field, InitialState.Values> written) {
        try (Launch launch = program.launch(with)) {
            if (!grid.suits(launch.setup())) {
                throw VitroException.refused(Diagnostic.error("the grid's size cannot change during a run")
                        .withHelp("open another simulation"));
            }
            InitialState present = grid.stateFor(launch.setup().program(), Map.of());
            Map<Field, InitialState.Values> fields = new LinkedHashMap<>(present.fields());
            fields.putAll(written);
            carry(launch, new InitialState(fields, false, present.timestep(), present.population()), false);
            launch.allowSaving();
            start(program, with, launch);
        }
    }

    private void carry(Launch launch, InitialState state, boolean withoutEnd) {
        int length = launch.setup().timesteps();
        launch.startFrom(state, withoutEnd || length < timestep() ? Integer.MAX_VALUE : length);
    }

    /** Replaces the engine once the new one stands. */
    private void start(CaosProgram next, Settings with, Launch launch) {
        LiveGrid opened = new LiveGrid(launch, with.place(launch::obstacle));
        if (grid != null) {
            grid.close();
        }
        grid = opened;
        program = next;
        settings = with.copy();
        over = false;
        unsettled = false;
        listen(listener);
    }

    private int numberOf(String field) {
        requireSettled();
        return Settings.requireKnown("field", field, fields());
    }

    private void requireSettled() {
        if (closed || unsettled) {
            throw new IllegalStateException(
                    closed
                            ? "the simulation is closed"
                            : "the simulation is in the middle of a step, or failed in one");
        }
    }
}

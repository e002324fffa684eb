package dev.vitro.viewer.play;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.model.ValueText;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.api.Settings;
import dev.vitro.runtime.api.Simulation;
import dev.vitro.runtime.caos.Spelling;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.caos.picture.Cells;
import dev.vitro.runtime.cli.CaosModel;
import dev.vitro.runtime.cli.Invocation;
import dev.vitro.runtime.plot.Numbers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A CAOS program in the window. Its parameters and its fields' ranges are compiled into the kernels, so a change to
 * either opens a new engine, which takes over the old one's cells.
 */
public final class CaosRun implements Run, GridSubject {
    private final ProgramFile file;
    private final Studio studio;
    private final Observations observations = new Observations();
    private Invocation invocation;
    private Simulation simulation;
    private Setup setup;
    private Engine engine;

    private Map<String, Cells> computed;
    private Optional<SpaceTime> history = Optional.empty();
    /** Whether the run was told to go on past its length. */
    private boolean endless;
    /** Whether the state is more than the inits give. */
    private boolean touched;

    private boolean faulted;

    public CaosRun(Invocation invocation, ProgramFile file, Studio studio) {
        this.file = file;
        this.studio = studio;
        open(invocation, false, false, Map.of());
    }

    public void paint(Stroke stroke) {
        if (computed.containsKey(stroke.field())) {
            throw VitroException.refused(
                    Diagnostic.error("`" + stroke.field() + "` is computed, so it cannot be painted"));
        }
        int field = simulation.fields().indexOf(stroke.field());
        if (field < 0 || faulted || !isOnGrid(stroke.slice())) {
            return;
        }
        Field painted = Field.of(setup.program()).get(field);
        double value = ValueText.parse("a value of `" + painted + "`", painted.type(), stroke.value())
                .asDouble();
        List<Box> runs = stroke.runs().stream()
                .map(run -> history.map(rows -> rows.cellsUnder(run)).orElse(run))
                .distinct()
                .toList();
        if (runs.isEmpty()) {
            return;
        }
        if (!engine.cells(field).holds(value)) {
            open(invocation, true, endless, Map.of(painted.toString(), (int) value));
        }
        engine.cells(field).paint(runs, value);
        touched = true;
        show();
    }

    /** Saves every attribute, in a folder that {@code --infile} reads. */
    public String saveSnapshot() {
        Path folder = studio.album().unused(timestep(), "");
        simulation.grid().save(folder);
        return "Saved " + folder;
    }

    @Override
    public List<Setting> settings() {
        return setup.program().parameters().stream()
                .map(parameter -> new Setting(
                        parameter.name(),
                        spelled(parameter.type(), setup.parameters().get(parameter)),
                        parameter.description()))
                .toList();
    }

    @Override
    public ProgramFile file() {
        return file;
    }

    @Override
    public boolean change(Invocation next) {
        return open(next, touched && !faulted, endless, Map.of());
    }

    @Override
    public Studio studio() {
        return studio;
    }

    @Override
    public Status.Unit unit() {
        return Status.Unit.STEPS;
    }

    @Override
    public long timestep() {
        return simulation.timestep();
    }

    @Override
    public long position() {
        return timestep();
    }

    @Override
    public long length() {
        return setup.timesteps();
    }

    @Override
    public void advance(long amount) {
        long stride = engine.stride();
        int target = (int) Math.min(length(), timestep() + (amount < stride ? amount : amount / stride * stride));
        touched = true;
        faulted = true;
        if (history.isPresent()) {
            while (timestep() < target && !simulation.isOver()) {
                simulation.step(1);
                history.get().record(engine);
            }
        } else {
            simulation.step(target - simulation.timestep());
        }
        faulted = false;
        show();
    }

    @Override
    public boolean isOver() {
        return faulted || simulation.isOver();
    }

    @Override
    public boolean goOn() {
        if (!faulted) {
            open(invocation, true, true, Map.of());
        }
        return !isOver();
    }

    @Override
    public void reset() {
        open(invocation, false, false, Map.of());
    }

    @Override
    public Scene scene(Look look) {
        return studio.scene(look, observations.charts());
    }

    @Override
    public void close() {
        try {
            studio.close();
        } finally {
            simulation.close();
        }
    }

    private static String spelled(Type type, Value value) {
        return type.isReal()
                ? Numbers.rounded(value.asDouble(), type == Type.Basic.FLOAT ? 7 : 15)
                : Spelling.of(type, value);
    }

    /** A stroke may have been aimed at an earlier version of the program. */
    private boolean isOnGrid(Box slice) {
        Box grid = studio.outline().axes().whole();
        return grid.rank() == slice.rank() && grid.meet(slice).equals(Optional.of(slice));
    }

    /**
     * Replaces the engine once the new one stands.
     *
     * @param admitted a value that a field must be able to hold, beside those that it has
     * @return whether the cells were kept, which needs a grid of the same size
     */
    private boolean open(Invocation next, boolean keep, boolean withoutEnd, Map<String, Integer> admitted) {
        CaosModel model = (CaosModel) next.model();
        if (model.program().attributes().isEmpty()) {
            throw VitroException.refused(Diagnostic.error("the cell has no attribute to show"));
        }
        Settings settings = CaosModel.settings(next.request());
        boolean kept;
        if (simulation == null) {
            simulation = model.compiled().open(settings);
            simulation.onObservation(observations::add);
            kept = false;
        } else {
            kept = simulation.reopen(model.compiled(), settings, keep, withoutEnd, admitted);
        }
        setup = simulation.grid().setup();
        engine = simulation.grid().engine();
        computed = EntryCells.of(setup, engine, simulation.fields());
        invocation = next;
        endless = kept && withoutEnd;
        touched = kept;
        if (!kept) {
            studio.forgetRanges();
        }
        observations.follow(setup.program(), kept);
        history = setup.program().rank() == 1
                ? history.filter(rows -> kept && rows.suits(setup)).or(() -> Optional.of(new SpaceTime(setup)))
                : Optional.empty();

        faulted = true;
        show();
        simulation.step(0);
        faulted = false;
        return kept;
    }

    private void show() {
        List<String> fields = simulation.fields();
        List<String> kinds =
                setup.program().kinds().stream().map(Symbol.Kind::name).toList();
        if (history.isPresent()) {
            history.get().record(engine);
            studio.show(history.get().sheet(fields, kinds));
        } else {
            List<String> names =
                    Stream.concat(fields.stream(), computed.keySet().stream()).toList();
            studio.show(Sheet.of(
                    new Sheet.Outline(Axes.of(setup), names, kinds),
                    nth -> nth < fields.size() ? engine.cells(nth) : computed.get(names.get(nth)),
                    engine.marks()));
        }
    }
}

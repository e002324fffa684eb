package dev.vitro.viewer.play;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.api.CaosProgram;
import dev.vitro.runtime.api.Simulation;
import dev.vitro.runtime.caos.engine.Spelling;
import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.caos.picture.Cells;
import dev.vitro.runtime.caos.picture.Swatch;
import dev.vitro.runtime.cli.Invocation;
import dev.vitro.runtime.plot.Numbers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A CAOS program in the window. */
public final class CaosRun implements LiveRun, GridSubject {
    /** A computed entry's cells all leave the device, which would be too slow on a larger slice. */
    private static final long MOST_COMPUTED = 1 << 24;

    private static final int GLOBAL_DIGITS = 7;

    private final ProgramFile file;
    private final Renderer renderer;
    private final ObserverPlots observations = new ObserverPlots();
    private Invocation invocation;
    private Simulation simulation;

    private Optional<SpaceTime> history = Optional.empty();

    /** Whether the state is more than the inits give. */
    private boolean touched;

    private boolean faulted;

    /** As they were last shown, since a simulation that has faulted cannot be read. */
    private Map<String, Number> globals = Map.of();

    public CaosRun(Invocation invocation, ProgramFile file, Renderer renderer) {
        this.file = file;
        this.renderer = renderer;
        open(invocation, false);
    }

    public void paint(Stroke stroke) {
        boolean stored = simulation.fields().contains(stroke.field());
        if (!stored && renderer.outline().names().contains(stroke.field())) {
            throw VitroException.refused(
                    Diagnostic.error("`" + stroke.field() + "` is computed, so it cannot be painted")
                            .withHelp("press A to show an attribute"));
        }
        if (!stored || faulted || !isOnGrid(stroke.slice())) {
            return;
        }

        List<Box> runs = stroke.runs(renderer.outline().axes().tiling()).stream()
                .map(run -> history.map(rows -> rows.cellsUnder(run)).orElse(run))
                .distinct()
                .toList();
        simulation.paint(stroke.field(), runs, stroke.value());
        touched |= !runs.isEmpty();
        show();
    }

    /** Saves every attribute, in a folder that {@code --infile} reads. */
    public String saveSnapshot() {
        Path folder = renderer.captures().unused(timestep(), "");
        simulation.saveSnapshot(folder);
        return "Saved " + folder;
    }

    @Override
    public List<Setting> settings() {
        Setup setup = simulation.setup();
        return setup.program().parameters().stream()
                .map(parameter -> new Setting(
                        parameter.name(),
                        spelled(parameter.type(), setup.parameters().get(parameter)),
                        parameter.description()))
                .toList();
    }

    List<Status.Global> globals() {
        List<Type> types = simulation.setup().program().globals().stream()
                .flatMap(global -> Collections.nCopies(global.elements(), global.type()).stream())
                .toList();
        List<Status.Global> spelt = new ArrayList<>();
        globals.forEach((name, value) -> {
            Type type = types.get(spelt.size());
            spelt.add(new Status.Global(
                    name,
                    type.isReal()
                            ? Numbers.rounded(value.doubleValue(), GLOBAL_DIGITS)
                            : Spelling.of(type, new Value.Int(value.longValue()))));
        });
        return spelt;
    }

    @Override
    public ProgramFile file() {
        return file;
    }

    @Override
    public boolean change(Invocation next) {
        return open(next, touched && !faulted);
    }

    @Override
    public Renderer renderer() {
        return renderer;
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
        return simulation.setup().timesteps();
    }

    @Override
    public void advance(long amount) {
        long stride = simulation.stride();
        int target = (int) Math.min(length(), timestep() + (amount < stride ? amount : amount / stride * stride));
        touched = true;
        faulted = true;
        if (history.isPresent()) {
            while (timestep() < target && !simulation.isOver()) {
                simulation.step(1);
                history.get().record(simulation);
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
            simulation.removeLimit();
            observe();
        }
        return !isOver();
    }

    @Override
    public void reset() {
        open(invocation, false);
    }

    @Override
    public Scene scene(Look look) {
        return renderer.scene(look, observations.charts());
    }

    @Override
    public void close() {
        try {
            renderer.close();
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
        Box grid = renderer.outline().axes().whole();
        return grid.rank() == slice.rank() && grid.meet(slice).equals(Optional.of(slice));
    }

    /** @return whether the cells were kept, which needs a grid of the same size */
    private boolean open(Invocation next, boolean keep) {
        CaosProgram program = (CaosProgram) next.model();
        if (program.fields().isEmpty()) {
            throw VitroException.refused(Diagnostic.error("the cell has no attribute to show"));
        }
        boolean kept = simulation != null && simulation.reload(program, next.parameters(), keep);
        if (simulation == null) {
            simulation = program.open(next.settings());
            simulation.onObservation(observations::add);
        }
        Setup setup = simulation.setup();
        invocation = next;
        touched = kept;
        if (!kept) {
            renderer.forgetRanges();
        }
        observations.follow(setup.program(), kept);
        history = setup.program().rank() == 1
                ? history.filter(rows -> kept && rows.follow(simulation))
                        .or(() -> Optional.of(new SpaceTime(simulation)))
                : Optional.empty();

        observe();
        return kept;
    }

    /** Shows and observes the present time step. */
    private void observe() {
        faulted = true;
        show();
        simulation.step(0);
        faulted = false;
    }

    private void show() {
        globals = simulation.globals();
        Setup setup = simulation.setup();
        List<String> fields = simulation.fields();
        List<Swatch> kinds = Swatch.ofKinds(setup.program());
        if (history.isPresent()) {
            history.get().record(simulation);
            renderer.show(history.get().frame(simulation.shown(), kinds));
        } else {
            Axes axes = Axes.of(setup);
            Map<String, Cells> layers = simulation.layers();
            List<String> names =
                    axes.slice(2, Optional.empty()).cells() <= MOST_COMPUTED ? List.copyOf(layers.keySet()) : fields;
            renderer.show(GridState.of(
                    new GridState.Outline(axes, names, simulation.shown(), kinds),
                    nth -> layers.get(names.get(nth)),
                    simulation.agents()));
        }
    }
}

package dev.vitro.viewer.play;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.api.Simulation;
import dev.vitro.runtime.caos.picture.AgentMarks;
import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.caos.picture.Cells;
import dev.vitro.runtime.caos.picture.Region;
import dev.vitro.runtime.caos.picture.Swatch;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The latest states of a grid of one axis, a row for each time step. A very long axis is kept in pooled columns. */
final class SpaceTime {
    private static final int MOST_COLUMNS = 8192;
    private static final int MOST_VALUES = 1 << 24;
    private static final int FEWEST_ROWS = 256;

    /** A field, or what the program shows. */
    private record Layer(String name, Type type, boolean isColour) {}

    private final Region line;
    private final Axes.Axis across;
    private List<Layer> fields;
    /** By field, a ring of rows. */
    private final double[][] values;

    /** The same for the agents' marks. */
    private final byte[] marks;

    private final int height;
    private int first = -1;
    private int last;

    SpaceTime(Simulation simulation) {
        Setup setup = simulation.setup();
        Axes axes = Axes.of(setup);
        line = Region.covering(axes.whole(), MOST_COLUMNS);
        across = line.shift() == 0
                ? axes.get(0)
                : new Axes.Axis(
                        axes.get(0).name() + " / " + (1 << line.shift()),
                        axes.get(0).first() >> line.shift(),
                        line.width());
        fields = layersOf(simulation);
        long wanted = Math.min(setup.timesteps() + 1L, Math.max(FEWEST_ROWS, line.width()));
        height = (int) Math.max(1, Math.min(wanted, MOST_VALUES / ((long) line.width() * fields.size())));
        values = new double[fields.size()][height * line.width()];
        marks = new byte[setup.program().kinds().isEmpty() ? 0 : height * line.width()];
    }

    /** Goes on with another version of the program, on a grid of the same size, and says whether it can. */
    boolean follow(Simulation simulation) {
        List<Layer> before = fields;
        // An enum's colours may have changed, which its type's equality ignores.
        fields = layersOf(simulation);
        return fields.equals(before);
    }

    /** Adds the present state, or replaces it if its time step is the last one's. */
    void record(Simulation simulation) {
        last = simulation.timestep();
        first = first < 0 ? last : Math.max(first, last - height + 1);
        if (marks.length > 0) {
            System.arraycopy(simulation.agents().in(line), 0, marks, last % height * line.width(), line.width());
        }
        double[] row = new double[line.width()];
        Map<String, Cells> layers = simulation.layers();
        for (int field = 0; field < values.length; field++) {
            Cells cells = layers.get(fields.get(field).name);
            if (line.shift() == 0) {
                cells.read(line.box(), row);
            } else {
                Arrays.setAll(row, cells.view(line).values()::get);
            }
            System.arraycopy(row, 0, values[field], last % height * row.length, row.length);
        }
    }

    /** The cells of the grid under a run of columns. */
    Box cellsUnder(Box run) {
        int start = run.start(0) << line.shift();
        return line.box()
                .along(
                        0,
                        start,
                        Math.min(run.extent(0) << line.shift(), line.box().extent(0) - start));
    }

    GridState frame(Optional<String> shown, List<Swatch> kinds) {
        Axes axes = new Axes(List.of(across, new Axes.Axis("timestep", first, height)));
        return new GridState(
                new GridState.Outline(axes, fields.stream().map(Layer::name).toList(), shown, kinds),
                last - first + 1,
                Rows::new,
                marks.length > 0 ? this::marksIn : AgentMarks.NONE);
    }

    private static List<Layer> layersOf(Simulation simulation) {
        Map<String, Cells> layers = simulation.layers();
        return Stream.concat(simulation.fields().stream(), simulation.shown().stream())
                .distinct()
                .map(name -> new Layer(
                        name, layers.get(name).type(), layers.get(name).isColour()))
                .toList();
    }

    private byte[] marksIn(Region region) {
        byte[] pixels = new byte[region.width() * region.height()];
        Box box = region.box();
        for (int y = 0; y < Math.min(box.extent(1), last - first + 1 - box.start(1)); y++) {
            int row = (int) (((long) first + box.start(1) + y) % height) * line.width() + box.start(0);
            for (int x = 0; x < box.extent(0); x++) {
                int pixel = (y >> region.shift()) * region.width() + (x >> region.shift());
                pixels[pixel] = (byte) Math.max(pixels[pixel], marks[row + x]);
            }
        }
        return pixels;
    }

    private final class Rows implements Cells {
        private final int field;

        Rows(int field) {
            this.field = field;
        }

        @Override
        public Type type() {
            return fields.get(field).type();
        }

        @Override
        public boolean isColour() {
            return fields.get(field).isColour;
        }

        @Override
        public void read(Box run, double[] into) {
            int row = (int) (((long) first + run.start(1)) % height);
            System.arraycopy(values[field], row * line.width() + run.start(0), into, 0, run.extent(0));
        }
    }
}

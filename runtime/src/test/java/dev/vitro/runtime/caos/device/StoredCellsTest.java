package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.offset;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.caos.picture.Cells;
import dev.vitro.runtime.caos.picture.LiveCells;
import dev.vitro.runtime.caos.picture.Region;
import dev.vitro.runtime.caos.reference.ReferenceEngine;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Viewing, reading and painting on devices, against the reference engine. */
class StoredCellsTest {
    private static final String FINITE = """
            enum kind { a, b, c, d, e };
            cell { bool on; kind k; int spin; int fixed; }
            init { on = random() < 0.02; k = (kind) (int) (random() * random() * 5.0); spin = random() < 0.9 ? 1 : -1; fixed = 7; }
            behaviour { on = on[l]; k = k[r]; spin = -spin[r]; }
            """;
    private static final String NUMBERS = """
            cell { bool on; int wide; float f; double d; }
            init { on = random() < 0.5; wide = X % 300 - 150; f = (float) random(); d = random(); }
            behaviour { on = on[l]; wide = wide[r]; f = f[l]; }
            """;

    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "planes,cpu | 1 | X:531:l<.>r:cyclic, Y:70:u<.>n:cyclic",
                "planes,gpu | 6 | X:301:l<.>r:cyclic, Y:45:u<.>n:cyclic, Z:3:p<.>q:cyclic",
                "arrays,cpu | 4 | X:131:l<.>r:cyclic, Y:121:u<.>n:cyclic",
                "arrays,gpu | 1 | X:9000:l<.>r:cyclic"
            })
    void devicesShowAndPaintWhatTheReferenceDoes(String schedule, int devices, String axes) {
        String rest = schedule.startsWith("planes") ? FINITE : NUMBERS;
        Setup setup = Engines.setup(rest.replace("cell {", "grid " + axes + "; cell {"));
        Box grid = Axes.of(setup).whole();
        try (Engine device = Engines.open(setup, schedule, devices, Optional.empty());
                Engine reference = new ReferenceEngine(setup, InitialState.FROM_INITS)) {
            for (int timestep = 1; timestep <= 3; timestep++) {
                device.advance(timestep, List.of(), (probe, totals) -> {});
                reference.advance(timestep, List.of(), (probe, totals) -> {});
                for (int field = 0; field < 4; field++) {
                    compareViews(grid, device.cells(field), reference.cells(field));
                    compareFields(setup, field, device, reference);
                    paintBoth(grid, device.cells(field), reference.cells(field));
                }
            }
            if (rest.equals(FINITE)) {
                assertThat(List.of(-1, 0, 1, 3).stream().filter(device.cells(2)::holds))
                        .containsExactly(-1, 1);
                assertThat(List.of(6, 7).stream().filter(device.cells(3)::holds))
                        .containsExactly(7);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"planes", "arrays"})
    void wideValuesOfAGridTooLargeForOneTransferAreRead(String schedule) {
        Setup setup = Engines.setup("""
                grid X:4099:l<.>r:cyclic, Y:4001:u<.>n:cyclic;
                cell { int v; } init { v = (X * 7 + Y) % 1000 * 2 - 300; } behaviour { v = v[l]; }""");
        ByteBuffer values = Buffer.onHost(4099 * 4001 * Integer.BYTES);
        try (Engine device = Engines.open(setup, schedule)) {
            device.readField(0, Box.whole(setup.extents()), values);
        }
        assertThat(values.hasRemaining()).isFalse();
        assertThat(IntStream.range(0, 4099 * 4001)
                        .filter(cell ->
                                values.getInt(cell * Integer.BYTES) != (cell % 4099 * 7 + cell / 4099) % 1000 * 2 - 300)
                        .findFirst())
                .isEmpty();
    }

    private void compareFields(Setup setup, int field, Engine device, Engine reference) {
        Box whole = Box.whole(setup.extents());
        int start = random.nextInt(whole.extent(0));
        Box box = whole.along(0, start, 1 + random.nextInt(whole.extent(0) - start));
        ByteBuffer actual =
                Buffer.onHost((int) box.cells() * device.cells(field).type().bytes());
        ByteBuffer expected = Buffer.onHost(actual.capacity());
        device.readField(field, box, actual);
        reference.readField(field, box, expected);
        assertThat(actual.flip().mismatch(expected.flip()))
                .as("field %d in %s", field, box)
                .isEqualTo(-1);
    }

    private void compareViews(Box grid, Cells device, Cells reference) {
        for (int shift = 0; shift <= 9; shift++) {
            Region region = Region.around(within(grid, random.nextBoolean()), shift);
            assertThat(device.view(region).values().array())
                    .as("%s in %s", device.type(), region)
                    .containsExactly(reference.view(region).values().array(), offset(1e-3f));
        }
    }

    /** Paints from the edge, so that the next step reads the result from a halo. */
    private void paintBoth(Box grid, LiveCells device, LiveCells reference) {
        Box run = within(grid, true);
        run = run.along(1, run.start(1), 1);
        double[] values = new double[run.extent(0)];
        double[] expected = new double[values.length];
        device.read(run, values);
        reference.read(run, expected);
        assertThat(values).containsExactly(expected);
        List<Box> runs = List.of(run.along(0, 0, 3), run.along(0, grid.extent(0) / 2, (grid.extent(0) + 1) / 2));
        double value = Arrays.stream(values).max().orElseThrow();
        device.paint(runs, value);
        reference.paint(runs, value);
    }

    private Box within(Box grid, boolean partial) {
        Box box = grid;
        for (int axis = 0; axis < grid.rank(); axis++) {
            int start = partial || axis > 1 ? random.nextInt(grid.extent(axis)) : 0;
            int most = grid.extent(axis) - start;
            box = box.along(axis, start, axis > 1 ? 1 : partial ? 1 + random.nextInt(most) : most);
        }
        return box;
    }
}

package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.Caos;
import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.source.Source;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.caos.Stripes;
import dev.vitro.runtime.caos.engine.CellBytes;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.cluster.Communicator;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;

/** What input files give a grid: its size, and the values of its fields in order. */
record Loaded(List<Integer> extents, List<double[]> fields) {
    static Program program(String source) {
        return Caos.check(new Source("p.caos", source), List.of()).program();
    }

    /** A grid of 9 x 7 cells. */
    static Program plane(String attributes) {
        return program("enum wire { empty, head, tail, copper }; grid X:9:l<.>r:cyclic, Y:7:u<.>d:cyclic; cell { "
                + attributes + " }");
    }

    /** Reads in slabs that split rows, as the engine of a wide grid would. */
    static Loaded from(Program program, Optional<List<Integer>> size, Object... infiles) {
        try (InputFiles inputs = new InputFiles(program, size, notice -> {}, Communicator.ALONE)) {
            Stream.of(infiles).forEach(infile -> inputs.add(infile.toString()));
            Setup setup = Setup.of(program, new Overrides(Map.of(), inputs.extents(), OptionalInt.empty(), 0));
            InitialState state = inputs.state(setup);
            Box grid = Box.whole(setup.extents());
            List<double[]> fields = new ArrayList<>();
            for (Field field : Field.of(program)) {
                if (state.fields().containsKey(field)) {
                    fields.add(read(field.type(), state.fields().get(field), grid));
                }
            }
            return new Loaded(setup.extents(), fields);
        }
    }

    static Loaded from(Program program, Object... infiles) {
        return from(program, Optional.empty(), infiles);
    }

    double[] only() {
        Assertions.assertThat(fields).hasSize(1);
        return fields.get(0);
    }

    private static double[] read(Type type, InitialState.Values values, Box grid) {
        ByteBuffer bytes =
                ByteBuffer.allocate((int) grid.cells() * type.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        if (values.isTransposed()) {
            new Stripes(grid)
                    .read(values, type.bytes(), cells -> cells.copyTo(new CellBytes(grid, type.bytes(), bytes)));
        } else {
            grid.slabs(Math.max(2, grid.cells() / 1000)).forEach(slab -> values.read(slab, bytes));
        }
        double[] numbers = new double[(int) grid.cells()];
        bytes.clear();
        for (int i = 0; i < numbers.length; i++) {
            if (type.isReal()) {
                numbers[i] = type == Type.Basic.FLOAT ? bytes.getFloat() : bytes.getDouble();
            } else {
                numbers[i] = type.bytes() == 1 ? bytes.get() & 0xff : bytes.getInt();
            }
        }
        if (!type.isReal()) {
            DoubleSummaryStatistics found = Arrays.stream(numbers).summaryStatistics();
            Assertions.assertThat(found.getMin())
                    .isGreaterThanOrEqualTo(values.range().lo());
            Assertions.assertThat(found.getMax())
                    .isLessThanOrEqualTo(values.range().hi());
        }
        return numbers;
    }
}

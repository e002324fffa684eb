package dev.vitro.runtime.gamma.files;

import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.NpyReader;
import dev.vitro.runtime.gamma.engine.Input;
import dev.vitro.runtime.gamma.terms.Terms;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Makes a term from each row of an {@code .npy} array. */
final class ArrayInput {
    private static final int ELEMENTS_AT_ONCE = 1 << 16;

    private ArrayInput() {}

    static void read(RowMapping mapping, Program program, Input input) {
        Path file = mapping.file();
        try (NpyReader array = NpyReader.open(file)) {
            List<Long> shape = array.shape();
            long width = shape.size() == 2 ? shape.get(1) : 1;
            if (shape.isEmpty() || shape.size() > 2 || width == 0 || width > ELEMENTS_AT_ONCE) {
                throw FileErrors.malformed(
                        file, "expected an array with a row for each term, but its shape is " + shape);
            }
            List<ColumnChoice> columns =
                    mapping.columns((int) width, program, problem -> Diagnostic.error(file + ": " + problem));
            if (columns.stream()
                    .anyMatch(column ->
                            column.header().isPresent() || column.type().equals(Optional.of(ColumnChoice.Type.NAME)))) {
                throw FileErrors.malformed(
                        file, "an array has neither a header nor names; choose its columns by number");
            }
            copy(
                    array,
                    mapping,
                    (int) width,
                    columns.stream()
                            .mapToInt(column -> column.position(List.of()))
                            .toArray(),
                    input);
        }
    }

    private static void copy(NpyReader array, RowMapping mapping, int width, int[] positions, Input input) {
        Kind relationKind = Kind.of(mapping.relation());
        long relationBits = input.bits(mapping.relation());
        Kind kind = array.type().isReal() ? Kind.REAL : Kind.INTEGER;
        long[] integers = new long[ELEMENTS_AT_ONCE / width * width];
        double[] reals = new double[integers.length];
        for (long first = 0; first < array.elements(); first += integers.length) {
            int count = (int) Math.min(integers.length, array.elements() - first);
            if (kind == Kind.REAL) {
                array.read(first, reals, count);
            } else {
                array.read(first, integers, count);
            }
            for (int row = 0; row < count; row += width) {
                Terms batch = input.batch(positions.length);
                batch.column(0).add(relationKind, relationBits);
                for (int column = 0; column < positions.length; column++) {
                    int at = row + positions[column];
                    if (!Double.isFinite(reals[at])) {
                        throw FileErrors.malformed(
                                mapping.file(),
                                "the element at " + Arrays.toString(array.indices(first + at))
                                        + " is not a finite number");
                    }
                    batch.column(column + 1)
                            .add(kind, kind == Kind.REAL ? Double.doubleToRawLongBits(reals[at] + 0.0) : integers[at]);
                }
                batch.added(1);
            }
        }
    }
}

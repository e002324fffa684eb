package dev.vitro.runtime.gamma.files;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.NpyReader;
import dev.vitro.runtime.format.TableReader;
import dev.vitro.runtime.gamma.engine.Input;
import dev.vitro.runtime.gamma.terms.Terms;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes a term of one relation from each row of a table or an array. */
final class TableInput {
    /** The width and the header of a table are judged by this many rows. */
    private static final int SAMPLE = 1000;

    private static final int ELEMENTS_AT_ONCE = 1 << 16;

    /** A number with its thousands set apart, or with a decimal comma. */
    private static final Pattern LOCAL_NUMBER =
            Pattern.compile("[-+]?(\\d{1,3}([,.' \\u00a0\\u202f]\\d{3}){1,6}([.,]\\d+)?|\\d+,\\d+)");

    /** The columns that have a number among their first rows. */
    private final BitSet numeric = new BitSet();

    private final Path file;
    private final Kind relationKind;
    private final long relationBits;
    private final Input input;

    TableInput(Path file, Constant relation, Input input) {
        this.file = file;
        this.input = input;
        relationKind = Kind.of(relation);
        relationBits = input.bits(relation);
    }

    void readTable(Heading heading) {
        try (TableReader table = TableReader.open(file)) {
            List<TableReader.Row> sample = new ArrayList<>();
            Stream.generate(table::next)
                    .takeWhile(Optional::isPresent)
                    .skip(heading.dropped())
                    .limit(SAMPLE)
                    .forEach(row -> sample.add(row.get()));
            int width =
                    sample.stream().mapToInt(row -> row.cells().size()).max().orElse(0);
            refuseWidth(width);
            List<TableReader.Row> first = sample.subList(heading.rows(table, sample, width), sample.size());
            for (TableReader.Row row : first) {
                IntStream.range(0, row.cells().size())
                        .filter(column -> table.number(row.cells().get(column)).isPresent())
                        .forEach(numeric::set);
            }
            first.forEach(row -> add(table, row, width));
            for (Optional<TableReader.Row> row = table.next(); row.isPresent(); row = table.next()) {
                add(table, row.get(), width);
            }
        }
    }

    void readArray() {
        try (NpyReader array = NpyReader.open(file)) {
            List<Long> shape = array.shape();
            if (shape.isEmpty() || shape.size() > 2 || shape.size() == 2 && shape.get(1) == 0) {
                throw FileErrors.malformed(
                        file, "expected an array with a row for each term, but its shape is " + shape);
            }
            long width = shape.size() == 1 ? 1 : shape.get(1);
            refuseWidth(width);
            long[] bits = new long[ELEMENTS_AT_ONCE / (int) width * (int) width];
            for (long first = 0; first < array.elements(); first += bits.length) {
                int count = (int) Math.min(bits.length, array.elements() - first);
                readBits(array, first, bits, count);
                Kind kind = array.type().isReal() ? Kind.REAL : Kind.INTEGER;
                for (int at = 0; at < count; ) {
                    Terms batch = input.batch((int) width);
                    batch.column(0).add(relationKind, relationBits);
                    for (int column = 1; column <= width; column++) {
                        batch.column(column).add(kind, bits[at++]);
                    }
                    batch.added(1);
                }
            }
        }
    }

    private void readBits(NpyReader array, long first, long[] bits, int count) {
        if (!array.type().isReal()) {
            array.read(first, bits, count);
            return;
        }
        double[] reals = new double[count];
        array.read(first, reals, count);
        for (int at = 0; at < count; at++) {
            if (!Double.isFinite(reals[at])) {
                throw FileErrors.malformed(
                        file,
                        "the element at " + Arrays.toString(array.indices(first + at)) + " is not a finite number");
            }
            bits[at] = Double.doubleToRawLongBits(reals[at] + 0.0);
        }
    }

    private void add(TableReader table, TableReader.Row row, int width) {
        if (row.cells().size() > width) {
            throw FileErrors.malformed(
                    file, row.line(), "this row has " + row.cells().size() + " cells, but those above have " + width);
        }
        Terms batch = input.batch(width);
        batch.column(0).add(relationKind, relationBits);
        for (int column = 0; column < width; column++) {
            Constant value = constant(table, row, column);
            batch.column(column + 1).add(Kind.of(value), input.bits(value));
        }
        batch.added(1);
    }

    private Constant constant(TableReader table, TableReader.Row row, int column) {
        String cell = row.cell(column);
        OptionalLong whole = TableReader.integer(cell);
        if (whole.isPresent()) {
            return new Constant.Int(whole.getAsLong());
        }
        OptionalDouble real = table.number(cell);
        if (real.isEmpty()) {
            if (numeric.get(column) && LOCAL_NUMBER.matcher(cell).matches()) {
                throw FileErrors.malformed(
                        file,
                        row.line(),
                        "`" + cell
                                + "` is among numbers, but has a separator that a number cannot; remove that, or put `'` before it to make it a name");
            }
            boolean guarded = cell.startsWith("'")
                    && (TableOutput.needsGuard(cell.substring(1))
                            || LOCAL_NUMBER.matcher(cell.substring(1)).matches());
            return new Constant.Name(guarded ? cell.substring(1) : cell);
        }
        if (Double.isInfinite(real.getAsDouble())
                || Math.abs(real.getAsDouble()) >= 0x1p63 && cell.matches("[-+]?\\d+")) {
            throw FileErrors.malformed(
                    file, row.line(), "the number `" + cell + "` is too large; put `'` before it to make it a name");
        }
        return new Constant.Real(real.getAsDouble());
    }

    private void refuseWidth(long width) {
        if (width > Term.MOST_ARGUMENTS) {
            throw FileErrors.malformed(
                    file,
                    "it has " + width + " columns, but a term may have at most " + Term.MOST_ARGUMENTS + " arguments");
        }
    }
}

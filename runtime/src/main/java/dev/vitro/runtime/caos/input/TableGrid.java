package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.caos.engine.Encoding;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.NpyReader;
import dev.vitro.runtime.format.TableReader;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/** Parses a table that has a row for each line of the grid. */
final class TableGrid {
    private final Path file;
    private final Field field;
    private final TableReader table;
    private final TableValues reader;

    /** 1 if each row starts with a label, as pandas and R write them. */
    private int labels;

    private int width;
    private long rows;
    private boolean countsColumns;

    private TableGrid(Path file, Field field, TableReader table) {
        this.file = file;
        this.field = field;
        this.table = table;
        reader = new TableValues(field.type(), table);
    }

    /** The cells of a share, the whole table's shape as (rows, columns), and whether its first row counts the columns. */
    record Parsed(NpyReader cells, List<Long> shape, boolean mayHaveHeader) {}

    static Parsed read(Path file, Field field, ParsedCells.Share share) {
        try (TableReader table = TableReader.open(file)) {
            TableGrid grid = new TableGrid(file, field, table);
            NpyReader cells = ParsedCells.of(file, field.type(), share, grid::copyTo);
            return new Parsed(cells, List.of(grid.rows, (long) grid.width), grid.countsColumns && grid.rows > 1);
        }
    }

    private void copyTo(ParsedCells parsed) {
        TableReader.Row first = firstRowOfValues();
        width = cells(first).size();
        double[] values = new double[width];
        // So does the header that pandas writes with index=False.
        countsColumns = labels == 0
                && width > 2
                && cells(first)
                        .equals(IntStream.range(0, width)
                                .mapToObj(Integer::toString)
                                .toList());
        for (Optional<TableReader.Row> row = Optional.of(first); row.isPresent(); row = table.next()) {
            if (rows > 0 && table.emptyRow().isPresent()) {
                throw FileErrors.malformed(
                        file,
                        table.emptyRow().getAsLong(),
                        "this row's cells are all empty; fill them, or delete the row");
            }
            if (row.get().isComment()) {
                continue;
            }
            parse(row.get(), values, first.line());
            if (countsColumns
                    && rows == 1
                    && field.type().isReal()
                    && cells(row.get()).stream()
                            .noneMatch(cell -> TableReader.integer(cell).isPresent())) {
                throw VitroException.refused(
                        Diagnostic.error(
                                        file.toString(),
                                        first.line(),
                                        "this row counts the columns, so it may be a header")
                                .withHelp(
                                        "if it is one, remove it (in pandas, header=False); if not, write its first cell as 0.0"));
            }
            parsed.add(rows++ * width, values);
        }
    }

    /** Passes over titles and a header, which hold no value, and the comments of {@code numpy.savetxt}. */
    private TableReader.Row firstRowOfValues() {
        Optional<TableReader.Row> heading = Optional.empty();
        while (true) {
            Optional<TableReader.Row> next = table.next();
            if (next.isEmpty()) {
                throw heading.map(row -> misfit(row, 0))
                        .orElseGet(() -> FileErrors.malformed(file, "the table is empty"));
            }
            List<String> cells = cells(next.get());
            if (labels == 0 && isLabelledHeader(cells)) {
                labels = 1;
                heading = Optional.empty();
            } else if (!cells.isEmpty()
                    && (cells.get(0).startsWith("# ")
                            || cells.stream().allMatch(cell -> value(cell).isEmpty()))) {
                heading = next;
            } else {
                if (heading.isPresent() && mayBeValues(cells(heading.get()), cells)) {
                    throw misfit(heading.get(), 0);
                }
                return next.get();
            }
        }
    }

    /** An empty corner, then names or the numbers from 0. */
    private boolean isLabelledHeader(List<String> cells) {
        return cells.size() > 1
                && cells.get(0).isEmpty()
                && IntStream.range(1, cells.size())
                        .allMatch(i -> cells.get(i).equals(Integer.toString(i - 1))
                                || !cells.get(i).isEmpty()
                                        && value(cells.get(i)).isEmpty());
    }

    /** A header's names differ, and stand above numbers. Any other row as wide as the grid may be wrong values. */
    private boolean mayBeValues(List<String> heading, List<String> below) {
        return heading.size() == below.size()
                && heading.size() > 1
                && (new HashSet<>(heading).size() < heading.size()
                        || field.type() instanceof Type.Enumeration
                                && table.number(below.get(0)).isEmpty());
    }

    private List<String> cells(TableReader.Row row) {
        List<String> cells = row.cells();
        // numpy.savetxt separates by spaces unless it is told otherwise.
        if (cells.size() == 1 && cells.get(0).indexOf(' ') > 0) {
            List<String> parts = row.words().cells();
            if (parts.size() == width
                    || parts.stream().allMatch(part -> value(part).isPresent())) {
                return parts;
            }
        }
        return cells.subList(labels, cells.size());
    }

    private void parse(TableReader.Row row, double[] values, long firstLine) {
        List<String> cells = cells(row);
        if (cells.size() != width) {
            throw FileErrors.malformed(
                    file,
                    row.line(),
                    "this row has " + cells.size() + (cells.size() == 1 ? " cell" : " cells") + ", but the one on line "
                            + firstLine + " has " + width);
        }
        for (int column = 0; column < width; column++) {
            OptionalDouble value = value(cells.get(column));
            if (value.isEmpty() || !Encoding.fits(field.type(), value.getAsDouble())) {
                throw misfit(row, column);
            }
            values[column] = value.getAsDouble();
        }
    }

    private OptionalDouble value(String cell) {
        return reader.of(cell);
    }

    private VitroException misfit(TableReader.Row row, int column) {
        String cell = cells(row).get(column);
        String shown = cell.isEmpty()
                ? "the empty cell"
                : "`" + (cell.length() > 40 ? cell.substring(0, 40) + "..." : cell) + "`";
        Diagnostic error = Diagnostic.error(
                file.toString(), row.line(), Encoding.misfit(shown + " in column " + (labels + column + 1), field));
        if (value(cell).isEmpty() && value(cell.replace(',', '.')).isPresent()) {
            error = error.withHelp("a decimal comma is read only in a table that is separated by semicolons");
        }
        return VitroException.refused(
                field.type() instanceof Type.Enumeration enumeration
                        ? Suggestions.offer(error, cell, enumeration.values())
                        : error);
    }
}

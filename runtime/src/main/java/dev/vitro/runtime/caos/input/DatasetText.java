package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.caos.engine.Encoding;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.TableReader;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.DoubleStream;

/** Reads a program's table from text: a list from the column with its name, and otherwise all the values. */
final class DatasetText {
    private final DatasetFile source;
    private final DoubleStream.Builder values = DoubleStream.builder();

    /** The last row before the values. */
    private List<String> header = List.of();

    private OptionalInt column = OptionalInt.empty();
    private long rows;
    private int width;

    DatasetText(DatasetFile source) {
        this.source = source;
    }

    double[] read() {
        boolean isList = source.dataset().rowShape().isEmpty();
        try (TableReader table = TableReader.open(source.file())) {
            TableValues reader = new TableValues(source.dataset().type(), table);
            for (Optional<TableReader.Row> next = table.next();
                    next.isPresent() && rows * width <= Limits.DATASET_VALUES;
                    next = table.next()) {
                TableReader.Row row =
                        next.get().cells().size() == 1 ? next.get().words() : next.get();
                if (rows == 0
                        && column.isEmpty()
                        && (row.isComment()
                                || row.cells().stream()
                                        .allMatch(cell -> reader.of(cell).isEmpty()))) {
                    header = row.cells().stream()
                            .map(name -> name.replaceFirst("^[#%]\\s*", ""))
                            .toList();
                    header = row.isComment()
                            ? header.stream().dropWhile(String::isEmpty).toList()
                            : header;
                    int named = header.indexOf(source.dataset().name());
                    // A comment may only mention the name, so it counts once it proves as wide as the values.
                    column = isList && named >= 0 && !row.isComment() ? OptionalInt.of(named) : column;
                } else if (!row.isComment()) {
                    add(row, reader, isList);
                }
            }
        }
        source.requireShape(List.of(rows, (long) width));
        return values.build().toArray();
    }

    private void add(TableReader.Row row, TableValues reader, boolean isList) {
        if (rows == 0
                && isList
                && column.isEmpty()
                && header.size() == row.cells().size()
                && header.contains(source.dataset().name())) {
            column = OptionalInt.of(header.indexOf(source.dataset().name()));
        }
        List<String> cells = column.isPresent() ? List.of(row.cell(column.getAsInt())) : row.cells();
        if (rows++ > 0 && cells.size() != width) {
            throw FileErrors.malformed(
                    source.file(), row.line(), "this row has " + cells.size() + " cells, but the first has " + width);
        }
        width = cells.size();
        if (isList && width > 1 && (rows > 1 || header.size() == width)) {
            throw VitroException.refused(Diagnostic.error("--infile "
                            + source.dataset().name() + "=" + source.file() + " has " + width
                            + " columns, and none is named `" + source.dataset().name() + "`")
                    .withHelp(
                            header.isEmpty()
                                    ? "add a header, or keep one column"
                                    : "its header has " + String.join(", ", header)));
        }
        for (int i = 0; i < width; i++) {
            OptionalDouble value = reader.of(cells.get(i));
            if (value.isEmpty() || !Encoding.fits(source.dataset().type(), value.getAsDouble())) {
                String shown = cells.get(i).isEmpty() ? "the empty cell" : "`" + cells.get(i) + "`";
                throw FileErrors.malformed(
                        source.file(), row.line(), source.misfit(shown + " in column " + (column.orElse(i) + 1)));
            }
            values.add(value.getAsDouble());
        }
    }
}

package dev.vitro.runtime.study;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.TableReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table with a column for each of some parameters, and a row for each point at which they are tried. */
public final class SweepFile implements StudyPlan.Axis {
    private record Point(long line, List<String> values) {}

    private final Path file;
    private final List<String> parameters = new ArrayList<>();
    private final List<Point> points = new ArrayList<>();

    /** 1 if the first column has no name, as that of the row labels which pandas and R write; else 0. */
    private int labels;

    /** Whether spaces separate the cells. */
    private boolean spaced;

    /** @param known the program's parameters */
    public SweepFile(Path file, List<String> known) {
        this.file = file;
        try (TableReader table = TableReader.open(file)) {
            readHeader(table, known);
            readPoints(table);
        }
    }

    @Override
    public List<String> parameters() {
        return parameters;
    }

    @Override
    public int size() {
        return points.size();
    }

    @Override
    public Map<String, String> point(int number) {
        Map<String, String> point = new LinkedHashMap<>();
        parameters.forEach(name -> point.put(name, points.get(number).values.get(point.size())));
        return point;
    }

    @Override
    public VitroException explain(int number, VitroException refusal) {
        Diagnostic.Position row = new Diagnostic.OnLine(file.toString(), points.get(number).line);
        return VitroException.refused(refusal.diagnostics().stream()
                .map(cause -> new Diagnostic(
                        cause.severity(), row, "this row's run cannot start: " + cause.message(), cause.help()))
                .toList());
    }

    /** The header is the first row that names a parameter; any above it are a title. */
    private void readHeader(TableReader table, List<String> known) {
        Optional<TableReader.Row> first = table.next();
        Optional<TableReader.Row> row = first;
        while (row.isPresent() && !isHeader(row.get(), known)) {
            row = table.next();
        }
        TableReader.Row header =
                row.or(() -> first).orElseThrow(() -> FileErrors.malformed(file, "the table is empty"));
        List<String> names = namesIn(header);
        spaced = names.size() > header.cells().size();
        labels = names.get(0).isEmpty() ? 1 : 0;
        for (String name : names.subList(labels, names.size())) {
            if (!known.contains(name)) {
                Diagnostic error = Diagnostic.error(
                                file.toString(), header.line(), "the program has no parameter `" + name + "`")
                        .withHelp(
                                name.equals("seed")
                                        ? "remove the column, and give --seed or --seeds"
                                        : "the table needs a header in which each column names a parameter");
                throw VitroException.refused(Suggestions.offer(error, name, known));
            }
            if (parameters.contains(name)) {
                throw FileErrors.malformed(file, header.line(), "`" + name + "` has two columns; remove one");
            }
            parameters.add(name);
        }
    }

    /** A title may have a parameter among its words. */
    private static boolean isHeader(TableReader.Row row, List<String> known) {
        return row.cells().size() == 1
                ? known.containsAll(namesIn(row))
                : namesIn(row).stream().anyMatch(known::contains);
    }

    /** {@code numpy.savetxt} starts a header with {@code #}, and separates by spaces unless it is told otherwise. */
    private static List<String> namesIn(TableReader.Row header) {
        List<String> names = new ArrayList<>(header.cells());
        names.set(0, names.get(0).replaceFirst("^#\\s+", ""));
        return names.size() == 1 ? List.of(names.get(0).split(" +")) : names;
    }

    private void readPoints(TableReader table) {
        Map<List<String>, Long> lines = new HashMap<>();
        for (Optional<TableReader.Row> next = table.next(); next.isPresent(); next = table.next()) {
            TableReader.Row row = spaced ? next.get().words() : next.get();
            if (row.isComment()) {
                continue;
            }
            Point point = new Point(row.line(), valuesOf(row, table));
            Long earlier = lines.putIfAbsent(point.values, point.line);
            if (earlier != null) {
                throw FileErrors.malformed(
                        file,
                        row.line(),
                        "this row repeats line " + earlier + "; remove it, and give --seeds to repeat a run");
            }
            if (points.size() == StudyPlan.MOST_RUNS) {
                throw FileErrors.malformed(file, row.line(), StudyPlan.TOO_MANY);
            }
            points.add(point);
        }
        if (points.isEmpty()) {
            throw FileErrors.malformed(file, "the table has no rows below its header");
        }
    }

    /** As they would be typed, so with decimal points. */
    private List<String> valuesOf(TableReader.Row row, TableReader table) {
        int width = labels + parameters.size();
        if (row.cells().size() > width) {
            throw FileErrors.malformed(
                    file, row.line(), "this row has " + row.cells().size() + " cells, but the header has " + width);
        }
        List<String> values = new ArrayList<>();
        for (String name : parameters) {
            String cell = row.cell(labels + values.size());
            if (cell.isEmpty()) {
                throw FileErrors.malformed(file, row.line(), "this row has no value for `" + name + "`");
            }
            values.add(table.number(cell).isPresent() ? cell.replace(',', '.') : cell);
        }
        return values;
    }
}

package dev.vitro.runtime.plot;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.TableReader;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;

/** Plots the columns of an observer's table against its time step. */
public final class TablePlot {
    private static final int MOST_CHARTS = 24;
    private static final Map<String, Double> WORDS = Map.of(
            "false", 0.0,
            "true", 1.0,
            "", Double.NaN,
            "nan", Double.NaN,
            "inf", Double.POSITIVE_INFINITY,
            "-inf", Double.NEGATIVE_INFINITY);

    private final Path file;
    private final TableReader table;
    private final List<String> names;
    private final int timeColumn;
    /** By column. One that turns out to hold text is dropped. */
    private final Map<Integer, Trace> traces = new LinkedHashMap<>();

    private TablePlot(Path file, TableReader table) {
        this.file = file;
        this.table = table;
        Optional<TableReader.Row> header = table.next();
        while (header.isPresent() && timeColumnOf(header.get().cells()) < 0) {
            header = table.next();
        }
        names = header.orElseThrow(() -> FileErrors.malformed(
                        file, "this is not an observer's table: it has no header with a column `timestep`"))
                .cells();
        timeColumn = timeColumnOf(names);
    }

    private static int timeColumnOf(List<String> header) {
        return header.stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList()
                .indexOf("timestep");
    }

    /** @param wanted the entries to plot; all that are numbers, if there are none */
    public static BufferedImage of(Path file, List<String> wanted, int pixelsWide, Consumer<String> notices) {
        try (TableReader table = TableReader.open(file)) {
            List<Trace.Line> lines = new TablePlot(file, table).read(wanted, notices);
            return ImageSurface.of(Chart.each(lines), "timestep", pixelsWide);
        }
    }

    /** The wanted entries, or all if there are none. */
    static List<String> chosen(Path file, List<String> entries, List<String> wanted) {
        List<String> chosen =
                wanted.isEmpty() ? entries : wanted.stream().distinct().toList();
        for (String name : chosen) {
            Suggestions.positionOf(
                    name,
                    entries,
                    () -> Diagnostic.error(file + " has no entry `" + name + "`")
                            .withHelp("its entries are " + String.join(", ", entries)));
        }
        if (chosen.size() > MOST_CHARTS) {
            throw FileErrors.malformed(
                    file, "a plot holds " + MOST_CHARTS + " entries at most; choose some with --field");
        }
        return chosen;
    }

    /** Nothing if the cell is text. */
    static Optional<Double> valueOf(String cell, TableReader table) {
        OptionalDouble number = table.number(cell);
        return number.isPresent()
                ? Optional.of(number.getAsDouble())
                : Optional.ofNullable(WORDS.get(cell.toLowerCase(Locale.ROOT)));
    }

    private List<Trace.Line> read(List<String> wanted, Consumer<String> notices) {
        // pandas and R write their row numbers under an empty name.
        List<String> entries = names.stream()
                .filter(name -> !name.isEmpty() && !name.equals(names.get(timeColumn)))
                .toList();
        chosen(file, entries, wanted).forEach(name -> traces.put(names.indexOf(name), new Trace(name)));
        double last = Double.NEGATIVE_INFINITY;
        for (Optional<TableReader.Row> row = table.next(); row.isPresent(); row = table.next()) {
            last = add(row.get(), last, notices);
        }
        if (traces.isEmpty() || last == Double.NEGATIVE_INFINITY) {
            throw FileErrors.malformed(file, "the table has no numbers to plot");
        }
        return traces.values().stream().map(Trace::line).toList();
    }

    /** Gives the row's time step. */
    private double add(TableReader.Row row, double last, Consumer<String> notices) {
        String timestep = row.cell(timeColumn);
        double time = table.number(timestep).orElse(Double.NaN);
        if (!Double.isFinite(time) || time <= last) {
            throw FileErrors.malformed(file, row.line(), "`" + timestep + "` is not a time step after the one above");
        }
        if (row.cells().size() > names.size()) {
            throw FileErrors.malformed(file, row.line(), "this row has more cells than the header");
        }
        for (int column : List.copyOf(traces.keySet())) {
            Optional<Double> value = valueOf(row.cell(column), table);
            if (value.isEmpty()) {
                notices.accept(
                        "note: `" + names.get(column) + "` is left out, as line " + row.line() + " has text for it");
                traces.remove(column);
            } else {
                traces.get(column).add(time, value.get());
            }
        }
        return time;
    }
}

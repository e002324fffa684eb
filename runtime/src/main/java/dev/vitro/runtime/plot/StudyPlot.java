package dev.vitro.runtime.plot;

import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.TableReader;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Plots a study's combined table against its first parameter that is a number, with a line for each combination of the
 * others. A point is a mean over the seeds.
 */
public final class StudyPlot {
    private static final int MOST_LINES = 24;

    private final Path file;
    private final TableReader table;
    private final List<String> names;
    private final int timeColumn;
    /** By the cells before the time step: the parameters, then the seed. */
    private final Map<List<String>, Map<String, DoubleSummaryStatistics>> runs = new LinkedHashMap<>();

    private StudyPlot(Path file, TableReader table) {
        this.file = file;
        this.table = table;
        names = table.next().map(TableReader.Row::cells).orElse(List.of());
        timeColumn = names.indexOf("timestep");
    }

    /** Whether a table's header has the seed before the time step. */
    public static boolean suits(Path file) {
        try (TableReader table = TableReader.open(file)) {
            StudyPlot plot = new StudyPlot(file, table);
            return plot.timeColumn > 0 && plot.names.get(plot.timeColumn - 1).matches("seed_*");
        }
    }

    /**
     * Draws a chart for each entry.
     *
     * @param wanted the entries to plot; all that are numbers, if there are none
     * @param from the first time step of each run's mean; without it, a run's last row counts
     */
    public static BufferedImage of(Path file, List<String> wanted, Optional<Long> from, int pixelsWide) {
        Drawing drawing = drawing(file, wanted, from);
        return ImageSurface.of(drawing.charts, drawing.across, pixelsWide);
    }

    record Drawing(List<Chart> charts, String across) {}

    static Drawing drawing(Path file, List<String> wanted, Optional<Long> from) {
        try (TableReader table = TableReader.open(file)) {
            StudyPlot plot = new StudyPlot(file, table);
            return new Drawing(plot.charts(wanted, from), plot.names.get(plot.across()));
        }
    }

    private List<Chart> charts(List<String> wanted, Optional<Long> from) {
        List<String> entries = TablePlot.chosen(file, names.subList(timeColumn + 1, names.size()), wanted);
        for (Optional<TableReader.Row> row = table.next(); row.isPresent(); row = table.next()) {
            add(row.get(), entries, from);
        }
        List<Chart> charts = new ArrayList<>();
        for (String entry : entries) {
            List<Trace.Line> lines = lines(entry, across());
            if (!lines.isEmpty()) {
                charts.add(new Chart(lines, lines.size() == 1 ? charts.size() : 0));
            }
        }
        if (charts.isEmpty()) {
            throw FileErrors.malformed(
                    file,
                    "the table has no numbers to plot"
                            + from.map(time -> " from time step " + time).orElse(""));
        }
        return charts;
    }

    private void add(TableReader.Row row, List<String> entries, Optional<Long> from) {
        List<String> cells = row.cells();
        if (cells.size() <= timeColumn || !isNumber(cells.get(timeColumn)) || !isNumber(cells.get(timeColumn - 1))) {
            throw FileErrors.malformed(file, row.line(), "this row lacks its seed or its time step");
        }
        if (table.number(cells.get(timeColumn)).orElseThrow() < from.orElse(0L)) {
            return;
        }
        Map<String, DoubleSummaryStatistics> run =
                runs.computeIfAbsent(List.copyOf(cells.subList(0, timeColumn)), key -> new HashMap<>());
        if (from.isEmpty()) {
            run.clear();
        }
        for (String entry : entries) {
            int column = names.lastIndexOf(entry);
            if (!row.cell(column).isEmpty()) {
                TablePlot.valueOf(row.cell(column), table)
                        .ifPresent(value -> run.computeIfAbsent(entry, key -> new DoubleSummaryStatistics())
                                .accept(value));
            }
        }
    }

    /** The column that goes along the chart, which is the seed's if no parameter is a number. */
    private int across() {
        return IntStream.range(0, timeColumn)
                .filter(column -> runs.keySet().stream().allMatch(run -> isNumber(run.get(column))))
                .findFirst()
                .orElseThrow();
    }

    private List<Trace.Line> lines(String entry, int across) {
        Map<String, Map<Double, DoubleSummaryStatistics>> means = new LinkedHashMap<>();
        runs.forEach((run, values) -> {
            if (values.containsKey(entry)) {
                String label = IntStream.range(0, timeColumn - 1)
                        .filter(column -> column != across)
                        .mapToObj(column -> ", " + names.get(column) + "=" + run.get(column))
                        .collect(Collectors.joining("", entry, ""));
                means.computeIfAbsent(label, key -> new TreeMap<>())
                        .computeIfAbsent(
                                table.number(run.get(across)).orElseThrow(), key -> new DoubleSummaryStatistics())
                        .accept(values.get(entry).getAverage());
            }
        });
        if (means.size() > MOST_LINES) {
            throw FileErrors.malformed(
                    file,
                    "a chart holds " + MOST_LINES + " lines at most, and the other parameters make " + means.size());
        }
        List<Trace.Line> lines = new ArrayList<>();
        means.forEach((label, points) -> {
            Trace trace = new Trace(label);
            points.forEach((value, mean) -> trace.add(value, mean.getAverage()));
            lines.add(trace.line());
        });
        return lines;
    }

    private boolean isNumber(String cell) {
        return Double.isFinite(table.number(cell).orElse(Double.NaN));
    }
}

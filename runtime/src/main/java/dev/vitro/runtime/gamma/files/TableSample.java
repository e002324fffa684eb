package dev.vitro.runtime.gamma.files;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.TableReader;
import dev.vitro.runtime.format.TableReader.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The first rows of a table, by which its form is judged. It tells whether spaces separate the cells. */
final class TableSample {
    private static final int ROWS = 1000;

    private final TableReader table;
    private final List<Row> all = new ArrayList<>();
    private final boolean spaced;
    private final int usualWidth;
    private final List<Row> rows;

    /** @param dropped how many rows at the top are not terms, whatever they hold */
    TableSample(TableReader table, int dropped) {
        this.table = table;
        for (long wanted = (long) dropped + ROWS; wanted > 0; ) {
            Optional<Row> row = table.next();
            row.ifPresent(all::add);
            wanted = row.isEmpty() ? 0 : wanted - (row.get().isComment() ? 0 : 1);
        }
        List<Row> unsplit =
                all.stream().skip(dropped).filter(row -> !row.isComment()).toList();
        List<Row> ofWords =
                unsplit.stream().filter(this::hasSpacedNumbers).map(Row::words).toList();
        long titles = unsplit.stream()
                .filter(row -> row.cells().size() == 1 && !startsWithNumber(row.words()))
                .count();
        spaced = !ofWords.isEmpty() && 2L * ofWords.size() >= unsplit.size() - titles;
        int[] widths = (spaced ? ofWords : unsplit)
                .stream().mapToInt(row -> row.cells().size()).sorted().toArray();
        usualWidth = widths.length == 0 ? 0 : widths[widths.length / 2];
        all.replaceAll(this::split);
        // The first row of a Matrix Market file gives the matrix's size.
        boolean sized = dropped == 0 && !all.isEmpty() && all.get(0).cell(0).startsWith("%%MatrixMarket");
        rows = unsplit.stream().skip(sized ? 1 : 0).map(this::split).toList();
    }

    /** With the comments and the dropped rows. */
    List<Row> all() {
        return all;
    }

    /** Those that may be terms, or titles and a header. */
    List<Row> rows() {
        return rows;
    }

    boolean isSpaced() {
        return spaced;
    }

    /** The median number of cells, which titles and notes do not sway. */
    int usualWidth() {
        return usualWidth;
    }

    /** Splits a row at its spaces, if the table's are. A title stays whole, unless it has a word for each column. */
    Row split(Row row) {
        if (!spaced || row.isComment()) {
            return row;
        }
        Row words = row.words();
        return words.cells().size() == usualWidth || startsWithNumber(words) ? words : row;
    }

    boolean isNumber(String cell) {
        return table.number(cell).isPresent();
    }

    boolean startsWithNumber(Row row) {
        return isNumber(row.cell(0));
    }

    Diagnostic error(Row row, String problem) {
        return Diagnostic.error(table.file().toString(), row.line(), problem);
    }

    VitroException refusal(Row row, String problem, String help) {
        return VitroException.refused(error(row, problem).withHelp(help));
    }

    /** It is one cell that starts with two numbers; or it has only numbers, and a space that cannot be in {@code 1 250}. */
    private boolean hasSpacedNumbers(Row row) {
        Row words = row.words();
        if (row.cells().size() == 1) {
            return startsWithNumber(words) && isNumber(words.cell(1));
        }
        return words.cells().size() > row.cells().size()
                && words.cells().stream().allMatch(this::isNumber)
                && !row.cells().stream().allMatch(cell -> cell.matches("[^ ]*( \\d{3})*([.,]\\d+)?"));
    }
}

package dev.vitro.runtime.gamma.files;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.TableReader;
import dev.vitro.runtime.format.TableReader.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The rows of a table that are terms: those below its heading, without comments, and split at spaces if need be. */
final class DataRows {
    /** The form of a table is judged by this many rows. */
    private static final int SAMPLE = 1000;

    private final TableReader table;

    /** The first rows, with the comments among them. */
    private final List<Row> top = new ArrayList<>();

    private final int dropped;
    private final boolean spaced;

    /** The median number of cells, which titles and notes do not sway. */
    private final int usualWidth;

    private List<Row> sample;

    /** @param dropped how many rows at the top are not terms, whatever they hold */
    DataRows(TableReader table, int dropped) {
        this.table = table;
        for (long wanted = (long) dropped + SAMPLE; wanted > 0; ) {
            Optional<Row> row = table.next();
            row.ifPresent(top::add);
            wanted = row.isEmpty() ? 0 : wanted - (row.get().isComment() ? 0 : 1);
        }
        this.dropped = Math.min(dropped, top.size());
        sample = withoutComments(this.dropped);
        List<Row> ofWords =
                sample.stream().filter(this::isSpaced).map(Row::words).toList();
        spaced = !ofWords.isEmpty()
                && 2 * ofWords.size()
                        >= sample.stream()
                                .filter(row -> isNumber(row.words().cell(0))
                                        || row.cells().size() > 1)
                                .count();
        int[] widths = (spaced ? ofWords : sample)
                .stream().mapToInt(row -> row.cells().size()).sorted().toArray();
        usualWidth = widths.length == 0 ? 0 : widths[widths.length / 2];
        top.replaceAll(this::split);
        // The first row of a Matrix Market file gives the matrix's size.
        boolean sized = !sample.isEmpty() && dropped == 0 && top.get(0).cell(0).startsWith("%%MatrixMarket");
        sample = withoutComments(this.dropped).stream().skip(sized ? 1 : 0).toList();
    }

    /** The first rows that have not been skipped. */
    List<Row> sample() {
        return sample;
    }

    boolean isSpaced() {
        return spaced;
    }

    /** The first row of the sample that has the most cells. */
    Optional<Row> widest() {
        return sample.stream().max(Comparator.comparingInt(row -> row.cells().size()));
    }

    /** Skips the titles and the header that a heading finds. */
    void skip(Heading heading, int width) {
        int comments =
                (int) top.stream().skip(dropped).takeWhile(Row::isComment).count();
        sample = sample.subList(heading.rows(table, sample, width, comments), sample.size());
    }

    /** Skips to below the header that has some names, and gives it. It may be a comment, as in {@code # from to}. */
    Row skipHeader(List<String> names) {
        List<Row> candidates = top.stream().map(this::asHeader).toList();
        Row header = candidates.stream()
                .max(Comparator.<Row>comparingLong(row ->
                                names.stream().filter(row.cells()::contains).count())
                        .thenComparing(this::fitsRows))
                .orElseThrow(() -> VitroException.refused(
                        Diagnostic.error(table.file() + " is empty, so it has no column `" + names.get(0) + "`")));
        for (String name : names) {
            int found = Collections.frequency(header.cells(), name);
            if (found != 1) {
                Diagnostic error = error(
                                header,
                                "the header has " + (found == 0 ? "no" : "more than one") + " column `" + name + "`")
                        .withHelp("columns can also be chosen by number, from 1");
                throw VitroException.refused(found == 0 ? Suggestions.offer(error, name, header.cells()) : error);
            }
        }
        if (!fitsRows(header)) {
            throw VitroException.refused(error(
                            header,
                            "this header names " + header.cells().size() + " columns, but the rows have " + usualWidth)
                    .withHelp("choose the columns by number, from 1"));
        }
        sample = sample.stream().filter(row -> row.line() > header.line()).toList();
        return header;
    }

    /** @return the last row */
    Optional<Row> forEach(Consumer<Row> sink) {
        sample.forEach(sink);
        Row last = sample.isEmpty() ? null : sample.get(sample.size() - 1);
        for (Optional<Row> row = table.next(); row.isPresent(); row = table.next()) {
            if (!row.get().isComment()) {
                last = split(row.get());
                sink.accept(last);
            }
        }
        return Optional.ofNullable(last);
    }

    Diagnostic error(Row row, String problem) {
        return Diagnostic.error(table.file().toString(), row.line(), problem);
    }

    private List<Row> withoutComments(int skipped) {
        return top.stream().skip(skipped).filter(row -> !row.isComment()).toList();
    }

    /**
     * Whether spaces part a row's numbers: it is one cell that starts with two, or it has nothing but numbers, and a space
     * that cannot be setting thousands apart.
     */
    private boolean isSpaced(Row row) {
        List<String> words = row.words().cells();
        if (row.cells().size() == 1) {
            return words.size() > 1 && isNumber(words.get(0)) && isNumber(words.get(1));
        }
        return words.size() > row.cells().size()
                && words.stream().allMatch(this::isNumber)
                && !row.cells().stream().allMatch(cell -> cell.matches("[^ ]*( \\d{3})*([.,]\\d+)?"));
    }

    /** A title stays whole, unless it has a word for each column. */
    private Row split(Row row) {
        if (!spaced || row.isComment()) {
            return row;
        }
        Row words = row.words();
        return words.cells().size() == usualWidth || isNumber(words.cell(0)) ? words : row;
    }

    private Row asHeader(Row row) {
        if (!row.isComment()) {
            return row;
        }
        Stream<String> first = Stream.of(row.cell(0).substring(1).strip());
        Row header = new Row(
                row.line(), Stream.concat(first, row.cells().stream().skip(1)).toList(), true);
        return spaced || header.cells().size() == 1 ? header.words() : header;
    }

    /** A comment may mention the names in a sentence, and R leaves the row labels out of a header. */
    private boolean fitsRows(Row header) {
        return header.isComment()
                ? header.cells().size() == usualWidth
                : header.cells().size() >= usualWidth;
    }

    private boolean isNumber(String cell) {
        return table.number(cell).isPresent();
    }
}

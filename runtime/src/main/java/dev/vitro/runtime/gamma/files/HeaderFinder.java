package dev.vitro.runtime.gamma.files;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.TableReader.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Finds where a table's titles and header end. The sample is not empty. */
record HeaderFinder(TableSample sample) {
    private static final String EITHER = "pass --header to skip it, or --no-header to keep it";
    private static final String BY_NUMBER = "columns can also be chosen by number, from 1";

    /** The header that has some names. It may be a comment, as in {@code # from to}. */
    Row withNames(List<String> names) {
        Comparator<Row> byNames = Comparator.comparingLong(
                row -> names.stream().filter(row.cells()::contains).count());
        Row header = sample.all().stream()
                .map(this::uncommented)
                .max(byNames.thenComparing(this::fitsRows))
                .orElseThrow();
        for (String name : names) {
            int found = Collections.frequency(header.cells(), name);
            if (found > 1) {
                throw sample.refusal(header, "the header has more than one column `" + name + "`", BY_NUMBER);
            }
            if (found == 0) {
                Diagnostic error = sample.error(header, "the header has no column `" + name + "`");
                throw VitroException.refused(Suggestions.offer(error.withHelp(BY_NUMBER), name, header.cells()));
            }
        }
        if (!fitsRows(header)) {
            String problem = "this header names " + header.cells().size() + " columns, but the rows have ";
            throw sample.refusal(header, problem + sample.usualWidth(), BY_NUMBER);
        }
        return header;
    }

    /** How many of the sample's rows are not terms. The widest has {@code width} cells. */
    int rowsOf(Heading heading, int width) {
        List<Row> rows = sample.rows();
        int comments = (int) sample.all().stream().takeWhile(Row::isComment).count();
        boolean inComment = heading instanceof Heading.Header && comments > 0 && sample.startsWithNumber(rows.get(0));
        if (heading instanceof Heading.Rows || inComment) {
            return 0;
        }
        // A title is a lone text above wider rows.
        int titles = (int) rows.stream()
                .takeWhile(row -> width > 1 && row.cells().size() == 1 && isText(row))
                .count();
        if (heading instanceof Heading.Header) {
            return titles == 0 || isText(rows.get(titles)) ? titles + 1 : titles;
        }
        return judge(rows, width, titles, comments);
    }

    private int judge(List<Row> rows, int width, int titles, int comments) {
        Row first = rows.get(titles);
        if (rows.stream().allMatch(this::isText)) {
            throw sample.refusal(first, "this table is all text, so its first row may be a header or a term", EITHER);
        }
        int text = 0;
        for (int row = 0;
                row < rows.size()
                        && (isText(rows.get(row)) || rows.get(row).cells().size() < width);
                row++) {
            text = isText(rows.get(row)) ? row + 1 : text;
        }
        if (text > titles + 1) {
            throw sample.refusal(
                    rows.get(text - 1),
                    "this row of text may be part of a header of several rows, or a term",
                    "pass --header-rows " + (text + comments)
                            + " to skip it and the rows above, or a smaller number to keep it");
        }
        if (text == titles && titles > 0) {
            throw sample.refusal(rows.get(0), "this row may be a title, or a term with empty cells", EITHER);
        }
        boolean aboveNumbers = rows.size() > 1 && rows.stream().skip(1).allMatch(sample::startsWithNumber);
        if (text == 0 && aboveNumbers && !sample.startsWithNumber(first)) {
            throw sample.refusal(first, "this row may be a header with numbers in it, or a term", EITHER);
        }
        return text;
    }

    private boolean isText(Row row) {
        return row.cells().stream().noneMatch(sample::isNumber);
    }

    private Row uncommented(Row row) {
        if (!row.isComment()) {
            return row;
        }
        List<String> cells = new ArrayList<>(row.cells());
        cells.set(0, row.cell(0).substring(1).strip());
        Row header = new Row(row.line(), cells, true);
        return sample.isSpaced() || cells.size() == 1 ? header.words() : header;
    }

    /** A comment may mention the names in a sentence, and R leaves the row labels out of a header. */
    private boolean fitsRows(Row header) {
        int spare = header.cells().size() - sample.usualWidth();
        return header.isComment() ? spare == 0 : spare >= 0;
    }
}

package dev.vitro.runtime.gamma.files;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.TableReader;
import java.util.List;

/** Which rows at the top of a table are not terms. Empty rows do not count. */
public sealed interface Heading {
    /** How many rows to drop unseen. */
    default int dropped() {
        return 0;
    }

    /**
     * How many of the rows after those to skip.
     *
     * @param top the first rows, without comments; there is at least one, and the widest has {@code width} cells
     * @param comments how many comments come before them
     */
    int rows(TableReader table, List<TableReader.Row> top, int width, int comments);

    /** So many, whatever they hold. */
    record Rows(int dropped) implements Heading {
        @Override
        public int rows(TableReader table, List<TableReader.Row> top, int width, int comments) {
            return 0;
        }
    }

    /** One header, below any titles. It may be a comment, as in {@code # from,to}. */
    record Header() implements Heading {
        @Override
        public int rows(TableReader table, List<TableReader.Row> top, int width, int comments) {
            if (comments > 0 && startsWithNumber(table, top.get(0))) {
                return 0;
            }
            int titles = titles(table, top, width);
            return titles == 0 || isText(table, top.get(titles)) ? Math.min(titles + 1, top.size()) : titles;
        }
    }

    /** Titles and a row of text, if numbers follow at once. Where there is doubt, the table is refused. */
    record Judged() implements Heading {
        private static final String EITHER = "pass --header to skip it, or --no-header to keep it";

        @Override
        public int rows(TableReader table, List<TableReader.Row> top, int width, int comments) {
            int titles = titles(table, top, width);
            TableReader.Row first = top.get(titles);
            if (top.stream().allMatch(row -> isText(table, row))) {
                throw doubt(table, first, "this table is all text, so its first row may be a header or a term", EITHER);
            }
            int text = 0;
            for (int row = 0;
                    row < top.size()
                            && (isText(table, top.get(row))
                                    || top.get(row).cells().size() < width);
                    row++) {
                text = isText(table, top.get(row)) ? row + 1 : text;
            }
            if (text > titles + 1) {
                throw doubt(
                        table,
                        top.get(text - 1),
                        "this row of text may be part of a header of several rows, or a term",
                        "pass --header-rows " + (text + comments)
                                + " to skip it and the rows above, or a smaller number to keep it");
            }
            if (text == titles && titles > 0) {
                throw doubt(table, top.get(0), "this row may be a title, or a term with empty cells", EITHER);
            }
            if (text == 0
                    && top.size() > 1
                    && !startsWithNumber(table, first)
                    && top.stream().skip(1).allMatch(row -> startsWithNumber(table, row))) {
                throw doubt(table, first, "this row may be a header with numbers in it, or a term", EITHER);
            }
            return text;
        }

        private static VitroException doubt(TableReader table, TableReader.Row row, String problem, String help) {
            return VitroException.refused(Diagnostic.error(table.file().toString(), row.line(), problem)
                    .withHelp(help));
        }
    }

    /** A title is a lone text above wider rows. */
    private static int titles(TableReader table, List<TableReader.Row> top, int width) {
        int titles = 0;
        while (width > 1 && top.get(titles).cells().size() == 1 && isText(table, top.get(titles))) {
            titles++;
        }
        return titles;
    }

    private static boolean startsWithNumber(TableReader table, TableReader.Row row) {
        return table.number(row.cells().get(0)).isPresent();
    }

    private static boolean isText(TableReader table, TableReader.Row row) {
        return row.cells().stream().allMatch(cell -> table.number(cell).isEmpty());
    }
}

package dev.vitro.runtime.gamma.files;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.runtime.format.TableReader;
import dev.vitro.runtime.format.TableReader.Row;
import dev.vitro.runtime.gamma.engine.Input;
import dev.vitro.runtime.gamma.files.ColumnChoice.Type;
import dev.vitro.runtime.gamma.terms.Column;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/**
 * Makes a term from each row of a table. A stray cell would make a term that no rule matches, and so a wrong result. A
 * column without a type must therefore hold only numbers or only names.
 */
final class TableInput {
    /** A number as a spreadsheet may show it: with thousands set apart, a decimal comma, a currency or a percent sign. */
    private static final Pattern FORMATTED_NUMBER = Pattern.compile(
            "[-+\u2212]?(\\p{Sc}\\h?)?-?(\\d{1,3}([,.'\u2019\\h]\\d{3}){1,6}|\\d+)([.,]\\d+)?(\\h?[%\\p{Sc}])?");

    private static final Pattern TOTAL =
            Pattern.compile("(?i)((grand |overall )?totals?|sum|summe|gesamt)( \\(.*\\))?:?");

    /**
     * A column that is taken.
     *
     * @param type the one that was given, or else that of most of its first cells
     */
    private record Source(ColumnChoice choice, int position, Type type) {}

    private final TableReader table;
    private final DataRows rows;
    private final RowMapping mapping;
    private final Input input;
    private final Kind relationKind;
    private final long relationBits;
    private final List<Source> sources = new ArrayList<>();
    private final int mostCells;

    private TableInput(TableReader table, DataRows rows, RowMapping mapping, int width, Input input) {
        this.table = table;
        this.rows = rows;
        this.mapping = mapping;
        this.input = input;
        relationKind = Kind.of(mapping.relation());
        relationBits = input.bits(mapping.relation());
        // Edge lists often have a weight or a time on some lines only.
        mostCells = rows.isSpaced() && !mapping.chosen().isEmpty() ? Integer.MAX_VALUE : width;
    }

    static void read(TableReader table, RowMapping mapping, Heading heading, Program program, Input input) {
        DataRows rows = new DataRows(table, heading.dropped());
        List<String> names = mapping.chosen().stream()
                .flatMap(column -> column.header().stream())
                .toList();
        if (names.isEmpty() && rows.sample().isEmpty()) {
            return;
        }
        Row widest = names.isEmpty() ? rows.widest().orElseThrow() : rows.skipHeader(names);
        int width = widest.cells().size();
        List<ColumnChoice> columns = mapping.columns(width, program, problem -> rows.error(widest, problem));
        if (names.isEmpty()) {
            rows.skip(heading, width);
        }
        TableInput reader = new TableInput(table, rows, mapping, width, input);
        columns.forEach(column -> reader.take(column, column.position(widest.cells())));
        rows.forEach(reader::add).ifPresent(reader::refuseTotals);
    }

    private void take(ColumnChoice choice, int position) {
        List<String> cells = rows.sample().stream()
                .map(row -> row.cell(position))
                .filter(cell -> !cell.isEmpty())
                .toList();
        long numbers = cells.stream()
                .filter(cell -> table.number(cell).isPresent()
                        || FORMATTED_NUMBER.matcher(cell).matches())
                .count();
        sources.add(new Source(
                choice,
                position,
                choice.type().orElse(numbers > 0 && 2 * numbers >= cells.size() ? Type.NUMBER : Type.NAME)));
    }

    private void add(Row row) {
        if (row.cells().size() > mostCells) {
            throw VitroException.refused(
                    rows.error(row, "this row has " + row.cells().size() + " cells, but those above have " + mostCells)
                            .withHelp("a cell with a separator in it goes between `\"` marks"));
        }
        Terms batch = input.batch(sources.size());
        batch.column(0).add(relationKind, relationBits);
        for (int argument = 0; argument < sources.size(); argument++) {
            Source source = sources.get(argument);
            String cell = row.cell(source.position);
            Column column = batch.column(argument + 1);
            if (source.type == Type.NAME || !addNumber(row, source, cell, column)) {
                addName(row, source, cell, column);
            }
        }
        batch.added(1);
    }

    /** Only its label gives a row of totals away if that stands among names, or in a column that is not taken. */
    private void refuseTotals(Row last) {
        boolean summable = rows.sample().size() > 1 && sources.stream().anyMatch(source -> source.type == Type.NUMBER);
        Source first = sources.get(0);
        boolean labelled = last.cells().stream().anyMatch(TOTAL.asMatchPredicate());
        if (summable && labelled && first.choice.type().isEmpty()) {
            throw VitroException.refused(rows.error(last, "this last row looks like totals")
                    .withHelp("remove it; or, to read it as a term, pass " + optionWith(first, first.type)));
        }
    }

    /** Whether the cell is a number. */
    private boolean addNumber(Row row, Source source, String cell, Column column) {
        OptionalLong whole = TableReader.integer(cell);
        if (whole.isPresent()) {
            column.add(Kind.INTEGER, whole.getAsLong());
        } else {
            OptionalDouble real = table.number(cell);
            if (real.isEmpty()) {
                return false;
            }
            double value = real.getAsDouble();
            if (Double.isInfinite(value) || Math.abs(value) >= 0x1p63 && cell.matches("[-+]?\\d+")) {
                throw refusal(row, source, "is too large for a number", "to read the column as names", Type.NAME);
            }
            column.add(Kind.REAL, Double.doubleToRawLongBits(value + 0.0));
        }
        if (hasLeadingZero(cell) && source.choice.type().isEmpty()) {
            throw refusal(
                    row,
                    source,
                    "has a leading zero, which a number would lose",
                    "give the column the type `number` to drop it; to keep it",
                    Type.NAME);
        }
        return true;
    }

    private void addName(Row row, Source source, String cell, Column column) {
        if (source.type == Type.NUMBER) {
            throw FORMATTED_NUMBER.matcher(cell).matches()
                    ? refusal(
                            row,
                            source,
                            "has a separator or a sign that a number cannot have",
                            "remove that; or, to read the column as names",
                            Type.NAME)
                    : refusal(
                            row,
                            source,
                            "is among numbers",
                            "mend or remove the row; or, to read such cells as names",
                            Type.ANY);
        }
        if (source.choice.type().isEmpty()) {
            if (table.number(cell).isPresent()) {
                throw refusal(
                        row,
                        source,
                        "is a number among names",
                        "mend or remove the row; or, to read it as a name",
                        Type.NAME);
            }
            if (cell.isEmpty() && (row.cell(0).startsWith("#") || row.cell(0).startsWith("%"))) {
                throw refusal(
                        row,
                        source,
                        "suggests a comment, which only a table that starts with numbers may have",
                        "remove the row; or, to read it as a term",
                        Type.NAME);
            }
        }
        boolean guarded = cell.startsWith("'")
                && (TableOutput.needsGuard(cell.substring(1))
                        || FORMATTED_NUMBER.matcher(cell.substring(1)).matches());
        column.add(Kind.NAME, input.bits(new Constant.Name(guarded ? cell.substring(1) : cell)));
    }

    private static boolean hasLeadingZero(String number) {
        int first = number.charAt(0) == '-' || number.charAt(0) == '+' ? 1 : 0;
        return number.charAt(first) == '0'
                && number.length() > first + 1
                && Character.isDigit(number.charAt(first + 1));
    }

    /** Of a cell, with the option that gives its column another type. */
    private VitroException refusal(Row row, Source source, String problem, String remedy, Type type) {
        String cell = row.cell(source.position);
        return VitroException.refused(rows.error(
                        row,
                        (cell.isEmpty() ? "the empty cell" : TermReader.shown(cell)) + " in column "
                                + (source.position + 1) + " " + problem)
                .withHelp(remedy + ", pass " + optionWith(source, type)));
    }

    private String optionWith(Source source, Type type) {
        return mapping.option(sources.stream()
                .map(each -> each == source ? new ColumnChoice(each.choice.text(), Optional.of(type)) : each.choice)
                .toList());
    }
}

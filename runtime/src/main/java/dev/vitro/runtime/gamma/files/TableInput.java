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
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.Function;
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

    /** Why a cell is refused, and what to do short of giving its column a type. */
    private enum Doubt {
        TOO_LARGE("is too large for a number", "to read the column as names", Type.NAME),
        LEADING_ZERO("has a leading zero", "give the column the type `number` to drop it; or, to keep it", Type.NAME),
        FORMATTED("has a separator or a sign that a number cannot", "remove that; or, to read names", Type.NAME),
        AMONG_NUMBERS("is among numbers", "mend or remove the row; or, to read such cells as names", Type.ANY),
        AMONG_NAMES("is a number among names", "mend or remove the row; or, to read it as a name", Type.NAME),
        COMMENT("suggests a comment, but the first column is text", "remove the row; or, to keep it", Type.NAME);

        final String problem;
        final String remedy;
        final Type type;

        Doubt(String problem, String remedy, Type type) {
            this.problem = problem;
            this.remedy = remedy;
            this.type = type;
        }
    }

    private final TableReader table;
    private final TableSample sample;
    private final RowMapping mapping;
    private final Heading heading;
    private final Input input;
    private final Kind relationKind;
    private final long relationBits;
    private final List<Source> sources = new ArrayList<>();
    private int mostCells;

    /** @param heading counts only if no column is chosen by its header */
    TableInput(TableReader table, RowMapping mapping, Heading heading, Input input) {
        this.table = table;
        this.mapping = mapping;
        this.heading = heading;
        this.input = input;
        sample = new TableSample(table, heading instanceof Heading.Rows top ? top.dropped() : 0);
        relationKind = Kind.of(mapping.relation());
        relationBits = input.bits(mapping.relation());
    }

    void read(Program program) {
        if (sample.rows().isEmpty()) {
            return;
        }
        Row last = null;
        List<Row> first = chooseColumns(program);
        for (Row row : first) {
            add(row);
            last = row;
        }
        for (Optional<Row> row = table.next(); row.isPresent(); row = table.next()) {
            if (!row.get().isComment()) {
                last = sample.split(row.get());
                add(last);
            }
        }
        if (first.size() > 1) {
            refuseTotals(last);
        }
    }

    /** @return the rows of the sample that are terms */
    private List<Row> chooseColumns(Program program) {
        HeaderFinder finder = new HeaderFinder(sample);
        List<String> names = mapping.chosen().stream()
                .flatMap(column -> column.header().stream())
                .toList();
        Row widest = names.isEmpty()
                ? Collections.max(
                        sample.rows(),
                        Comparator.comparingInt(row -> row.cells().size()))
                : finder.withNames(names);
        int width = widest.cells().size();
        List<ColumnChoice> columns = mapping.columns(width, program, problem -> sample.error(widest, problem));
        List<Row> rows = names.isEmpty()
                ? sample.rows()
                        .subList(finder.rowsOf(heading, width), sample.rows().size())
                : sample.rows().stream()
                        .filter(row -> row.line() > widest.line())
                        .toList();
        for (ColumnChoice column : columns) {
            int position = column.position(widest.cells());
            sources.add(new Source(column, position, column.type().orElseGet(() -> usualType(rows, position))));
        }
        // Edge lists often have a weight or a time on some lines only.
        mostCells = sample.isSpaced() && !mapping.chosen().isEmpty() ? Integer.MAX_VALUE : width;
        return rows;
    }

    private Type usualType(List<Row> rows, int position) {
        List<String> cells = rows.stream()
                .map(row -> row.cell(position))
                .filter(cell -> !cell.isEmpty())
                .toList();
        long numbers = cells.stream()
                .filter(cell -> sample.isNumber(cell) || isFormatted(cell))
                .count();
        return numbers > 0 && 2 * numbers >= cells.size() ? Type.NUMBER : Type.NAME;
    }

    private void add(Row row) {
        if (row.cells().size() > mostCells) {
            String problem = "this row has " + row.cells().size() + " cells, but those above have " + mostCells;
            throw sample.refusal(row, problem, "a cell with a separator in it goes between `\"` marks");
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
        boolean summable = sources.stream().anyMatch(source -> source.type == Type.NUMBER);
        boolean typed = sources.stream().allMatch(source -> source.choice.type().isPresent());
        if (summable && !typed && last.cells().stream().anyMatch(TOTAL.asMatchPredicate())) {
            String help = "remove it; or, to read it as a term, pass " + option(source -> Optional.of(source.type));
            throw sample.refusal(last, "this last row looks like totals", help);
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
                throw refusal(row, source, Doubt.TOO_LARGE);
            }
            column.add(Kind.REAL, Double.doubleToRawLongBits(value + 0.0));
        }
        if (hasLeadingZero(cell) && source.choice.type().isEmpty()) {
            throw refusal(row, source, Doubt.LEADING_ZERO);
        }
        return true;
    }

    private void addName(Row row, Source source, String cell, Column column) {
        if (source.type == Type.NUMBER) {
            throw refusal(row, source, isFormatted(cell) ? Doubt.FORMATTED : Doubt.AMONG_NUMBERS);
        }
        if (source.choice.type().isEmpty() && sample.isNumber(cell)) {
            throw refusal(row, source, Doubt.AMONG_NAMES);
        }
        if (source.choice.type().isEmpty()
                && cell.isEmpty()
                && (row.cell(0).startsWith("#") || row.cell(0).startsWith("%"))) {
            throw refusal(row, source, Doubt.COMMENT);
        }
        boolean guarded =
                cell.startsWith("'") && (TableOutput.needsGuard(cell.substring(1)) || isFormatted(cell.substring(1)));
        column.add(Kind.NAME, input.bits(new Constant.Name(guarded ? cell.substring(1) : cell)));
    }

    private static boolean isFormatted(String cell) {
        return FORMATTED_NUMBER.matcher(cell).matches();
    }

    private static boolean hasLeadingZero(String number) {
        int first = number.charAt(0) == '-' || number.charAt(0) == '+' ? 1 : 0;
        return number.charAt(first) == '0'
                && number.length() > first + 1
                && Character.isDigit(number.charAt(first + 1));
    }

    private VitroException refusal(Row row, Source source, Doubt doubt) {
        String cell = row.cell(source.position);
        String shown = cell.isEmpty() ? "the empty cell" : TermReader.shown(cell);
        return sample.refusal(
                row,
                shown + " in column " + (source.position + 1) + " " + doubt.problem,
                doubt.remedy + ", pass "
                        + option(each -> each == source ? Optional.of(doubt.type) : each.choice.type()));
    }

    /** The option that takes the same columns with other types. */
    private String option(Function<Source, Optional<Type>> types) {
        return mapping.option(sources.stream()
                .map(each -> new ColumnChoice(each.choice.text(), types.apply(each)))
                .toList());
    }
}

package dev.vitro.runtime.gamma.files;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Range;
import dev.vitro.kernels.gamma.plan.TableStatistics;
import dev.vitro.runtime.format.NpyType;
import dev.vitro.runtime.format.NpyWriter;
import dev.vitro.runtime.format.TableWriter;
import dev.vitro.runtime.gamma.engine.Result;
import dev.vitro.runtime.gamma.terms.Terms;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Writes the terms of one relation as a table or an array: a row of arguments for each term, and no header. Its
 * methods are collective, and only rank 0 writes.
 */
public final class TableOutput {
    private final Result result;
    private final List<TableStatistics> arities;
    private final Domain values;

    public TableOutput(Result result) {
        this.result = result;
        arities = result.census();
        values = arities.stream()
                .flatMap(each -> each.columns().stream().skip(1))
                .reduce(Domain.NONE, Domain::join);
    }

    public static boolean isArray(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".npy");
    }

    /** Whether a spreadsheet, or this program, would read the name as a formula or a number without a {@code '} before it. */
    static boolean needsGuard(String name) {
        int first = 0;
        while (name.startsWith("'", first)) {
            first++;
        }
        return first < name.length() && "=+-@\t\r".indexOf(name.charAt(first)) >= 0
                || Constant.isNumeral(name.substring(first));
    }

    static String cell(String name) {
        return TableWriter.spell(needsGuard(name) ? "'" + name : name);
    }

    /** Why the result does not have the form of a table, or of an array, if it does not. */
    public Optional<String> obstacle(boolean array) {
        if (arities.size() > 1) {
            return Optional.of("its terms have different numbers of arguments");
        }
        if (arity(1) == 0) {
            return Optional.of("its terms have no arguments");
        }
        if (array && !values.names().isEmpty()) {
            return Optional.of("some arguments are names, and an array holds only numbers");
        }
        if (array && values.reals() && !values.integers().within(Range.EXACT_IN_DOUBLE)) {
            return Optional.of("it has both doubles and integers that a double cannot hold");
        }
        return Optional.empty();
    }

    public void writeTable(Path file) {
        try (TableWriter table = result.ranks().isFirst() ? new TableWriter(file) : null) {
            TermWriter.format(result, true, rows -> table.writeRows(rows));
        }
    }

    /** Of int64, or of float64 if any argument is a double. @param arityIfEmpty its width if there are no terms */
    public void writeArray(Path file, int arityIfEmpty) {
        NpyType type = values.reals() ? NpyType.FLOAT64 : NpyType.INT64;
        try (NpyWriter array =
                result.ranks().isFirst() ? new NpyWriter(file, type, List.of(arity(arityIfEmpty))) : null) {
            result.forEach(terms -> array.append(elements(terms)));
            if (array != null) {
                array.commit();
            }
        }
    }

    private ByteBuffer elements(Terms terms) {
        ByteBuffer rows =
                ByteBuffer.allocate(terms.size() * terms.arity() * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int row = 0; row < terms.size(); row++) {
            for (int column = 1; column <= terms.arity(); column++) {
                long bits = terms.column(column).bits(row);
                boolean converted = values.reals() && terms.column(column).kind(row) == Kind.INTEGER;
                rows.putLong(converted ? Double.doubleToRawLongBits(bits) : bits);
            }
        }
        return rows.flip();
    }

    private int arity(int ifEmpty) {
        return arities.isEmpty() ? ifEmpty : arities.get(0).columns().size() - 1;
    }
}

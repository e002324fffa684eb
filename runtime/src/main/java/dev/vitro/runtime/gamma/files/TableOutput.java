package dev.vitro.runtime.gamma.files;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Range;
import dev.vitro.runtime.format.NpyType;
import dev.vitro.runtime.format.NpyWriter;
import dev.vitro.runtime.format.TableWriter;
import dev.vitro.runtime.gamma.Result;
import dev.vitro.runtime.gamma.Terms;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Writes the terms of one relation as a table or an array: a row of arguments for each term, and no header. */
public final class TableOutput {
    private TableOutput() {}

    /** Whether a spreadsheet, or this program, would read the name as a formula or a number without a {@code '} before it. */
    static boolean needsGuard(String name) {
        String bare = name.replaceFirst("^'+", "");
        return !bare.isEmpty() && "=+-@\t\r".indexOf(bare.charAt(0)) >= 0 || Constant.isNumeral(bare);
    }

    /** Why the result does not have the form of a table, or of an array, if it does not. */
    public static Optional<String> obstacle(Result result, boolean array) {
        if (result.batches().size() > 1) {
            return Optional.of("its terms have different numbers of arguments");
        }
        for (Terms terms : result.batches()) {
            if (terms.arity() == 0) {
                return Optional.of("its terms have no arguments");
            }
            Domain values = values(terms);
            if (array && !values.names().isEmpty()) {
                return Optional.of("some arguments are names, and an array holds only numbers");
            }
            if (array && values.reals() && !values.integers().within(Range.EXACT_IN_DOUBLE)) {
                return Optional.of("it has both doubles and integers that a double cannot hold");
            }
        }
        return Optional.empty();
    }

    public static void writeTable(Result result, Path file) {
        try (TableWriter table = new TableWriter(file)) {
            result.forEach((terms, row) -> {
                for (int column = 1; column <= terms.arity(); column++) {
                    Constant value = terms.constant(column, row, result.names());
                    if (value instanceof Constant.Name name) {
                        table.cell(needsGuard(name.text()) ? "'" + name.text() : name.text());
                    } else if (value instanceof Constant.Int whole) {
                        table.cell(whole.value());
                    } else {
                        table.cell(((Constant.Real) value).value());
                    }
                }
                table.endRow();
            });
        }
    }

    /** Of int64, or of float64 if any argument is a double. @param arityIfEmpty its width if there are no terms */
    public static void writeArray(Result result, Path file, int arityIfEmpty) {
        Terms all = result.batches().stream().findFirst().orElse(new Terms(arityIfEmpty));
        boolean reals = values(all).reals();
        ByteBuffer rows = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
        try (NpyWriter array = new NpyWriter(file, reals ? NpyType.FLOAT64 : NpyType.INT64, List.of(all.arity()))) {
            result.forEach((terms, row) -> {
                for (int column = 1; column <= terms.arity(); column++) {
                    long bits = terms.column(column).bits(row);
                    rows.putLong(
                            reals && terms.column(column).kind(row) == Kind.INTEGER
                                    ? Double.doubleToRawLongBits(bits)
                                    : bits);
                    if (!rows.hasRemaining()) {
                        array.append(rows.flip());
                        rows.clear();
                    }
                }
            });
            array.append(rows.flip());
            array.commit();
        }
    }

    private static Domain values(Terms terms) {
        return IntStream.rangeClosed(1, terms.arity())
                .mapToObj(column -> terms.column(column).domain())
                .reduce(Domain.NONE, Domain::join);
    }
}

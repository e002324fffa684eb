package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.DatasetValues;
import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.caos.engine.Encoding;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.NpyReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** A file that {@code --infile NAME=FILE} gives for one of the program's tables. */
public record DatasetFile(Symbol.Dataset dataset, Path file) {
    /** Absent if the argument names no such table. */
    public static Optional<DatasetFile> of(Program program, String argument) {
        return program.datasets().stream()
                .filter(dataset -> argument.startsWith(dataset.name() + "="))
                .map(dataset -> new DatasetFile(
                        dataset, Path.of(argument.substring(dataset.name().length() + 1))))
                .findFirst();
    }

    /** The values of each table that the arguments name. */
    public static Map<Symbol.Dataset, DatasetValues> readAll(Program program, List<String> arguments) {
        Map<Symbol.Dataset, DatasetValues> all = new HashMap<>();
        for (String argument : arguments) {
            of(program, argument).ifPresent(given -> {
                if (all.put(given.dataset, given.read()) != null) {
                    throw VitroException.refused(
                            Diagnostic.error("--infile gives `" + given.dataset.name() + "` twice"));
                }
            });
        }
        return all;
    }

    private DatasetValues read() {
        return new DatasetValues(
                dataset,
                file.toString().toLowerCase(Locale.ROOT).endsWith(".npy") ? array() : new DatasetText(this).read());
    }

    private double[] array() {
        try (NpyReader array = NpyReader.open(file)) {
            requireShape(array.shape());
            double[] values = new double[(int) array.elements()];
            array.read(0, values, values.length);
            for (int i = 0; i < values.length; i++) {
                if (!Encoding.fits(dataset.type(), values[i])) {
                    throw FileErrors.malformed(file, misfit(values[i] + " at " + Arrays.toString(array.indices(i))));
                }
            }
            return values;
        }
    }

    /** Dimensions of length 1 may be added to a list, as they are to a column. */
    void requireShape(List<Long> found) {
        long count = found.stream().reduce(1L, (a, b) -> a * b);
        List<Long> shape = dataset.rowShape().isEmpty() && found.contains(count) ? List.of(count) : found;
        if (count == 0 || count > Limits.DATASET_VALUES) {
            throw FileErrors.malformed(
                    file,
                    "it has " + (count == 0 ? "no" : "more than " + Limits.DATASET_VALUES) + " values for `" + dataset
                            + "`");
        }
        if (shape.isEmpty()
                || !shape.equals(
                        dataset.shape(dataset.rows().orElse(shape.get(0).intValue())).stream()
                                .map(Integer::longValue)
                                .toList())) {
            throw VitroException.refused(Diagnostic.error("--infile " + dataset.name() + "=" + file + " has the shape ("
                    + found.stream().map(String::valueOf).collect(Collectors.joining(", "))
                    + "), but the program declares `" + dataset + "`"));
        }
    }

    String misfit(String value) {
        return Encoding.misfit(
                value,
                new Field(
                        new Symbol.Attribute(dataset.toString(), dataset.type(), OptionalInt.empty(), dataset.span()),
                        0));
    }
}

package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.runtime.format.TableReader;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;

/** Reads a table's cells as values of a type: numbers, or the words for them. */
final class TableValues {
    private final TableReader table;
    private final Map<String, Double> words = new HashMap<>();

    TableValues(Type type, TableReader table) {
        this.table = table;
        if (type instanceof Type.Enumeration enumeration) {
            enumeration.values().forEach(name -> words.put(name, (double) words.size()));
        } else if (type.isReal()) {
            words.put("nan", Double.NaN);
            for (String infinity : List.of("inf", "infinity")) {
                words.put(infinity, Double.POSITIVE_INFINITY);
                words.put("+" + infinity, Double.POSITIVE_INFINITY);
                words.put("-" + infinity, Double.NEGATIVE_INFINITY);
            }
        }
        words.putIfAbsent("false", 0.0);
        words.putIfAbsent("true", 1.0);
    }

    OptionalDouble of(String cell) {
        OptionalDouble number = table.number(cell);
        if (number.isPresent()) {
            return Double.isInfinite(number.getAsDouble()) ? OptionalDouble.empty() : number;
        }
        Double named = words.containsKey(cell) ? words.get(cell) : words.get(cell.toLowerCase(Locale.ROOT));
        return named == null ? OptionalDouble.empty() : OptionalDouble.of(named);
    }
}

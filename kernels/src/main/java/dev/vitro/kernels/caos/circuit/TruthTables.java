package dev.vitro.kernels.caos.circuit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes any function of a few bits, by Shannon's expansion with shared cofactors. */
final class TruthTables {
    static final char DONT_CARE = '-';

    private final Wiring wiring;
    private final List<Integer> inputs;
    private final Map<String, Integer> made = new HashMap<>();

    /** The first input is the least significant bit of a position in a table. */
    TruthTables(Wiring wiring, List<Integer> inputs) {
        this.wiring = wiring;
        this.inputs = inputs;
    }

    /** The table has a 0, a 1 or {@link #DONT_CARE} for each combination of the inputs. */
    int make(String table) {
        if (table.indexOf('1') < 0 || table.indexOf('0') < 0) {
            return table.indexOf('1') < 0 ? Wiring.FALSE : Wiring.TRUE;
        }
        Integer signal = made.get(table);
        if (signal == null) {
            int half = table.length() / 2;
            String low = table.substring(0, half);
            String high = table.substring(half);
            Optional<String> either = merged(low, high);
            signal = either.isPresent()
                    ? make(either.get())
                    : wiring.choose(inputs.get(Integer.numberOfTrailingZeros(half)), make(high), make(low));
            made.put(table, signal);
        }
        return signal;
    }

    private static Optional<String> merged(String a, String b) {
        char[] merged = a.toCharArray();
        for (int i = 0; i < merged.length; i++) {
            if (merged[i] == DONT_CARE) {
                merged[i] = b.charAt(i);
            } else if (b.charAt(i) != DONT_CARE && b.charAt(i) != merged[i]) {
                return Optional.empty();
            }
        }
        return Optional.of(new String(merged));
    }
}

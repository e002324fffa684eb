package dev.vitro.runtime.gamma;

import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Sorts the terms of one arity. It sorts by the first key, and then each run of equal ones by the next. */
final class TermOrder {
    private static final int DIGIT_BITS = 11;
    private static final int SHORT_RUN = 32;

    /** Gives each row a long that orders as it does. */
    private final List<IntToLongFunction> keys = new ArrayList<>();

    private final int[] rows;
    private final long[] values;

    /** Where a row differs from the one before in the keys so far, and the end. */
    private final BitSet runStarts = new BitSet();

    private int[] otherRows;
    private long[] otherValues;

    private TermOrder(Terms terms) {
        rows = new int[terms.size()];
        values = new long[rows.length];
        runStarts.set(rows.length);
        for (int row = 0; row < rows.length; row++) {
            rows[row] = row;
        }
        for (int column = 0; column <= terms.arity(); column++) {
            if (!terms.column(column).isUniform()) {
                addKeys(terms.column(column));
            }
        }
    }

    static int[] of(Terms terms) {
        TermOrder order = new TermOrder(terms);
        for (IntToLongFunction key : order.keys) {
            if (order.runStarts.cardinality() < terms.size()) {
                order.sortRuns(key);
            }
        }
        return order.rows;
    }

    private void addKeys(Column column) {
        Domain domain = column.domain();
        if (domain.hasNumbers() && !domain.names().isEmpty()) {
            keys.add(row -> column.kind(row) == Kind.NAME ? 1 : 0);
        }
        if (!domain.reals()) {
            keys.add(column::bits);
            return;
        }
        keys.add(row -> {
            long bits =
                    column.kind(row) == Kind.INTEGER ? Double.doubleToRawLongBits(column.bits(row)) : column.bits(row);
            return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
        });
        if (!domain.integers().isEmpty()) {
            // What rounding to a double lost, and then an integer before its equal.
            keys.add(row ->
                    column.kind(row) == Kind.INTEGER ? 2 * (column.bits(row) - (long) (double) column.bits(row)) : 1);
        }
    }

    /** Fetching a key for all rows at once lets the cache misses overlap. */
    private void sortRuns(IntToLongFunction key) {
        for (int at = 0; at < rows.length; at++) {
            values[at] = key.applyAsLong(rows[at]);
        }
        for (int from = 0; from < rows.length; ) {
            int to = runStarts.nextSetBit(from + 1);
            if (to - from <= SHORT_RUN) {
                insertionSort(from, to);
            } else {
                radixSort(from, to);
            }
            for (from++; from < to; from++) {
                if (values[from] != values[from - 1]) {
                    runStarts.set(from);
                }
            }
        }
    }

    private void insertionSort(int from, int to) {
        for (int at = from + 1; at < to; at++) {
            int row = rows[at];
            long value = values[at];
            int place = at;
            for (; place > from && value < values[place - 1]; place--) {
                rows[place] = rows[place - 1];
                values[place] = values[place - 1];
            }
            rows[place] = row;
            values[place] = value;
        }
    }

    /** From the highest digit in which the values differ, so that the later passes stay in the cache. */
    private void radixSort(int from, int to) {
        long least = Long.MAX_VALUE;
        long most = Long.MIN_VALUE;
        boolean sorted = true;
        for (int at = from; at < to; at++) {
            sorted &= values[at] >= most;
            least = Math.min(least, values[at]);
            most = Math.max(most, values[at]);
        }
        if (sorted) {
            return;
        }
        if (otherRows == null) {
            otherRows = new int[rows.length];
            otherValues = new long[rows.length];
        }
        int digitBits = Math.min(DIGIT_BITS, Integer.SIZE - 1 - Integer.numberOfLeadingZeros(to - from));
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(most - least) - digitBits);
        int[] places = new int[(1 << digitBits) + 1];
        places[0] = from;
        for (int at = from; at < to; at++) {
            places[(int) (values[at] - least >>> shift) + 1]++;
        }
        for (int digit = 1; digit < places.length; digit++) {
            places[digit] += places[digit - 1];
        }
        for (int at = from; at < to; at++) {
            int place = places[(int) (values[at] - least >>> shift)]++;
            otherValues[place] = values[at];
            otherRows[place] = rows[at];
        }
        System.arraycopy(otherValues, from, values, from, to - from);
        System.arraycopy(otherRows, from, rows, from, to - from);
        for (int digit = 0, start = from; shift > 0 && start < to; start = places[digit++]) {
            if (places[digit] - start <= SHORT_RUN) {
                insertionSort(start, places[digit]);
            } else {
                radixSort(start, places[digit]);
            }
        }
    }
}

package dev.vitro.runtime.gamma;

import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Sorts the terms of one arity. It sorts by the first key, and then each run of equal ones by the next. */
final class TermOrder {
    /** Sorted rows are fetched so many at a time, so that the cache misses overlap. */
    static final int BATCH = 1 << 12;

    /** So many rows are worth sharing among the cores. */
    private static final int LONG_RUN = 1 << 17;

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

    /** The terms in order, as batches that are made when they are asked for. */
    static Iterator<Terms> sort(Terms terms) {
        TermOrder order = new TermOrder(terms);
        for (IntToLongFunction key : order.keys) {
            order.sortRuns(key);
        }
        int[] rows = order.rows;
        return IntStream.iterate(0, from -> from < rows.length, from -> from + BATCH)
                .mapToObj(from -> terms.select(rows, from, Math.min(rows.length, from + BATCH)))
                .iterator();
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
        for (int at = runStarts.nextClearBit(1); at < rows.length; at = runStarts.nextClearBit(at)) {
            int end = runStarts.nextSetBit(at);
            for (at--; at < end; at++) {
                values[at] = key.applyAsLong(rows[at]);
            }
        }
        for (int second = runStarts.nextClearBit(1); second < rows.length; ) {
            int to = runStarts.nextSetBit(second);
            sortRun(second - 1, to);
            for (int at = second; at < to; at++) {
                if (values[at] != values[at - 1]) {
                    runStarts.set(at);
                }
            }
            second = runStarts.nextClearBit(to);
        }
    }

    private void sortRun(int from, int to) {
        if (to - from <= SHORT_RUN) {
            insertionSort(from, to);
        } else {
            radixSort(from, to);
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
        IntConsumer sortDigit = digit -> sortRun(digit == 0 ? from : places[digit - 1], places[digit]);
        if (shift > 0 && to - from >= LONG_RUN) {
            IntStream.range(0, 1 << digitBits).parallel().forEach(sortDigit);
        } else {
            for (int digit = 0; shift > 0 && digit < 1 << digitBits; digit++) {
                sortDigit.accept(digit);
            }
        }
    }
}

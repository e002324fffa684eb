package dev.vitro.runtime.gamma.terms;

import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Sorts the terms of one arity. It sorts by the first key, and then each run of equal ones by the next. */
public final class TermSort {
    /** Sorted rows are fetched so many at a time, so that the cache misses overlap. */
    static final int BATCH = 1 << 12;

    /** Gives each row a long that orders as it does. */
    private final List<IntToLongFunction> keys = new ArrayList<>();

    private final int[] rows;
    private final long[] values;

    /** Where a row differs from the one before in the keys so far, and the end. */
    private final BitSet runStarts = new BitSet();

    private final RadixSort sorter;

    private TermSort(Terms terms) {
        rows = new int[terms.size()];
        values = new long[rows.length];
        sorter = new RadixSort(values, rows);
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
    public static Iterator<Terms> sort(Terms terms) {
        Optional<PackedKeys> packed = PackedKeys.of(terms);
        if (packed.isPresent()) {
            long[] keys = packed.get().pack(terms);
            new RadixSort(keys, null).sort(0, keys.length);
            return batches(keys.length, (from, to) -> packed.get().unpack(keys, from, to));
        }
        TermSort order = new TermSort(terms);
        order.keys.forEach(order::sortRuns);
        int[] rows = order.rows;
        return batches(rows.length, (from, to) -> terms.select(rows, from, to));
    }

    /** A long that orders as a constant does among those of its kind. Applied to that, it gives the bits back. */
    static long key(Kind kind, long bits) {
        return kind == Kind.REAL && bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    private static Iterator<Terms> batches(int rows, BiFunction<Integer, Integer, Terms> range) {
        return IntStream.iterate(0, from -> from < rows, from -> from + BATCH)
                .mapToObj(from -> range.apply(from, Math.min(rows, from + BATCH)))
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
        keys.add(row -> key(
                Kind.REAL,
                column.kind(row) == Kind.INTEGER ? Double.doubleToRawLongBits(column.bits(row)) : column.bits(row)));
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
            sorter.sort(second - 1, to);
            for (int at = second; at < to; at++) {
                if (values[at] != values[at - 1]) {
                    runStarts.set(at);
                }
            }
            second = runStarts.nextClearBit(to);
        }
    }
}

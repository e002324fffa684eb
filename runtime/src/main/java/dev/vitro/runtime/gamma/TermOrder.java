package dev.vitro.runtime.gamma;

import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Sorts the terms of one arity. It sorts by the first key, and then each run of equal ones by the next. */
final class TermOrder {
    private static final int DIGIT_BITS = 11;
    private static final int SHORT_RUN = 48;

    /** Gives each row a long that orders as it does. */
    private final List<IntToLongFunction> keys = new ArrayList<>();

    private final int[] rows;
    private int[] words;
    private int[] otherRows;
    private int[] otherWords;

    private TermOrder(Terms terms) {
        rows = new int[terms.size()];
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
        order.sort(0, terms.size(), 0);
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

    private void sort(int from, int to, int depth) {
        if (to - from < 2 || depth == keys.size()) {
            return;
        }
        if (to - from <= SHORT_RUN) {
            insertionSort(from, to, depth);
            return;
        }
        IntToLongFunction key = keys.get(depth);
        long least = Long.MAX_VALUE;
        long most = Long.MIN_VALUE;
        boolean sorted = true;
        for (int at = from; at < to; at++) {
            long value = key.applyAsLong(rows[at]);
            sorted &= value >= most;
            least = Math.min(least, value);
            most = Math.max(most, value);
        }
        int bits = sorted ? 0 : Long.SIZE - Long.numberOfLeadingZeros(most - least);
        for (int shift = 0; shift < bits; shift += Integer.SIZE) {
            radixSort(from, to, key, least, shift, Math.min(Integer.SIZE, bits - shift));
        }
        int start = from;
        long current = least;
        for (int at = from; at < to && depth + 1 < keys.size(); at++) {
            long value = key.applyAsLong(rows[at]);
            if (value != current) {
                sort(start, at, depth + 1);
                start = at;
                current = value;
            }
        }
        sort(start, to, depth + 1);
    }

    private void insertionSort(int from, int to, int depth) {
        for (int at = from + 1; at < to; at++) {
            int row = rows[at];
            int place = at;
            for (; place > from && precedes(row, rows[place - 1], depth); place--) {
                rows[place] = rows[place - 1];
            }
            rows[place] = row;
        }
    }

    private boolean precedes(int a, int b, int depth) {
        int order = 0;
        for (int key = depth; key < keys.size() && order == 0; key++) {
            order = Long.compare(keys.get(key).applyAsLong(a), keys.get(key).applyAsLong(b));
        }
        return order < 0;
    }

    /** Stable, by so many bits of the key's distance from the least, from bit {@code shift} up. */
    private void radixSort(int from, int to, IntToLongFunction key, long least, int shift, int bits) {
        if (words == null) {
            words = new int[rows.length];
            otherWords = new int[rows.length];
            otherRows = new int[rows.length];
        }
        for (int at = from; at < to; at++) {
            words[at] = (int) (key.applyAsLong(rows[at]) - least >>> shift);
        }
        int digitBits = Math.min(DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(to - from));
        int mask = (1 << digitBits) - 1;
        for (int low = 0; low < bits; low += digitBits) {
            int[] places = new int[mask + 2];
            places[0] = from;
            for (int at = from; at < to; at++) {
                places[(words[at] >>> low & mask) + 1]++;
            }
            for (int digit = 0; digit < mask; digit++) {
                places[digit + 1] += places[digit];
            }
            for (int at = from; at < to; at++) {
                int place = places[words[at] >>> low & mask]++;
                otherWords[place] = words[at];
                otherRows[place] = rows[at];
            }
            System.arraycopy(otherWords, from, words, from, to - from);
            System.arraycopy(otherRows, from, rows, from, to - from);
        }
    }
}

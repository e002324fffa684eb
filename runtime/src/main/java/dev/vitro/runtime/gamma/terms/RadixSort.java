package dev.vitro.runtime.gamma.terms;

import java.util.stream.IntStream;

/** Sorts ranges of an array of keys, and may move an array of rows with them. */
final class RadixSort {
    /** So many keys are worth sharing among the cores. */
    private static final int LONG_RUN = 1 << 17;

    private static final int SHORT_RUN = 32;
    private static final int DIGIT_BITS = 11;

    private final long[] keys;

    /** Null if there are only keys. */
    private final int[] rows;

    private long[] otherKeys;
    private int[] otherRows;

    RadixSort(long[] keys, int[] rows) {
        this.keys = keys;
        this.rows = rows;
    }

    void sort(int from, int to) {
        if (to - from <= SHORT_RUN) {
            insertionSort(from, to);
        } else {
            radixSort(from, to);
        }
    }

    private void insertionSort(int from, int to) {
        for (int at = from + 1; at < to; at++) {
            long key = keys[at];
            int place = at;
            for (; place > from && key < keys[place - 1]; place--) {
                keys[place] = keys[place - 1];
            }
            keys[place] = key;
            for (int moved = at; rows != null && moved > place; moved--) {
                int row = rows[moved];
                rows[moved] = rows[moved - 1];
                rows[moved - 1] = row;
            }
        }
    }

    /** From the highest digit in which the keys differ, so that the later passes stay in the cache. */
    private void radixSort(int from, int to) {
        long least = Long.MAX_VALUE;
        long most = Long.MIN_VALUE;
        boolean sorted = true;
        for (int at = from; at < to; at++) {
            sorted &= keys[at] >= most;
            least = Math.min(least, keys[at]);
            most = Math.max(most, keys[at]);
        }
        if (sorted) {
            return;
        }
        int digitBits = Math.min(DIGIT_BITS, Integer.SIZE - 1 - Integer.numberOfLeadingZeros(to - from));
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(most - least) - digitBits);
        int[] starts = distribute(from, to, least, shift, 1 << digitBits);
        if (shift > 0 && to - from >= LONG_RUN) {
            IntStream.range(0, 1 << digitBits).parallel().forEach(digit -> sort(starts[digit], starts[digit + 1]));
            return;
        }
        for (int digit = 0; shift > 0 && digit < 1 << digitBits; digit++) {
            if (starts[digit + 1] - starts[digit] > 1) {
                sort(starts[digit], starts[digit + 1]);
            }
        }
    }

    /** Orders the keys by one digit, and says where each digit's start. */
    private int[] distribute(int from, int to, long least, int shift, int digits) {
        if (otherKeys == null) {
            otherKeys = new long[keys.length];
            otherRows = new int[rows == null ? 0 : rows.length];
        }
        int[] places = new int[digits + 2];
        places[0] = from;
        for (int at = from; at < to; at++) {
            places[(int) (keys[at] - least >>> shift) + 2]++;
        }
        for (int digit = 1; digit < places.length; digit++) {
            places[digit] += places[digit - 1];
        }
        for (int at = from; at < to; at++) {
            int place = places[(int) (keys[at] - least >>> shift) + 1]++;
            otherKeys[place] = keys[at];
            if (rows != null) {
                otherRows[place] = rows[at];
            }
        }
        System.arraycopy(otherKeys, from, keys, from, to - from);
        if (rows != null) {
            System.arraycopy(otherRows, from, rows, from, to - from);
        }
        return places;
    }
}

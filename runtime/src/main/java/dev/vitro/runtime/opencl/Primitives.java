package dev.vitro.runtime.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Prefix sums, stable sorting and compaction on a device. Their results do not depend on how work items are timed. */
public final class Primitives {
    private static final int DIGIT_BITS = 8;
    private static final int SERIAL_SCAN = 256;

    private final Queue queue;
    private final Binary binary;
    private final int items;
    private final int shareGroup;
    private final int group;

    /**
     * @param binary built from a source that includes {@link dev.vitro.kernels.Algorithms#source}
     * @param items how many work items keep the device busy when each takes a share of the values
     * @param shareGroup their group size
     * @param group the group size when each work item takes one value
     */
    public Primitives(Queue queue, Binary binary, int items, int shareGroup, int group) {
        this.queue = queue;
        this.binary = binary;
        this.items = items;
        this.shareGroup = shareGroup;
        this.group = group;
    }

    /** Room for so many ints. */
    public Buffer ints(long count) {
        return queue.allocate(count * Integer.BYTES);
    }

    /** New ints that count up from {@code first}. */
    public Buffer sequence(int first, int count) {
        Buffer values = ints(count);
        countFrom(first, count, values);
        return values;
    }

    public void countFrom(int first, int count, Buffer values) {
        binary.kernel("count_from").with(first).with(count).with(values).launchUpTo(count, group);
    }

    /** Replaces each int by the sum of those before it. */
    public void scan(Buffer values, int count) {
        try (Buffer sums = ints(Math.min(items, count / SERIAL_SCAN + 1))) {
            scan(values, count, sums);
        }
    }

    /** The same, with room for an int for each of the items. On a CPU it allocates nothing, so a chain can repeat it. */
    public void scan(Buffer values, int count, Buffer sums) {
        int share = Math.max(SERIAL_SCAN, (count + items - 1) / items);
        int shares = (count + share - 1) / share;
        if (shares > 1) {
            overShares("sum_shares", values, count, share, sums);
            if (shares > SERIAL_SCAN) {
                scan(sums, shares);
            } else {
                overShares("scan_shares", sums, shares, shares, sums);
            }
        }
        overShares("scan_shares", values, count, share, sums);
    }

    private void overShares(String kernel, Buffer values, int count, int share, Buffer sums) {
        binary.kernel(kernel)
                .with(values)
                .with(count)
                .with(share)
                .with(sums)
                .launchUpTo((count + share - 1) / share, shareGroup);
    }

    /** Sorts unsigned ints that are below 2 to the power {@code bits}, and an int value with each. */
    public void sort(Buffer keys, Buffer values, int count, int bits) {
        int share = Math.max(1 << DIGIT_BITS, (count + items - 1) / items);
        int shares = (count + share - 1) / share;
        try (Buffer counts = ints((long) shares << DIGIT_BITS);
                Buffer otherKeys = ints(count);
                Buffer otherValues = ints(count)) {
            // An even number of passes ends in the buffers that were given.
            int passes = (bits + 2 * DIGIT_BITS - 1) / (2 * DIGIT_BITS) * 2;
            for (int pass = 0; pass < passes; pass++) {
                boolean back = pass % 2 == 1;
                binary.kernel("count_digits")
                        .with(back ? otherKeys : keys)
                        .with(count)
                        .with(share)
                        .with(shares)
                        .with(pass * DIGIT_BITS)
                        .with(counts)
                        .launchUpTo(shares, shareGroup);
                scan(counts, shares << DIGIT_BITS);
                binary.kernel("move_by_digit")
                        .with(back ? otherKeys : keys)
                        .with(back ? otherValues : values)
                        .with(count)
                        .with(share)
                        .with(shares)
                        .with(pass * DIGIT_BITS)
                        .with(counts)
                        .with(back ? keys : otherKeys)
                        .with(back ? values : otherValues)
                        .launchUpTo(shares, shareGroup);
            }
        }
    }

    /** Sorts a list of rows by a column of ints, longs or doubles, which starts at a byte offset. */
    public void sortBy(Buffer rows, int count, Buffer memory, long offset, int width, boolean isDouble) {
        try (Buffer keys = ints(count)) {
            for (int word = 0; word < width / Integer.BYTES; word++) {
                binary.kernel("column_keys")
                        .with(memory)
                        .with(offset)
                        .with(width)
                        .with(isDouble ? 1 : 0)
                        .with(word)
                        .with(rows)
                        .with(count)
                        .with(keys)
                        .launchUpTo(count, group);
                sort(keys, rows, count, Integer.SIZE);
            }
        }
    }

    /**
     * Lists the rows whose byte has a bit of the mask, and says how many they are.
     *
     * @param ranks gets, for each row and one more, how many listed rows come before it
     */
    public int select(Buffer memory, long offset, int mask, int count, Buffer ranks, Buffer rows) {
        binary.kernel("flag_rows")
                .with(memory)
                .with(offset)
                .with(mask)
                .with(count)
                .with(ranks)
                .launchUpTo(count + 1L, group);
        scan(ranks, count + 1);
        binary.kernel("list_flagged").with(ranks).with(count).with(rows).launchUpTo(count, group);
        return intAt(ranks, count);
    }

    /** Waits for the queue, and reads one int. */
    public static int intAt(Buffer ints, int index) {
        ByteBuffer value = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        ints.read((long) index * Integer.BYTES, value);
        return value.getInt(0);
    }

    /** Rewrites a column of 1, 4 or 8 bytes a row so that it holds the listed rows, in their order. */
    public void gather(Buffer memory, long offset, int width, Buffer rows, int count) {
        try (Buffer gathered = queue.allocate((long) count * width)) {
            binary.kernel("gather")
                    .with(memory)
                    .with(offset)
                    .with(width)
                    .with(rows)
                    .with(count)
                    .with(gathered)
                    .launchUpTo(count, group);
            gathered.copy(0, memory, offset, gathered.bytes());
        }
    }

    /** Writes, for each listed row, its place in the list. */
    public void invert(Buffer rows, int count, Buffer places) {
        binary.kernel("invert").with(rows).with(count).with(places).launchUpTo(count, group);
    }
}

package dev.vitro.runtime.caos.agents;

import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * Finds the places of keys among those of all ranks, by a sample sort: each rank orders the keys of one range, so none has to
 * hold them all.
 */
final class IdentityOrder {
    /** The samples for each rank's range. */
    private static final int SAMPLES = 16;

    private final Communicator ranks;

    IdentityOrder(Communicator ranks) {
        this.ranks = ranks;
    }

    /**
     * Collective: replaces each key by its place in the order of all, counted from {@code first}, and says how many there are.
     * Each run ascends, and equal keys lie in one run.
     */
    long number(List<LongBuffer> runs, long first) {
        long[] mine = merged(runs);
        long total = ranks.sum(mine.length);
        if (total == 0) {
            return 0;
        }
        long[] splitters = splitters(mine, total);
        List<ByteBuffer> outgoing = new ArrayList<>();
        long[] sizes = new long[ranks.size()];
        for (int peer = 0, from = 0; peer < ranks.size(); from += (int) sizes[peer++]) {
            int to = peer < splitters.length ? firstAtLeast(mine, from, splitters[peer]) : mine.length;
            sizes[peer] = to - from;
            outgoing.add(bytesOf(mine, from, to));
        }
        long before = Arrays.stream(ranks.reduce(Communicator.Reduction.SUM, sizes), 0, ranks.rank())
                .sum();
        List<ByteBuffer> range = ranks.allToAll(outgoing);
        List<LongBuffer> keys = longsOf(range);
        place(keys, merged(keys), place -> first + before + place);
        long[] places = joined(longsOf(ranks.allToAll(range)));
        place(runs, mine, place -> places[place]);
        return total;
    }

    /** Collective: the key at which the range of each rank but the first starts. */
    private long[] splitters(long[] mine, long total) {
        long step = total / ranks.size() / SAMPLES + 1;
        long[] own = new long[(int) ((mine.length + step - 1) / step)];
        Arrays.setAll(own, i -> mine[(int) (i * step)]);
        long[] samples = merged(longsOf(ranks.allGather(bytesOf(own, 0, own.length))));
        long[] splitters = new long[ranks.size() - 1];
        Arrays.setAll(splitters, i -> samples[(int) ((i + 1L) * samples.length / ranks.size())]);
        return splitters;
    }

    /** Replaces each key by what stands for its index among all, which are sorted. */
    private static void place(List<LongBuffer> runs, long[] all, IntToLongFunction number) {
        for (LongBuffer run : runs) {
            for (int i = 0, index = -1; i < run.limit(); i++) {
                index = firstAtLeast(all, index + 1, run.get(i));
                run.put(i, number.applyAsLong(index));
            }
        }
    }

    /** Gallops, as the key is mostly near. */
    private static int firstAtLeast(long[] sorted, int from, long key) {
        int low = from;
        int high = from;
        for (int stride = 1; high < sorted.length && sorted[high] < key; stride *= 2) {
            low = high + 1;
            high += stride;
        }
        for (high = Math.min(high, sorted.length); low < high; ) {
            int middle = low + high >>> 1;
            if (sorted[middle] < key) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static long[] merged(List<LongBuffer> runs) {
        long[] all = joined(runs);
        Arrays.sort(all);
        return all;
    }

    private static long[] joined(List<LongBuffer> runs) {
        LongBuffer all =
                LongBuffer.allocate(runs.stream().mapToInt(LongBuffer::limit).sum());
        runs.forEach(run -> all.put(run.duplicate()));
        return all.array();
    }

    private static List<LongBuffer> longsOf(List<ByteBuffer> messages) {
        return messages.stream().map(ByteBuffer::asLongBuffer).toList();
    }

    private static ByteBuffer bytesOf(long[] keys, int from, int to) {
        ByteBuffer bytes = Buffer.onHost(Math.multiplyExact(to - from, Long.BYTES));
        bytes.asLongBuffer().put(keys, from, to - from);
        return bytes;
    }
}

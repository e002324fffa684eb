package dev.vitro.runtime.opencl;

import static dev.vitro.kernels.ir.ChainedKernels.BUFFERS;
import static dev.vitro.kernels.ir.ChainedKernels.HEADER;
import static dev.vitro.kernels.ir.ChainedKernels.ITEMS;
import static dev.vitro.kernels.ir.ChainedKernels.JOINS;

import dev.vitro.kernels.ir.ChainedKernels;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * Gathers launches of {@link ChainedKernels}, and makes them in one, where a CPU's threads wait for each other between them. That
 * happens when the queue is next given anything else, so the order of its commands is kept.
 */
public final class Chain {
    /** {@link #repeat} runs its statements this often. Two rounds give their difference, and the third confirms it. */
    public static final int RECORDED_ROUNDS = 3;

    private static final int MOST_WORDS = 1 << 15;
    /** Fewer are filled by one thread, which needs no barrier beside other such commands. */
    private static final int SHARED_FILL_BYTES = 1 << 15;

    private final Queue queue;
    private final Kernel runner;
    private final int threads;
    private final Buffer list;
    private final HostMemory onHost = new HostMemory();
    private final List<Buffer> buffers = new ArrayList<>();

    /** The words that must be the same in every round: headers and buffers. */
    private final BitSet fixed = new BitSet();

    private final long[] words = new long[MOST_WORDS];
    private int length;
    private int lastCommand;
    private long mostItems;
    private long flushes;

    Chain(Queue queue, Kernel runner, int threads) {
        this.queue = queue;
        this.runner = runner;
        this.threads = threads;
        list = queue.allocate(((long) threads * ChainedKernels.COUNTERS + 2 * MOST_WORDS) * Long.BYTES);
    }

    /** The arguments are buffers, numbers and structs, as a {@link Kernel} holds them. */
    void add(int number, long items, List<Object> arguments) {
        if (length > MOST_WORDS - 256 || buffers.size() + countNew(arguments) > BUFFERS) {
            flush();
        }
        int start = length;
        fixed.set(start, start + HEADER);
        length += HEADER;
        for (Object argument : arguments) {
            if (argument instanceof Buffer buffer) {
                if (!buffers.contains(buffer)) {
                    buffers.add(buffer);
                }
                fixed.set(length);
                words[length++] = buffers.indexOf(buffer);
            } else if (argument instanceof ByteBuffer struct) {
                for (int at = 0; at < struct.capacity(); at += Long.BYTES) {
                    words[length++] = at + Long.BYTES <= struct.capacity() ? struct.getLong(at) : struct.getInt(at);
                }
            } else {
                words[length++] = ((Number) argument).longValue();
            }
        }
        words[start + ChainedKernels.NUMBER] = number;
        words[start + ITEMS] = items;
        words[start + ChainedKernels.LENGTH] = length - start;
        words[start + JOINS] = 0;
        if (start > 0 && lastCommand >= 0 && items == 1 && words[lastCommand + ITEMS] == 1) {
            words[lastCommand + JOINS] = 1;
        }
        lastCommand = start;
        mostItems = Math.max(mostItems, items);
    }

    private int countNew(List<Object> arguments) {
        int count = 0;
        for (Object argument : arguments) {
            count += argument instanceof Buffer && !buffers.contains(argument) ? 1 : 0;
        }
        return count;
    }

    void fill(Buffer buffer, long offset, long bytes, int value) {
        add(
                ChainedKernels.FILL,
                bytes < SHARED_FILL_BYTES ? 1 : threads,
                List.of(buffer, offset / Integer.BYTES, bytes / Integer.BYTES, value));
    }

    boolean uses(Buffer buffer) {
        return buffers.contains(buffer);
    }

    /**
     * Runs some statements {@link #RECORDED_ROUNDS} times. If they did nothing on the queue but launch the same chained kernels,
     * with numbers that advance evenly, it asks how many {@code more} such rounds the device is to make on its own.
     */
    public void repeat(Runnable round, IntSupplier more) {
        flush();
        long before = flushes;
        int[] ends = new int[RECORDED_ROUNDS];
        for (int i = 0; i < ends.length; i++) {
            lastCommand = -1;
            round.run();
            ends[i] = length;
        }
        int size = ends[0];
        boolean isEven = flushes == before && size > 0 && ends[1] == 2 * size && ends[2] == 3 * size;
        for (int i = 0; isEven && i < size; i++) {
            long change = words[size + i] - words[i];
            isEven = words[2 * size + i] - words[size + i] == change && (change == 0 || !fixed.get(i));
        }
        if (isEven) {
            for (int i = 0; i < size; i++) {
                words[size + i] -= words[i];
            }
            launch(size, RECORDED_ROUNDS + more.getAsInt());
        }
    }

    void flush() {
        flushes++;
        if (length > 0) {
            launch(length, 1);
        }
    }

    private void launch(int size, int rounds) {
        int bands = queue.waitingThreads((int) Math.min(threads, mostItems));
        int counters = bands * ChainedKernels.COUNTERS;
        int sent = rounds > 1 ? 2 * size : size;
        ByteBuffer bytes = onHost.of((counters + sent) * Long.BYTES);
        bytes.asLongBuffer().put(new long[counters]).put(words, 0, sent);
        runner.with(list).with(size).with(rounds);
        for (int i = 0; i < BUFFERS; i++) {
            runner.with(i < buffers.size() ? buffers.get(i) : list);
        }
        // What follows goes through the queue, which must find nothing left here.
        length = 0;
        mostItems = 0;
        buffers.clear();
        fixed.clear();
        list.write(0, bytes);
        runner.launch(bands, 1);
    }
}

package dev.vitro.runtime.caos.agents;

import dev.vitro.kernels.caos.emit.Census;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Queue;
import java.nio.ByteBuffer;

/** A block's {@link Census}, and what the host last saw of it. */
final class BlockCensus {
    private final Buffer buffer;
    private final ByteBuffer seen;
    private final long[] saved;
    private boolean isStale;

    /** No more children than this have been born since. */
    private long unseenBirths;

    BlockCensus(Queue queue, int kinds) {
        saved = new long[Census.length(kinds)];
        seen = Buffer.onHost(saved.length * Long.BYTES);
        buffer = queue.allocate(seen.capacity());
        buffer.fill(0, buffer.bytes(), 0);
    }

    Buffer buffer() {
        return buffer;
    }

    /** Waits for the device if a kernel may have changed the census. */
    long get(int index) {
        if (isStale) {
            buffer.read(0, seen);
            isStale = false;
            unseenBirths = 0;
        }
        return lastSeen(index);
    }

    long lastSeen(int index) {
        return seen.getLong(index * Long.BYTES);
    }

    boolean isStale() {
        return isStale;
    }

    /** Every agent's identity is less. */
    long identityBound() {
        return lastSeen(Census.NEXT_IDENTITY) + unseenBirths;
    }

    /** Does not wait. */
    void set(int index, long value) {
        int at = index * Long.BYTES;
        buffer.fill(at, Integer.BYTES, (int) value);
        if (isStale || (value ^ lastSeen(index)) >>> Integer.SIZE != 0) {
            buffer.fill(at + Integer.BYTES, Integer.BYTES, (int) (value >>> Integer.SIZE));
        }
        seen.putLong(at, value);
    }

    /** For a kernel that changes it, by no more births than these. */
    void outdate(long mostBirths) {
        isStale = true;
        unseenBirths += mostBirths;
    }

    void save() {
        for (int index = 0; index < saved.length; index++) {
            saved[index] = get(index);
        }
    }

    void restore() {
        seen.asLongBuffer().put(saved);
        buffer.write(0, seen);
        isStale = false;
        unseenBirths = 0;
    }
}

package dev.vitro.runtime.opencl;

import java.nio.ByteBuffer;

/** Host memory that is reused, since a direct buffer is freed only by a garbage collection. */
public final class HostMemory {
    private ByteBuffer all = Buffer.onHost(0);

    /** A buffer of just this size, which shares its bytes with those given out before. */
    public ByteBuffer of(int bytes) {
        if (all.capacity() < bytes) {
            // Geometric growth bounds the memory of the discarded buffers.
            all = Buffer.onHost(Math.max(bytes, all.capacity() + all.capacity() / 4));
        }
        return all.slice(0, bytes).order(all.order());
    }
}

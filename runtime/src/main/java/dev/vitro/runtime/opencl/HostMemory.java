package dev.vitro.runtime.opencl;

import java.nio.ByteBuffer;

/** Host memory that is used again and again, since a direct buffer is freed only when the collector comes across it. */
public final class HostMemory {
    private ByteBuffer all = Buffer.onHost(0);

    /** A buffer of just this size, which shares its bytes with those given out before. */
    public ByteBuffer of(int bytes) {
        if (all.capacity() < bytes) {
            // Those that were outgrown add up to a small multiple of the last.
            all = Buffer.onHost(Math.max(bytes, all.capacity() + all.capacity() / 4));
        }
        return all.slice(0, bytes).order(all.order());
    }
}

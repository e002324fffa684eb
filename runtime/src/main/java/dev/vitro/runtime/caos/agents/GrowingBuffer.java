package dev.vitro.runtime.caos.agents;

import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Queue;

/** Memory on a device whose contents last until more is asked for than it has. */
public final class GrowingBuffer {
    private final Queue queue;
    private Buffer buffer;

    public GrowingBuffer(Queue queue) {
        this.queue = queue;
        buffer = queue.allocate(0);
    }

    public Buffer of(long bytes) {
        if (buffer.bytes() < bytes) {
            buffer.close();
            long roomy = Math.min(bytes + bytes / 8, queue.device().info().largestAllocation());
            buffer = queue.allocate(Math.max(bytes, roomy));
        }
        return buffer;
    }
}

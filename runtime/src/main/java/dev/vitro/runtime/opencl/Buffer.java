package dev.vitro.runtime.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_mem;

/** Memory on a device. Offsets and sizes are in bytes. */
public final class Buffer implements AutoCloseable {
    private final Queue queue;
    private final cl_mem memory;
    private final long bytes;

    Buffer(Queue queue, cl_mem memory, long bytes) {
        this.queue = queue;
        this.memory = memory;
        this.bytes = bytes;
    }

    /** Host memory in the devices' byte order, which transfers use without a further copy. */
    public static ByteBuffer onHost(int bytes) {
        return ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    public long bytes() {
        return bytes;
    }

    /** Waits for the queue, then fills what remains of {@code into}, whose position stays. */
    public void read(long offset, ByteBuffer into) {
        if (into.hasRemaining()) {
            CL.clEnqueueReadBuffer(
                    queue.waitingCommands(),
                    memory,
                    true,
                    offset,
                    into.remaining(),
                    Pointer.toBuffer(into),
                    0,
                    null,
                    null);
        }
    }

    /** Waits for the queue, then stores what remains of {@code from}, whose position stays. */
    public void write(long offset, ByteBuffer from) {
        if (from.hasRemaining()) {
            CL.clEnqueueWriteBuffer(
                    queue.waitingCommands(),
                    memory,
                    true,
                    offset,
                    from.remaining(),
                    Pointer.toBuffer(from),
                    0,
                    null,
                    null);
        }
    }

    /** Queues the filling of a stretch, which is a whole number of ints, with one value. */
    public void fill(long offset, long size, int value) {
        if (size > 0 && !queue.chainsFill(this, offset, size, value)) {
            CL.clEnqueueFillBuffer(
                    queue.commands(),
                    memory,
                    Pointer.to(new int[] {value}),
                    Sizeof.cl_int,
                    offset,
                    size,
                    0,
                    null,
                    null);
        }
    }

    /** Queues a copy to a buffer of the same queue. */
    public void copy(long offset, Buffer to, long toOffset, long size) {
        if (size > 0) {
            CL.clEnqueueCopyBuffer(queue.commands(), memory, to.memory, offset, toOffset, size, 0, null, null);
        }
    }

    /** Frees the memory once the queued commands are done with it. */
    @Override
    public void close() {
        if (queue.forget(this)) {
            CL.clReleaseMemObject(memory);
        }
    }

    cl_mem memory() {
        return memory;
    }
}

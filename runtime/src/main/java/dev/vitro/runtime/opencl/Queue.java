package dev.vitro.runtime.opencl;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jocl.CL;
import org.jocl.cl_command_queue;

/** An in-order command queue on a device, and the owner of the buffers and programs made through it. */
public final class Queue implements AutoCloseable {
    private final Device device;
    private final Context context;

    private final Set<Buffer> buffers = new HashSet<>();
    private final List<Binary> binaries = new ArrayList<>();

    private SideQueue side;
    private Chain chain;
    private long launches;
    private long waits;

    public Queue(Device device) {
        this.device = device;
        context = ContextPool.take(device);
    }

    public Device device() {
        return device;
    }

    /** How many of these threads to launch, if they wait for each other. Those beyond this queue's share of the cores would spin. */
    public int waitingThreads(int wanted) {
        return Math.min(wanted, Math.max(1, device.info().computeUnits() / ContextPool.sharers(device)));
    }

    /** Made on first use. */
    public SideQueue side() {
        side = side == null ? new SideQueue(commands(), context.newCommands()) : side;
        return side;
    }

    /** A buffer with undefined contents. */
    public Buffer allocate(long bytes) {
        Buffer buffer = new Buffer(
                this, CL.clCreateBuffer(context.handle(), CL.CL_MEM_READ_WRITE, Math.max(bytes, 1), null, null), bytes);
        buffers.add(buffer);
        return buffer;
    }

    /** Compiles OpenCL C 1.2, or throws {@link BuildFailure}. */
    public Binary build(String source, String options) {
        Binary binary = new Binary(this, context.program(source, options));
        binaries.add(binary);
        return binary;
    }

    /** Starts the queued commands without waiting for them. */
    public void flush() {
        CL.clFlush(commands());
    }

    /** Waits for every queued command. */
    public void finish() {
        CL.clFinish(waitingCommands());
    }

    /** How many kernels have been queued. */
    public long launches() {
        return launches;
    }

    /** How often the host has waited for this queue, in {@link #finish} or a transfer. */
    public long waits() {
        return waits;
    }

    @Override
    public void close() {
        try {
            finish();
        } finally {
            binaries.forEach(Binary::release);
            List.copyOf(buffers).forEach(Buffer::close);
            if (side != null) {
                side.release();
            }
        }
        // A context whose queue has failed is not used again.
        ContextPool.give(device, context);
    }

    void setChain(Chain gathering) {
        chain = gathering;
    }

    /** Queues a fill among the launches of a chain, and says whether it could. */
    boolean chainsFill(Buffer buffer, long offset, long bytes, int value) {
        if (chain != null) {
            chain.fill(buffer, offset, bytes, value);
        }
        return chain != null;
    }

    /** Launches what a chain has gathered, as that must come first. */
    cl_command_queue commands() {
        if (chain != null) {
            chain.flush();
        }
        return context.commands();
    }

    /** For a call that queues a kernel. */
    cl_command_queue launchingCommands() {
        launches++;
        return commands();
    }

    /** For a call that blocks. */
    cl_command_queue waitingCommands() {
        waits++;
        return commands();
    }

    /** Whether the buffer was still held. */
    boolean forget(Buffer buffer) {
        if (chain != null && chain.uses(buffer)) {
            chain.flush();
        }
        return buffers.remove(buffer);
    }
}

package dev.vitro.runtime.opencl;

import java.nio.ByteBuffer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;

/** Moves whole buffers to and from the host while the kernels of a {@link Queue} run, which must not touch them. */
public final class SideQueue {
    private final cl_command_queue main;
    private final cl_command_queue side;

    SideQueue(cl_command_queue main, cl_command_queue side) {
        this.main = main;
        this.side = side;
    }

    /** Has later transfers wait for what the main queue holds now, and for nothing that it is given afterwards. */
    public void catchUp() {
        cl_event reached = new cl_event();
        CL.clEnqueueMarkerWithWaitList(main, 0, null, reached);
        CL.clFlush(main);
        CL.clEnqueueBarrierWithWaitList(side, 1, new cl_event[] {reached}, null);
        CL.clReleaseEvent(reached);
    }

    public void read(Buffer from, ByteBuffer into) {
        CL.clEnqueueReadBuffer(side, from.memory(), true, 0, from.bytes(), Pointer.toBuffer(into), 0, null, null);
    }

    /** Returns once the main queue's next kernel would see the bytes. */
    public void write(Buffer into, ByteBuffer from) {
        CL.clEnqueueWriteBuffer(side, into.memory(), true, 0, into.bytes(), Pointer.toBuffer(from), 0, null, null);
        CL.clFinish(side);
    }

    void release() {
        CL.clReleaseCommandQueue(side);
    }
}

package dev.vitro.runtime.opencl;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_program;

/** An in-order command queue on a device, and the owner of the buffers and programs made through it. */
public final class Queue implements AutoCloseable {
    private final Device device;
    private final cl_context context;
    private final cl_command_queue commands;
    private final Set<Buffer> buffers = new HashSet<>();
    private final List<Binary> binaries = new ArrayList<>();
    private final List<KernelCache> cached = new ArrayList<>();
    private SideQueue side;

    public Queue(Device device) {
        this.device = device;
        context = CL.clCreateContext(null, 1, new cl_device_id[] {device.id()}, null, null, null);
        commands = newCommands();
    }

    public Device device() {
        return device;
    }

    /** Made on first use. */
    public SideQueue side() {
        side = side == null ? new SideQueue(commands, newCommands()) : side;
        return side;
    }

    /** A buffer with undefined contents. */
    public Buffer allocate(long bytes) {
        Buffer buffer = new Buffer(
                this, CL.clCreateBuffer(context, CL.CL_MEM_READ_WRITE, Math.max(bytes, 1), null, null), bytes);
        buffers.add(buffer);
        return buffer;
    }

    /** Compiles OpenCL C 1.2, or throws {@link BuildFailure}. */
    public Binary build(String source, String options) {
        cl_program program = CL.clCreateProgramWithSource(context, 1, new String[] {source}, null, null);
        Binary binary = new Binary(this, program);
        binaries.add(binary);
        KernelCache cache = KernelCache.of(device.info() + options + source);
        try {
            CL.clBuildProgram(program, 0, null, "-cl-std=CL1.2 -w " + options + cache.option(), null, null);
        } catch (CLException e) {
            if (e.getStatus() != CL.CL_BUILD_PROGRAM_FAILURE) {
                throw e;
            }
            throw new BuildFailure(log(program));
        }
        cache.update();
        cached.add(cache);
        return binary;
    }

    /** Starts the queued commands without waiting for them. */
    public void flush() {
        CL.clFlush(commands);
    }

    /** Waits for every queued command. */
    public void finish() {
        CL.clFinish(commands);
    }

    @Override
    public void close() {
        finish();
        cached.forEach(KernelCache::update);
        binaries.forEach(Binary::release);
        List.copyOf(buffers).forEach(Buffer::close);
        if (side != null) {
            side.release();
        }
        CL.clReleaseCommandQueue(commands);
        CL.clReleaseContext(context);
    }

    cl_command_queue commands() {
        return commands;
    }

    /** Whether the buffer was still held. */
    boolean forget(Buffer buffer) {
        return buffers.remove(buffer);
    }

    // The replacement for clCreateCommandQueue needs OpenCL 2.0, which Apple lacks.
    @SuppressWarnings("deprecation")
    private cl_command_queue newCommands() {
        return CL.clCreateCommandQueue(context, device.id(), 0, null);
    }

    private String log(cl_program program) {
        long[] size = new long[1];
        CL.clGetProgramBuildInfo(program, device.id(), CL.CL_PROGRAM_BUILD_LOG, 0, null, size);
        byte[] log = new byte[(int) size[0]];
        CL.clGetProgramBuildInfo(program, device.id(), CL.CL_PROGRAM_BUILD_LOG, log.length, Pointer.to(log), null);
        return new String(log, StandardCharsets.UTF_8).trim();
    }
}

package dev.vitro.runtime.opencl;

import dev.vitro.kernels.ir.Signature;
import dev.vitro.kernels.ir.Variable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_kernel;

/** A kernel, launched as {@code kernel.with(buffer).with(count).launch(items, groupSize)}. */
public final class Kernel {
    private final Queue queue;

    /** Null if it is one of a chain's. */
    private final cl_kernel kernel;

    private final Chain chain;
    private final int numberInChain;

    /** The arguments of the last launch. Few change from one to the next, and setting one is a call into the driver. */
    private final List<Object> arguments = new ArrayList<>();

    private int nextArgument;
    private int largestGroup;

    Kernel(Queue queue, cl_kernel kernel) {
        this.queue = queue;
        this.kernel = kernel;
        chain = null;
        numberInChain = 0;
    }

    Kernel(Queue queue, Chain chain, int number) {
        this.queue = queue;
        this.chain = chain;
        kernel = null;
        numberInChain = number;
        largestGroup = 1;
    }

    public Kernel with(Buffer buffer) {
        return isNew(buffer) ? set(Sizeof.cl_mem, Pointer.to(buffer.memory())) : this;
    }

    public Kernel with(int value) {
        return isNew(value) ? set(Sizeof.cl_int, Pointer.to(new int[] {value})) : this;
    }

    public Kernel with(long value) {
        return isNew(value) ? set(Sizeof.cl_long, Pointer.to(new long[] {value})) : this;
    }

    /** All the arguments of a generated kernel. */
    public Kernel with(Signature signature, KernelArguments values) {
        for (Variable buffer : signature.buffers()) {
            with(values.buffer(buffer));
        }
        ByteBuffer struct = values.struct(signature);
        return struct.hasRemaining() && isNew(struct) ? set(struct.capacity(), Pointer.to(struct.array())) : this;
    }

    /** The most work items in a group that this kernel's registers and local memory leave room for. */
    public int largestGroup() {
        if (largestGroup == 0) {
            Device device = queue.device();
            long[] size = new long[1];
            CL.clGetKernelWorkGroupInfo(
                    kernel, device.id(), CL.CL_KERNEL_WORK_GROUP_SIZE, Sizeof.size_t, Pointer.to(size), null);
            largestGroup = (int) Math.min(size[0], device.info().largestGroup());
        }
        return largestGroup;
    }

    /** Like {@link #launch}, for a kernel that works with any group size. */
    public void launchUpTo(long items, int preferredGroupSize) {
        launch(items, Math.min(preferredGroupSize, largestGroup()));
    }

    /** Queues at least {@code items} work items, in whole groups. PoCL compiles the kernel anew for each group size. */
    public void launch(long items, int groupSize) {
        nextArgument = 0;
        if (groupSize > queue.device().info().largestGroup()) {
            throw new IllegalArgumentException("a group of " + groupSize + " was planned beyond the device's limit");
        } else if (items > 0 && chain != null) {
            chain.add(numberInChain, items, arguments);
        } else if (items > 0) {
            long[] global = {(items + groupSize - 1) / groupSize * groupSize};
            CL.clEnqueueNDRangeKernel(
                    queue.launchingCommands(), kernel, 1, null, global, new long[] {groupSize}, 0, null, null);
        }
    }

    void release() {
        if (chain == null) {
            CL.clReleaseKernel(kernel);
        }
    }

    /** Notes the next argument, and says whether the driver must be told of it. */
    private boolean isNew(Object value) {
        if (nextArgument < arguments.size()) {
            return !value.equals(arguments.set(nextArgument++, value)) && chain == null;
        }
        nextArgument++;
        arguments.add(value);
        return chain == null;
    }

    private Kernel set(long size, Pointer value) {
        CL.clSetKernelArg(kernel, nextArgument - 1, size, value);
        return this;
    }
}

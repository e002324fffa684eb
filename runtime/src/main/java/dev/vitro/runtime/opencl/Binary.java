package dev.vitro.runtime.opencl;

import dev.vitro.kernels.ir.ChainedKernels;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jocl.CL;
import org.jocl.cl_kernel;
import org.jocl.cl_program;

/** A compiled OpenCL program. */
public final class Binary {
    private final Queue queue;
    private final cl_program program;
    private final Map<String, Kernel> kernels = new HashMap<>();

    Binary(Queue queue, cl_program program) {
        this.queue = queue;
        this.program = program;
    }

    public Kernel kernel(String name) {
        return kernels.computeIfAbsent(name, unused -> new Kernel(queue, CL.clCreateKernel(program, name, null)));
    }

    /** Has the queue gather the launches of the {@link ChainedKernels} with these names, for so many threads. */
    public Chain chain(List<String> names, int threads) {
        Chain chain = new Chain(queue, kernel(ChainedKernels.KERNEL), threads);
        for (int number = 0; number < names.size(); number++) {
            kernels.put(names.get(number), new Kernel(queue, chain, number));
        }
        queue.setChain(chain);
        return chain;
    }

    /** The largest group that all its kernels allow, or 0 if one needs more local memory than the device has. */
    public int largestGroup() {
        int largest = queue.device().info().largestGroup();
        Properties properties = (key, size, value, needed) -> CL.clGetProgramInfo(program, key, size, value, needed);
        for (String name : properties.text(CL.CL_PROGRAM_KERNEL_NAMES).split(";")) {
            cl_kernel kernel = CL.clCreateKernel(program, name, null);
            Properties limits = (key, size, value, needed) ->
                    CL.clGetKernelWorkGroupInfo(kernel, queue.device().id(), key, size, value, needed);
            boolean fits = limits.number(CL.CL_KERNEL_LOCAL_MEM_SIZE)
                    <= queue.device().info().localMemory();
            largest = fits ? (int) Math.min(largest, limits.number(CL.CL_KERNEL_WORK_GROUP_SIZE)) : 0;
            CL.clReleaseKernel(kernel);
        }
        return largest;
    }

    void release() {
        kernels.values().forEach(Kernel::release);
    }
}

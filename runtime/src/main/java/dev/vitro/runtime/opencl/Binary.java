package dev.vitro.runtime.opencl;

import java.util.HashMap;
import java.util.Map;
import org.jocl.CL;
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

    void release() {
        kernels.values().forEach(Kernel::release);
    }
}

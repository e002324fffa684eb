package dev.vitro.runtime.opencl;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_program;

/** An OpenCL context with its commands and its programs. It serves one {@link Queue} at a time. */
final class Context {
    private record Built(cl_program program, KernelCache cache) {}

    private final Device device;
    private final cl_context handle;
    private final cl_command_queue commands;
    private final Map<String, Built> used = new HashMap<>();

    /** Those of the queue before this one, which it may ask for too. */
    private final Map<String, Built> inherited = new HashMap<>();

    Context(Device device) {
        this.device = device;
        handle = CL.clCreateContext(null, 1, new cl_device_id[] {device.id()}, null, null, null);
        commands = newCommands();
    }

    // The replacement for clCreateCommandQueue needs OpenCL 2.0, which Apple lacks.
    @SuppressWarnings("deprecation")
    cl_command_queue newCommands() {
        return CL.clCreateCommandQueue(handle, device.id(), 0, null);
    }

    cl_command_queue commands() {
        return commands;
    }

    cl_context handle() {
        return handle;
    }

    cl_program program(String source, String options) {
        String key = options + source;
        if (!used.containsKey(key)) {
            used.put(key, inherited.containsKey(key) ? inherited.remove(key) : build(source, options));
        }
        return used.get(key).program();
    }

    /** Ends a queue's turn. Only the programs that it used are kept for the next. */
    void handOver() {
        inherited.values().forEach(built -> CL.clReleaseProgram(built.program()));
        inherited.clear();
        used.values().forEach(built -> built.cache().update());
        inherited.putAll(used);
        used.clear();
    }

    /** Only between two queues' turns. */
    void release() {
        handOver();
        CL.clReleaseCommandQueue(commands);
        CL.clReleaseContext(handle);
    }

    private Built build(String source, String options) {
        try {
            return buildOnce(source, options);
        } catch (BuildFailure first) {
            // On Ctrl-C or SIGTERM, LLVM deletes the files of the build in progress, but the run still has to save its
            // state.
            return buildOnce(source, options);
        }
    }

    private Built buildOnce(String source, String options) {
        cl_program program = CL.clCreateProgramWithSource(handle, 1, new String[] {source}, null, null);
        KernelCache cache = KernelCache.of(device.info() + options + source);
        try {
            CL.clBuildProgram(program, 0, null, "-cl-std=CL1.2 -w " + options + cache.option(), null, null);
        } catch (CLException e) {
            RuntimeException failure =
                    e.getStatus() == CL.CL_BUILD_PROGRAM_FAILURE ? new BuildFailure(log(program)) : e;
            CL.clReleaseProgram(program);
            throw failure;
        }
        cache.update();
        return new Built(program, cache);
    }

    private String log(cl_program program) {
        long[] size = new long[1];
        CL.clGetProgramBuildInfo(program, device.id(), CL.CL_PROGRAM_BUILD_LOG, 0, null, size);
        byte[] log = new byte[(int) size[0]];
        CL.clGetProgramBuildInfo(program, device.id(), CL.CL_PROGRAM_BUILD_LOG, log.length, Pointer.to(log), null);
        return new String(log, StandardCharsets.UTF_8).trim();
    }
}

package dev.vitro.runtime.opencl;

import java.util.HashMap;
import java.util.Map;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_program;

/** An OpenCL context with its command queue and its programs. It serves one {@link Queue} at a time. */
final class Context {
    private record Built(cl_program program, KernelCache cache) {}

    private final Device device;
    private final cl_context handle;
    private final cl_command_queue commands;
    private final Map<String, Built> used = new HashMap<>();

    /** The programs that the previous queue used, which the present one may ask for again. */
    private final Map<String, Built> inherited = new HashMap<>();

    /** Takes over one reference to the handle. */
    Context(Device device, cl_context handle) {
        this.device = device;
        this.handle = handle;
        commands = newCommands();
    }

    static cl_context newHandle(Device device) {
        return CL.clCreateContext(null, 1, new cl_device_id[] {device.id()}, null, null, null);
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

    /** Called when a queue closes. Only the programs that it used are kept for the next. */
    void handOver() {
        inherited.values().forEach(built -> CL.clReleaseProgram(built.program()));
        inherited.clear();
        used.values().forEach(built -> built.cache().update());
        inherited.putAll(used);
        used.clear();
    }

    /** Only while no queue is open on it. */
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
        KernelCache cache = new KernelCache(device.identity() + options + source);
        try {
            // Two builds of one program would race on the driver's cache.
            synchronized (device) {
                CL.clBuildProgram(program, 0, null, "-cl-std=CL1.2 -w " + options + cache.option(), null, null);
            }
        } catch (CLException e) {
            Properties build = (key, size, value, needed) ->
                    CL.clGetProgramBuildInfo(program, device.id(), key, size, value, needed);
            String log = build.text(CL.CL_PROGRAM_BUILD_LOG);
            CL.clReleaseProgram(program);
            // NVIDIA's assembler fails with other codes, and explains itself in the log too.
            throw e.getStatus() == CL.CL_BUILD_PROGRAM_FAILURE || !log.isEmpty() ? new BuildFailure(log) : e;
        }
        cache.update();
        return new Built(program, cache);
    }
}

package dev.vitro.runtime.opencl;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jocl.CL;
import org.jocl.cl_context;

/**
 * During a series of runs, a closed queue's context waits for the next queue on its device. Loading kernels from the driver's
 * cache takes longer than a small run, so this makes the series several times as fast. The series's queues on a
 * device share one handle, since a GPU runs kernels side by side only within an OpenCL context.
 */
public final class ContextPool {
    private static final Map<Device, List<Context>> IDLE = new IdentityHashMap<>();
    private static final Map<Device, cl_context> HANDLES = new IdentityHashMap<>();
    private static final Map<Device, Integer> MADE = new IdentityHashMap<>();
    private static int open;

    private ContextPool() {}

    public static void during(Runnable series) {
        synchronized (IDLE) {
            open++;
        }
        try {
            series.run();
        } finally {
            end();
        }
    }

    static Context take(Device device) {
        synchronized (IDLE) {
            List<Context> idle = IDLE.getOrDefault(device, List.of());
            if (!idle.isEmpty()) {
                return idle.remove(idle.size() - 1);
            } else if (open > 0) {
                cl_context shared = HANDLES.computeIfAbsent(device, Context::newHandle);
                CL.clRetainContext(shared);
                MADE.merge(device, 1, Integer::sum);
                return new Context(device, shared);
            }
        }
        return new Context(device, Context.newHandle(device));
    }

    /** The most queues that the series has had open on a device at once, and at least 1. */
    static int sharers(Device device) {
        synchronized (IDLE) {
            return MADE.getOrDefault(device, 1);
        }
    }

    static void give(Device device, Context context) {
        context.handOver();
        synchronized (IDLE) {
            if (open > 0) {
                IDLE.computeIfAbsent(device, unused -> new ArrayList<>()).add(context);
                return;
            }
        }
        context.release();
    }

    private static void end() {
        synchronized (IDLE) {
            if (--open == 0) {
                IDLE.values().forEach(idle -> idle.forEach(Context::release));
                IDLE.clear();
                HANDLES.values().forEach(CL::clReleaseContext);
                HANDLES.clear();
                MADE.clear();
            }
        }
    }
}

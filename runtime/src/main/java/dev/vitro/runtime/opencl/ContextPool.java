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
    private static final Map<Device, Pool> POOLS = new IdentityHashMap<>();
    private static int open;

    private ContextPool() {}

    public static void during(Runnable series) {
        synchronized (POOLS) {
            open++;
        }
        try {
            series.run();
        } finally {
            end();
        }
    }

    static Context take(Device device) {
        synchronized (POOLS) {
            if (open > 0) {
                return POOLS.computeIfAbsent(device, Pool::new).take();
            }
        }
        return new Context(device, Context.newHandle(device));
    }

    /** The most queues that the series has had open on a device at once, and at least 1. */
    static int sharers(Device device) {
        synchronized (POOLS) {
            return POOLS.containsKey(device) ? POOLS.get(device).made : 1;
        }
    }

    static void give(Device device, Context context) {
        context.handOver();
        synchronized (POOLS) {
            if (POOLS.containsKey(device)) {
                POOLS.get(device).idle.add(context);
                return;
            }
        }
        context.release();
    }

    private static void end() {
        synchronized (POOLS) {
            if (--open == 0) {
                POOLS.values().forEach(Pool::release);
                POOLS.clear();
            }
        }
    }

    /** One device's contexts. */
    private static final class Pool {
        private final Device device;
        private final cl_context handle;
        private final List<Context> idle = new ArrayList<>();
        private int made;

        Pool(Device device) {
            this.device = device;
            handle = Context.newHandle(device);
        }

        Context take() {
            if (!idle.isEmpty()) {
                return idle.remove(idle.size() - 1);
            }
            CL.clRetainContext(handle);
            made++;
            return new Context(device, handle);
        }

        void release() {
            idle.forEach(Context::release);
            CL.clReleaseContext(handle);
        }
    }
}

package dev.vitro.runtime.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.api.CaosProgram;
import dev.vitro.runtime.api.Settings;
import dev.vitro.runtime.api.Simulation;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_event;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In PoCL, a buffer or a program holds its context and an event its queue, so reference counts tell how many live. */
class LeakTest {
    private static final CaosProgram COUNT = CaosProgram.compile("count.caos", """
            timesteps 1000000;
            grid X:8:left<.>right:cyclic, Y:2:up<.>down:cyclic;
            cell { int n; }
            behaviour { n = n[up] + 1; }
            observe ("o", timestep % 2 == 0) { int "n" = max(n); }
            observeall ("s", timestep % 1000 == 0) { int "n" = n; }
            """);

    private final Device device = Device.all().get(0);
    private final Settings settings = new Settings().device("0");

    @Test
    void anEventThatIsKeptIsCounted() {
        ContextPool.during(() -> {
            Context context = nextContext();
            try (Queue queue = new Queue(device)) {
                int before = references(context);
                cl_event event = new cl_event();
                CL.clEnqueueMarkerWithWaitList(queue.commands(), 0, null, event);
                queue.finish();
                assertThat(settled(context, before + 1)).isEqualTo(before + 1);
                CL.clReleaseEvent(event);
            }
        });
    }

    @Test
    void aMillionObservedStepsHoldNoMoreThanTheFirstFew(@TempDir Path folder) {
        int threads = Thread.activeCount();
        ContextPool.during(() -> {
            Context context = nextContext();
            int empty = references(context);
            List<long[]> held = new ArrayList<>();
            Settings writing = new Settings().device("0").out(folder);
            COUNT.run(writing, new Monitor() {
                @Override
                public void progress(String unit, long done, OptionalLong total, String detail) {
                    if (held.isEmpty() && done >= 50_000 || done == 1_000_000) {
                        int objects = held.isEmpty() ? references(context) : settled(context, (int) held.get(0)[0]);
                        held.add(new long[] {objects, memory(), openFiles(), Thread.activeCount()});
                    }
                }
            });
            assertThat(folder.resolve("o.csv")).content().endsWith("\n1000000,1000000\n");
            assertThat(held).hasSize(2);
            assertThat(held.get(1)[0]).as("OpenCL objects").isLessThanOrEqualTo(held.get(0)[0]);
            assertThat(held.get(1)[1]).as("memory").isLessThan(held.get(0)[1] + (2 << 20));
            assertThat(held.get(1)[2]).as("open files").isLessThanOrEqualTo(held.get(0)[2]);
            assertThat(held.get(1)[3]).as("threads").isLessThanOrEqualTo(held.get(0)[3]);
            assertThat(settled(context, empty + 1))
                    .as("only the program is left")
                    .isEqualTo(empty + 1);

            for (int seed = 0; seed < 20; seed++) {
                COUNT.open(settings.seed(seed)).close();
            }
            assertThat(settled(context, empty + 1)).isEqualTo(empty + 1);
        });
        assertThat(Thread.activeCount()).isLessThanOrEqualTo(threads);
    }

    @Test
    void halosThatOverlapTheStepsLeaveNoEvent() {
        ContextPool.during(() -> {
            Context context = nextContext();
            settings.device("0,0")
                    .dimsizes(List.of(70, 201))
                    .psizes(List.of(1, 2))
                    .schedule("gpu,steps=1,rows=1,overlap");
            try (Simulation grid = COUNT.open(settings)) {
                grid.step(10);
                int objects = references(context);
                grid.step(1000);

                assertThat(grid.outcome().schedule()).contains("overlap");
                assertThat(settled(context, objects)).isLessThanOrEqualTo(objects);
            }
        });
    }

    /** The one that the next queue will get. */
    private Context nextContext() {
        Context context = ContextPool.take(device);
        ContextPool.give(device, context);
        return context;
    }

    /** The driver frees a command's event a moment after it has reported the command done. */
    private static int settled(Context context, int expected) {
        long deadline = System.nanoTime() + 5_000_000_000L;
        while (references(context) > expected && System.nanoTime() < deadline) {
            Thread.yield();
        }
        return references(context);
    }

    private static int references(Context context) {
        int[] count = new int[1];
        CL.clGetContextInfo(context.handle(), CL.CL_CONTEXT_REFERENCE_COUNT, Sizeof.cl_uint, Pointer.to(count), null);
        int[] events = new int[1];
        CL.clGetCommandQueueInfo(
                context.commands(), CL.CL_QUEUE_REFERENCE_COUNT, Sizeof.cl_uint, Pointer.to(events), null);
        return count[0] + events[0];
    }

    private static long memory() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()
                + ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                        .mapToLong(BufferPoolMXBean::getMemoryUsed)
                        .sum();
    }

    private static long openFiles() {
        return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount();
    }
}

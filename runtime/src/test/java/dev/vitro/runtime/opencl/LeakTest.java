package dev.vitro.runtime.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.vitro.runtime.api.CaosProgram;
import dev.vitro.runtime.api.Settings;
import dev.vitro.runtime.api.Simulation;
import dev.vitro.runtime.caos.OutputFolder;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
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
            try (Simulation grid = COUNT.open(settings);
                    OutputFolder output = new OutputFolder(folder, grid.grid().setup())) {
                grid.listen(output);
                grid.step(50_000);
                int objects = references(context);
                long memory = memory();
                long files = openFiles();
                int working = Thread.activeCount();

                grid.run();

                assertThat(grid.read("n")).containsOnly(1_000_000);
                assertThat(settled(context, objects)).isLessThanOrEqualTo(objects);
                assertThat(memory()).isLessThan(memory + (2 << 20));
                assertThat(openFiles()).isLessThanOrEqualTo(files);
                assertThat(Thread.activeCount()).isLessThanOrEqualTo(working);
            }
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

                assertThat(grid.grid().engine().description().schedule()).contains("overlap");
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

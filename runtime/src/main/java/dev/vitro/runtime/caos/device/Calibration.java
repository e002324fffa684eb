package dev.vitro.runtime.caos.device;

import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Speeds;
import dev.vitro.kernels.caos.plan.Threading;
import dev.vitro.kernels.ir.TranslationUnit;
import dev.vitro.runtime.opencl.Binary;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Queue;
import dev.vitro.runtime.opencl.UserCaches;
import java.util.Arrays;
import java.util.Optional;

/** Measures a device's {@link Speeds} once, during a run that is long enough not to notice, for the plans of later runs. */
final class Calibration {
    /** The nanoseconds that a run must have lasted. */
    static final long LONG_RUN = 20_000_000_000L;

    private static final int SAMPLES = 9;

    /** If a median exceeds the best sample by more, something else was running, and nothing is kept. */
    private static final double STEADY = 1.25;

    private static final int TURNS = 1 << 20;
    private static final int INSTRUCTIONS_PER_TURN = 16;
    private static final int COPY_BYTES = 128 << 20;
    private static final int LAUNCHES = 200;

    /** A time step of a cyclic plane launches a kernel, and an exchange for each axis. */
    private static final int LAUNCHES_PER_STEP = 3;

    /** The speeds of the best samples, and whether the other samples agree with them. */
    record Measurement(Speeds speeds, boolean isSteady) {
        void keepIn(TuningCache cache) {
            if (isSteady) {
                cache.write(speeds.instructions(), speeds.bytes(), speeds.launch());
            }
        }
    }

    private Calibration() {}

    static TuningCache cacheFor(DeviceInfo device) {
        return new TuningCache(
                () -> UserCaches.entry("speeds", device.name() + " " + device.driver() + " " + device.computeUnits()));
    }

    static Optional<Speeds> recall(TuningCache cache) {
        return cache.read(3).map(numbers -> new Speeds(numbers[0], numbers[1], numbers[2]));
    }

    /** Does nothing if the device has been measured, or if the run leaves it too little memory. */
    static void ensure(Plan plan, Queue queue) {
        DeviceInfo device = plan.device();
        TuningCache cache = cacheFor(device);
        if (plan.target().isNative()
                && (double) plan.layout().bytes() * plan.partition().count() < device.memory() / 4.0
                && recall(cache).isEmpty()) {
            measure(plan, queue).keepIn(cache);
        }
    }

    static Measurement measure(Plan plan, Queue queue) {
        DeviceInfo device = plan.device();
        TranslationUnit unit = new TranslationUnit();
        unit.include(Calibration.class, "calibration.cl", plan.words());
        Binary binary = queue.build(unit.source(), "");
        int group = Math.min(plan.schedule().groupSize(), binary.largestGroup());
        long items = (long) plan.groups() * group;
        int turns = TURNS / group;
        int vector = plan.words() * Integer.BYTES;
        int each = (int) (Math.min(COPY_BYTES, device.memory() / 32) / vector / items);
        try (Buffer from = queue.allocate(each * items * vector);
                Buffer to = queue.allocate(from.bytes())) {
            from.fill(0, from.bytes(), 1);
            long[] arithmetic = times(
                    queue,
                    1,
                    () -> binary.kernel("compute").with(to).with(turns).launch(items, group));
            long[] copy = times(
                    queue,
                    1,
                    () -> binary.kernel("copy").with(from).with(to).with(each).launch(items, group));
            long[] idle = times(
                    queue,
                    LAUNCHES,
                    () -> binary.kernel("compute").with(to).with(0).launch(items, group));
            double units = device.computeUnits();
            Speeds speeds = new Speeds(
                    INSTRUCTIONS_PER_TURN * items * turns / units / arithmetic[0],
                    2 * from.bytes() / units / copy[0],
                    (double) LAUNCHES_PER_STEP * idle[0] / LAUNCHES);
            return new Measurement(
                    plan.schedule().threading() == Threading.CPU ? asInPrograms(speeds) : speeds,
                    isSteady(arithmetic) && isSteady(copy) && isSteady(idle));
        }
    }

    /**
     * A CPU's costs were fitted to whole programs, which differ from these loops: loads issue beside their arithmetic, a
     * stencil gets half of a copy's bandwidth, and threads that have gone to sleep start later than in a queue of empty launches.
     */
    private static Speeds asInPrograms(Speeds loops) {
        return new Speeds(1.6 * loops.instructions(), 0.5 * loops.bytes(), 6 * loops.launch());
    }

    /** Of times in ascending order. */
    static boolean isSteady(long[] times) {
        return times[times.length / 2] <= STEADY * times[0];
    }

    /** The nanoseconds of each sample, in ascending order. */
    private static long[] times(Queue queue, int launches, Runnable launch) {
        long[] times = new long[SAMPLES];
        for (int sample = 0; sample < SAMPLES; sample++) {
            long started = System.nanoTime();
            for (int i = 0; i < launches; i++) {
                launch.run();
            }
            queue.finish();
            times[sample] = Math.max(1, System.nanoTime() - started);
        }
        Arrays.sort(times);
        return times;
    }
}

package dev.vitro.runtime.gamma.device;

/** Decides whether slices prefetch. This alone may go by the clock, as it changes only the speed. */
final class PrefetchTuner {
    /** Probes that are quicker than this do not miss the cache much. */
    private static final double SLOW_NANOS = 30;

    private static final int FEWEST_PROBES = 1 << 18;
    private static final int SLICES_BETWEEN_TRIALS = 8;

    private double nanosWith;
    private double nanosWithout;
    private int slices;

    boolean isOn() {
        boolean trial = slices % SLICES_BETWEEN_TRIALS == SLICES_BETWEEN_TRIALS - 1;
        return nanosWithout > SLOW_NANOS && nanosWith < nanosWithout != trial;
    }

    void report(long nanos, int probes) {
        if (probes >= FEWEST_PROBES) {
            if (isOn()) {
                nanosWith = (double) nanos / probes;
            } else {
                nanosWithout = (double) nanos / probes;
            }
            slices++;
        }
    }
}

package dev.vitro.kernels.caos.plan;

/**
 * The scratch memory of a {@link Lockstep} launch, in words of eight bytes: each band's counters, the totals that the
 * bands hand to a global section, and the globals at the start of each time step, for the observers.
 *
 * @param totals the most that one band hands on
 * @param globals the values that are kept for each time step
 */
public record LockstepScratch(int bands, int totals, int globals) {
    /** A band's counters lie on cache lines of their own. */
    private static final int COUNTER_WORDS = 32;

    public static LockstepScratch of(Plan plan) {
        boolean runsGlobals = plan.schedule().runsGlobals(plan.dataflow());
        return new LockstepScratch(
                plan.groups(),
                runsGlobals
                        ? plan.measures().stream()
                                .mapToInt(measure -> measure.folds().size())
                                .max()
                                .orElse(0)
                        : 0,
                runsGlobals && !plan.fusedMeasures().isEmpty()
                        ? plan.dataflow().setup().program().globalValues()
                        : 0);
    }

    public int firstTotal() {
        return bands * COUNTER_WORDS;
    }

    public int firstGlobal() {
        return firstTotal() + bands * totals;
    }

    /** In whole cache lines. */
    long bytesPerGroup() {
        long words = firstGlobal() + (long) globals * Preference.MOST_STEPS;
        return Long.BYTES * Layout.roundUp((words - 1) / bands + 1, COUNTER_WORDS);
    }
}

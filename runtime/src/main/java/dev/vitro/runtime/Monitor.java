package dev.vitro.runtime;

import java.util.OptionalLong;

/** Follows a run, and may ask it to stop. Only the run's own thread reports to it. */
public interface Monitor {
    /** Follows nothing and never stops a run. */
    Monitor NONE = new Monitor() {};

    /** What a run spends its time on. */
    enum Phase {
        /** Reading and checking the program. */
        CHECK,
        /** Reading input files. */
        READ,
        /** Opening devices, building kernels and making the initial state. */
        PREPARE,
        /** Stepping or reacting; the rate is taken over this phase. */
        RUN,
        /** Finishing the output. */
        WRITE
    }

    /**
     * Ends the present phase and starts another. From the first {@link Phase#RUN} on, an interrupt no longer ends the
     * process but sets {@link #stopRequested}.
     */
    default void enter(Phase phase) {}

    /**
     * Reports how far the run is. It is cheap, and may be called at any rate.
     *
     * @param unit what is counted, in the plural
     * @param total absent if the end is not known
     * @param detail a few words to show beside the rate, or nothing
     */
    default void progress(String unit, long done, OptionalLong total, String detail) {}

    /** Whether the run should finish its output and return as soon as it can. */
    default boolean stopRequested() {
        return false;
    }
}

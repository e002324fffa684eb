package dev.vitro.runtime.gamma.device.policy;

import dev.vitro.kernels.gamma.ControlBlock;
import dev.vitro.kernels.gamma.LocalBlock;
import dev.vitro.kernels.gamma.plan.Role;
import java.util.Optional;

/** What came of a {@link Choice}, as far as the {@link Counters} do not show it. */
public sealed interface ChoiceResult {
    default Work work() {
        return Work.NONE;
    }

    default boolean isAtRest() {
        return false;
    }

    /** If nothing was allowed to fire, whether a match was found. */
    default boolean wouldFire() {
        return false;
    }

    record Work(long probes, long drives, long reactions) {
        public static final Work NONE = new Work(0, 0, 0);

        long probesPerDrive() {
            return probes / (drives + 1);
        }
    }

    /**
     * @param stopped the role whose search was cut short, if one was
     * @param lastDriveReactions how many of the reactions the last driver fired
     */
    record Slice(Work work, ControlBlock.Status status, Optional<Role> stopped, int lastDriveReactions)
            implements ChoiceResult {
        @Override
        public boolean isAtRest() {
            return status == ControlBlock.Status.RESTING;
        }

        @Override
        public boolean wouldFire() {
            return status == ControlBlock.Status.LIMITED;
        }
    }

    /**
     * @param matches how many drivers found one, or about that many
     * @param rounds how many were completed
     */
    record Round(Work work, long matches, int rounds) implements ChoiceResult {
        @Override
        public boolean wouldFire() {
            return matches > 0;
        }
    }

    /** @param paid whether the pass was worth its cost up to its end */
    record Local(LocalBlock.Source source, boolean paid) implements ChoiceResult {}

    record Strided(int exchange) implements ChoiceResult {}

    record Sorted() implements ChoiceResult {}
}

package dev.vitro.runtime.gamma.device;

import dev.vitro.runtime.gamma.device.policy.ChoiceResult;
import java.util.Optional;

/** One way of making the store react, begun for one {@link Choice} of the policy. */
interface Strategy {
    /** Works for a fraction of a second. Until it gives its outcome, nothing else may change the store. */
    Optional<ChoiceResult> advance(long mostReactions);

    /** Gives up before the outcome. Every driver that it has not dealt with stays a driver. */
    default void abandon() {}
}

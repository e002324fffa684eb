package dev.vitro.runtime.gamma.engine;

import java.util.List;
import java.util.Optional;

/** An engine on one device, which can be a part of one on several. */
public interface SingleDeviceEngine extends Engine {
    /** Replaces it by an empty one that will generate some ranges of {@code @init}, and need not build the kernels again. */
    SingleDeviceEngine emptied(List<InitRange> unmade, long seed);

    /** How much it has searched, in looks at one row or at a few in a vector. */
    default long probes() {
        return 0;
    }

    /** Whether it is about to generate many terms that do not react readily among themselves. */
    default boolean generatesInertTerms() {
        return false;
    }

    default Optional<SearchDelegate> searchDelegate() {
        return Optional.empty();
    }
}

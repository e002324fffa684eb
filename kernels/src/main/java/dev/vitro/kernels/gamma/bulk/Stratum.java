package dev.vitro.kernels.gamma.bulk;

import dev.vitro.kernels.gamma.plan.Reaction;
import java.util.List;
import java.util.Set;

/** Rules of a stage that are run to their end, once those that they depend on have been. */
public sealed interface Stratum {
    /** Those that take joins. */
    List<Reaction> reactions();

    /** A rule that reads nothing that it makes, so one pass finds its matches. */
    record Single(Reaction reaction) implements Stratum {
        @Override
        public List<Reaction> reactions() {
            return List.of(reaction);
        }
    }

    /** Rules that keep their terms, and add to sets that they read. */
    record Recursion(List<Reaction> reactions, Set<Integer> sets) implements Stratum {}

    /** A rule that makes one term of any two with the same key. */
    record Merging(int table, Keying keying) implements Stratum {
        @Override
        public List<Reaction> reactions() {
            return List.of();
        }
    }
}

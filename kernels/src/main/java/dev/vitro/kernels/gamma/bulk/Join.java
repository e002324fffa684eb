package dev.vitro.kernels.gamma.bulk;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.kernels.gamma.plan.Reaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The nested loops that find a reaction's matches.
 *
 * @param orders each has a step for every slot, and all start with the driver's. Where they part, two slots could bind the
 *     same variable, and a search follows the one that offers it fewer rows. So a hub costs no more than its neighbours.
 * @param presences how each pattern that a test looks for is found
 */
public record Join(Reaction reaction, List<List<Step>> orders, Map<Pattern, Access> presences) {
    /**
     * @param tests those whose last variable this step binds
     * @param once whether the rest would fare the same with any other term
     */
    public record Step(int slot, Access access, List<Expr> tests, boolean once) {}

    public sealed interface Access {
        int table();
    }

    public record Scan(int table) implements Access {}

    /** Asks a set for a term whose parts are all known. */
    public record Member(int table) implements Access {}

    /** @param sortKey the values of the index's, or none to take the whole bucket */
    public record Lookup(Index index, List<Expr> bucketKey, List<Expr> sortKey) implements Access {
        @Override
        public int table() {
            return index.table();
        }
    }

    /** The table whose rows are shared out among the work items. */
    public int driver() {
        return orders.get(0).get(0).access().table();
    }

    /** Whether it consumes its driver. It keeps all other terms. */
    public boolean consumes() {
        return Strata.consumed(reaction).isPresent();
    }

    List<Access> accesses() {
        List<Access> accesses = new ArrayList<>(
                orders.stream().flatMap(List::stream).map(Step::access).toList());
        reaction.source().presences().forEach(pattern -> accesses.add(presences.get(pattern)));
        return accesses;
    }
}

package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Rule;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A rule as the kernels run it.
 *
 * @param source the rule as it was written; it has the same variables
 * @param mayChangeNothing whether a match may leave the memory as it is, and then cannot fire
 */
public record Reaction(
        int number,
        Rule source,
        List<Slot> slots,
        List<Expr> tests,
        List<Plan.Atom> products,
        boolean mayChangeNothing) {
    /** A role for each of k slots makes k² loops, and beyond this the driver would take too long to build them. */
    private static final int MOST_ROLES = 10;

    /** The place of one matched term. */
    public record Slot(int table, Pattern pattern, boolean kept) {
        public List<Expr> parts() {
            return pattern.parts();
        }

        /** The columns that change if the product overwrites this slot's row. */
        public List<Integer> differences(Plan.Atom product) {
            return IntStream.range(0, parts().size())
                    .filter(column ->
                            !parts().get(column).equals(product.parts().get(column)))
                    .boxed()
                    .toList();
        }

        @Override
        public String toString() {
            return (kept ? "!" : "") + pattern;
        }
    }

    /**
     * Whether it has so many slots that it gets a role for only one. The terms that fit that slot are then woken
     * whenever a term may have been added for another.
     */
    public boolean isWide() {
        return slots.size() > MOST_ROLES;
    }

    Reaction numbered(int newNumber) {
        return new Reaction(newNumber, source, slots, tests, products, mayChangeNothing);
    }

    Reaction guarded() {
        return new Reaction(number, source, slots, tests, products, true);
    }

    public boolean produces(int table) {
        return products.stream().anyMatch(product -> product.table() == table);
    }

    public boolean changes(int table) {
        return produces(table) || growth(table) < 0;
    }

    /** How many terms of a table one firing adds, less those it consumes. */
    public int growth(int table) {
        int growth = 0;
        for (Plan.Atom product : products) {
            growth += product.table() == table ? 1 : 0;
        }
        for (Slot slot : slots) {
            growth -= slot.table == table && !slot.kept ? 1 : 0;
        }
        return growth;
    }
}

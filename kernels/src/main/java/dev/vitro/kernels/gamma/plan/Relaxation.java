package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Operator;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * A column that rules only improve, as in {@code d[B, E] if D + W < E then d[B, D + W]}. A term that was at rest and is
 * improved cannot start a match in a role that only asks the column to be worse than something: it would have before.
 *
 * @param falls whether improving makes it less
 */
public record Relaxation(int table, int column, boolean falls) {
    /** The first way in which a reaction improves a table's terms. */
    public static Optional<Relaxation> of(Plan plan, int table) {
        for (Role role : plan.roles()) {
            for (int product = 0; product < role.overwrites().size(); product++) {
                Optional<Relaxation> found = of(role, product).filter(relaxation -> relaxation.table == table);
                if (found.isPresent()) {
                    return found;
                }
            }
        }
        return Optional.empty();
    }

    /**
     * How the product improves the partner that it overwrites, if it does. That partner must be the last to be found,
     * or the search would move on from it with some of its matches unseen.
     */
    public static Optional<Relaxation> of(Role role, int product) {
        OptionalInt target = role.overwrites().get(product);
        if (target.isEmpty()
                || role.steps().size() == 1
                || target.getAsInt()
                        != role.steps().get(role.steps().size() - 1).slot()) {
            return Optional.empty();
        }
        Reaction.Slot slot = role.reaction().slots().get(target.getAsInt());
        Plan.Atom made = role.reaction().products().get(product);
        List<Integer> changes = slot.differences(made);
        boolean alone =
                role.reaction().slots().stream().filter(other -> !other.kept()).count() == 1;
        return Stream.of(true, false)
                .filter(falls -> alone && changes.size() == 1)
                .map(falls -> new Relaxation(slot.table(), changes.get(0), falls))
                .filter(way -> role.reaction().tests().stream()
                        .anyMatch(test -> way.betterValue(test, slot.parts().get(way.column))
                                .equals(Optional.of(made.parts().get(way.column)))))
                .findFirst();
    }

    /** Whether an improved term need not try the role. */
    public boolean skips(Role role) {
        if (role.table() != table || !(role.driver().parts().get(column) instanceof Expr.Variable variable)) {
            return false;
        }
        long uses = role.reaction().slots().stream()
                .mapToLong(slot -> Collections.frequency(slot.parts(), variable))
                .sum();
        return uses == 1
                && !role.reaction().isWide()
                && !role.reaction().mayChangeNothing()
                && !role.driver().kept()
                && role.reaction().tests().stream()
                        .allMatch(test -> !test.variables().contains(variable)
                                || betterValue(test, variable).isPresent());
    }

    /** The value that the test finds strictly better than the present one. */
    private Optional<Expr> betterValue(Expr test, Expr present) {
        if (!(test instanceof Expr.Apply comparison)
                || comparison.operator() != Operator.LESS && comparison.operator() != Operator.GREATER) {
            return Optional.empty();
        }
        boolean betterOnLeft = comparison.operator() == Operator.LESS == falls;
        Expr better = betterOnLeft ? comparison.left() : comparison.right();
        Expr worse = betterOnLeft ? comparison.right() : comparison.left();
        return worse.equals(present) && !better.variables().contains(present) ? Optional.of(better) : Optional.empty();
    }
}

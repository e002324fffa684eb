package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Declaration;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Operator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A column along which rules spread better values from term to term, as in
 * {@code !d[A, D] d[B, E] if D + W < E then d[B, D + W]}, or under {@code @least}.
 * If the best terms drive first, few are improved twice. This
 * only orders the drivers, so unlike a {@link Relaxation} it need not be exact.
 *
 * @param falls whether the better value is the lesser
 * @param declared whether the table keeps only the best values by itself
 */
public record Ranking(int table, int column, boolean falls, boolean declared) {
    /** The first way in which a reaction spreads values through the table, unless they get better as they spread. */
    public static Optional<Ranking> of(Plan plan, int table) {
        return find(plan, table).filter(ranking -> !ranking.gains(plan));
    }

    /**
     * Whether the table's values get better as they spread, as the lengths of longest paths do. Best first is then the
     * worst order. That of the rows is a good guess, as it is how dynamic programs and acyclic graphs are numbered.
     */
    public static boolean keepsRowOrder(Plan plan, int table) {
        return find(plan, table).filter(ranking -> ranking.gains(plan)).isPresent();
    }

    private static Optional<Ranking> find(Plan plan, int table) {
        Table stored = plan.tables().get(table);
        if (stored.keepsBest()) {
            boolean falls = stored.declaration().orElseThrow().kind() == Declaration.Kind.LEAST;
            return Optional.of(new Ranking(table, stored.shape().arity(), falls, true))
                    .filter(ranking -> !plan.rolesOf(table).isEmpty() && plan.produces(table));
        }
        for (Reaction reaction : plan.reactions()) {
            for (int column = 0; column < plan.tables().get(table).columns().size(); column++) {
                for (boolean falls : List.of(true, false)) {
                    Ranking ranking = new Ranking(table, column, falls, false);
                    if (ranking.isSpreadBy(reaction)) {
                        return Optional.of(ranking);
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** Whether it replaces one term's value by one that it computes from a kept term's, and tests to be better. */
    public boolean isSpreadBy(Reaction reaction) {
        if (declared) {
            return reaction.produces(table);
        }
        return reaction.growth(table) == 0
                && values(reaction, true)
                        .anyMatch(source -> values(reaction, false)
                                .anyMatch(old -> reaction.tests().stream().anyMatch(test -> prefers(test, source, old))
                                        && reaction.products().stream()
                                                .anyMatch(product -> replaces(product, source, old))));
    }

    /**
     * The tables whose rows may be put in another order to make the spreading cheaper: this one, and those that its
     * terms are made from. A table that is sorted for its summaries stays so.
     */
    public List<Integer> reorderable(Plan plan) {
        Stream<Integer> sources = plan.roles().stream()
                .filter(role -> role.reaction().growth(table) > 0)
                .map(Role::table);
        return Stream.concat(Stream.of(table), sources)
                .distinct()
                .filter(other -> plan.tables().get(other).order().isEmpty())
                .toList();
    }

    private boolean gains(Plan plan) {
        return plan.reactions().stream()
                .filter(this::isSpreadBy)
                .anyMatch(reaction -> reaction.products().stream()
                        .filter(product -> product.table() == table)
                        .anyMatch(product -> values(reaction, true)
                                .anyMatch(source -> gains(product.parts().get(column), source))));
    }

    /** What is added or taken away is presumed positive, unless it is written as negative. */
    private boolean gains(Expr made, Expr source) {
        if (!(made instanceof Expr.Apply apply) || !made.variables().contains(source)) {
            return false;
        }
        boolean onLeft = apply.left().variables().contains(source);
        Expr other = onLeft ? apply.right() : apply.left();
        boolean negative =
                other instanceof Constant constant && Constant.compareByValue(constant, new Constant.Int(0)) < 0;
        return switch (apply.operator()) {
            case ADD -> falls == negative;
            case SUBTRACT -> onLeft && falls != negative;
            case MIN, MAX ->
                apply.operator() == (falls ? Operator.MIN : Operator.MAX)
                        && gains(onLeft ? apply.left() : apply.right(), source);
            default -> false;
        };
    }

    private Stream<Expr> values(Reaction reaction, boolean kept) {
        return reaction.slots().stream()
                .filter(slot -> slot.table() == table && slot.kept() == kept)
                .map(slot -> slot.parts().get(column))
                .filter(Expr.Variable.class::isInstance);
    }

    private boolean prefers(Expr test, Expr source, Expr old) {
        return test instanceof Expr.Apply comparison
                && switch (comparison.operator()) {
                    case LESS, AT_MOST -> ascend(comparison.left(), comparison.right(), source, old);
                    case GREATER, AT_LEAST -> ascend(comparison.right(), comparison.left(), source, old);
                    default -> false;
                };
    }

    private boolean ascend(Expr lesser, Expr greater, Expr source, Expr old) {
        return readsOnly(falls ? lesser : greater, source, old) && readsOnly(falls ? greater : lesser, old, source);
    }

    private boolean replaces(Plan.Atom product, Expr source, Expr old) {
        if (product.table() != table) {
            return false;
        }
        Expr made = product.parts().get(column);
        List<Expr> choices = made instanceof Expr.Apply best && best.operator() == (falls ? Operator.MIN : Operator.MAX)
                ? best.operands()
                : List.of(made);
        return choices.stream().anyMatch(choice -> readsOnly(choice, source, old));
    }

    private static boolean readsOnly(Expr value, Expr read, Expr unread) {
        return value.variables().contains(read) && !value.variables().contains(unread);
    }
}

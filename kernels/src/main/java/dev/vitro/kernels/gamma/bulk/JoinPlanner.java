package dev.vitro.kernels.gamma.bulk;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.kernels.gamma.plan.Conditions;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Orders a reaction's slots by the rows that each is expected to yield, given the sizes that the tables have now. */
public final class JoinPlanner {
    /** What it costs to index a row, in probes. */
    private static final double INDEXING = 3;

    /** Buckets are sorted if they are expected to hold no more rows than this. Else the whole key is hashed. */
    private static final double SORTED_BUCKET = 1024;

    /** A set of no more terms than this stays in the cache. */
    private static final double CACHED_ROWS = 1 << 18;

    /** A growing set is taken to reach this many times the terms that there are now. */
    private static final double GROWTH = 4;

    /** The code of a join grows with its orders. */
    private static final int MOST_ORDERS = 4;

    private final Schema schema;
    private final IntToDoubleFunction rows;
    private final Set<Integer> growing;

    private JoinPlanner(Schema schema, IntToDoubleFunction rows, Set<Integer> growing) {
        this.schema = schema;
        this.rows = rows;
        this.growing = growing;
    }

    /** Whether some slot is tied to the others only by bounds, so that a scan which skips rows would do far better. */
    static boolean needsSummaries(Schema schema, Reaction reaction) {
        return new JoinPlanner(schema, table -> 1 << 20, Set.of())
                .orders(reaction)
                .allMatch(order -> order.bounded);
    }

    /**
     * A single rule gets the driver that makes it cheapest. One in a recursion gets a join for each slot on a growing set.
     *
     * @param terms by table
     */
    public static List<Join> plan(Schema schema, Stratum stratum, IntToDoubleFunction terms) {
        Set<Integer> growing = stratum instanceof Stratum.Recursion recursion ? recursion.sets() : Set.of();
        double many =
                GROWTH * IntStream.range(0, schema.tables()).mapToDouble(terms).sum();
        JoinPlanner planner =
                new JoinPlanner(schema, table -> growing.contains(table) ? many : terms.applyAsDouble(table), growing);
        return stratum.reactions().stream()
                .flatMap(reaction -> growing.isEmpty()
                        ? planner.orders(reaction).min(Comparator.comparingDouble(order -> order.cost)).stream()
                        : planner.orders(reaction)
                                .filter(order -> growing.contains(
                                        order.steps.get(0).access().table())))
                .map(Order::join)
                .toList();
    }

    private Stream<Order> orders(Reaction reaction) {
        OptionalInt consumed = Strata.consumed(reaction);
        return (consumed.isPresent()
                        ? consumed.stream()
                        : IntStream.range(0, reaction.slots().size()))
                .mapToObj(driver -> new Order(reaction, List.of(driver)));
    }

    private double distinct(int table, Expr ofRow) {
        List<Domain> columns = schema.format(table).columns();
        Domain values = Domain.of(
                ofRow, column -> columns.get(column.index()), schema.plan().names());
        return Math.max(1, Math.min(rows.applyAsDouble(table), values.size()));
    }

    /** How many rows have a given key. Columns are seldom independent, so each further one counts for less. */
    private double rowsWith(int table, List<Conditions.KeyPart> key) {
        double[] distinct = key.stream()
                .mapToDouble(part -> distinct(table, part.ofRow()))
                .sorted()
                .toArray();
        double found = rows.applyAsDouble(table);
        for (int part = 0; part < distinct.length; part++) {
            found /= Math.pow(distinct[distinct.length - 1 - part], 1.0 / (1 + part));
        }
        return found;
    }

    /** Some given slots, and then the others, each chosen greedily. */
    private final class Order {
        private final Reaction reaction;
        private final List<Integer> open = new ArrayList<>();
        private final List<Expr> untested;
        private final Map<Expr.Variable, Domain> bound = new HashMap<>();
        private final Map<Expr.Variable, Integer> levels = new HashMap<>();
        private final List<Join.Step> steps = new ArrayList<>();

        /** The first slots of other orders, which end in one that binds a variable as the chosen one does. */
        private final List<List<Integer>> rivals = new ArrayList<>();

        private double matches = 1;
        private double cost;
        private boolean bounded;

        Order(Reaction reaction, List<Integer> given) {
            this.reaction = reaction;
            untested = new ArrayList<>(reaction.tests());
            IntStream.range(0, reaction.slots().size()).forEach(open::add);
            given.forEach(this::add);
            while (!open.isEmpty()) {
                int next = Collections.min(open, Comparator.comparingDouble(this::yield));
                open.stream()
                        .filter(other -> other != next && compete(next, other))
                        .min(Comparator.comparingDouble(this::yield))
                        .ifPresent(rival ->
                                rivals.add(Stream.concat(steps.stream().map(Join.Step::slot), Stream.of(rival))
                                        .toList()));
                add(next);
            }
        }

        Join join() {
            Map<Pattern, Join.Access> presences = new HashMap<>();
            for (Pattern pattern : reaction.source().presences()) {
                int table = schema.table(pattern);
                List<Conditions.KeyPart> key = IntStream.range(
                                0, pattern.parts().size())
                        .filter(column -> !pattern.parts().get(column).equals(Expr.ANY)
                                && schema.format(table).words(column) > 0)
                        .mapToObj(column -> new Conditions.KeyPart(
                                Table.column(column), pattern.parts().get(column), 1))
                        .toList();
                presences.put(pattern, access(table, key, !pattern.parts().contains(Expr.ANY)));
            }
            List<Order> orders = new ArrayList<>(List.of(this));
            for (int order = 0; order < orders.size(); order++) {
                orders.get(order).rivals.stream()
                        .limit(MOST_ORDERS - orders.size())
                        .forEach(rival -> orders.add(new Order(reaction, rival)));
            }
            List<Join.Step> all =
                    orders.stream().flatMap(order -> order.steps.stream()).toList();
            return new Join(
                    reaction,
                    orders.stream()
                            .map(order -> order.steps.stream()
                                    .map(step -> sharingIndex(step, all))
                                    .toList())
                            .toList(),
                    presences);
        }

        /** Whether both slots can be looked up by a variable, and have a new one in common. */
        private boolean compete(int one, int other) {
            Set<Expr.Variable> common = reaction.slots().get(one).pattern().variables();
            common.retainAll(reaction.slots().get(other).pattern().variables());
            return !bound.keySet().containsAll(common)
                    && Stream.of(one, other)
                            .allMatch(slot -> isKeyed(
                                    conditions(reaction.slots().get(slot)).equalities()));
        }

        private boolean isKeyed(List<Conditions.KeyPart> key) {
            return key.stream().anyMatch(part -> !part.known().variables().isEmpty());
        }

        private Conditions conditions(Reaction.Slot slot) {
            return new Conditions(
                    schema.plan().names(), slot, schema.format(slot.table()).columns(), bound, untested);
        }

        /** A slot that binds nothing only checks, and so comes first. */
        private double yield(int index) {
            Reaction.Slot slot = reaction.slots().get(index);
            Conditions conditions = conditions(slot);
            double found = rowsWith(slot.table(), conditions.equalities())
                    / (1 + conditions.tests().size());
            return isBound(slot) ? Math.min(found, 0.5) : Math.max(found, 0.75);
        }

        private boolean isBound(Reaction.Slot slot) {
            return bound.keySet().containsAll(slot.pattern().variables());
        }

        private void add(int index) {
            Reaction.Slot slot = reaction.slots().get(index);
            Conditions conditions = conditions(slot);
            List<Conditions.KeyPart> key = steps.isEmpty() ? List.of() : conditions.equalities();
            Join.Access access = access(slot.table(), key, !steps.isEmpty() && isBound(slot));
            cost += matches * (1 + rowsWith(slot.table(), key))
                    + (access instanceof Join.Lookup && !schema.outlastsRepeats(slot.table())
                            ? INDEXING * rows.applyAsDouble(slot.table())
                            : 0);
            matches *= this.yield(index);
            bounded |= !isKeyed(key) && isBand(conditions.inequalities());
            open.remove((Integer) index);
            untested.removeAll(conditions.tests());
            Set<Expr.Variable> fresh = slot.pattern().variables();
            fresh.removeAll(bound.keySet());
            fresh.forEach(variable -> levels.put(variable, steps.size()));
            bound.putAll(conditions.bound());
            boolean once = !steps.isEmpty() && !reaction.source().once() && !matters(slot, fresh);
            steps.add(new Join.Step(index, access, conditions.tests(), once));
        }

        /** One comparison of two variables is likely to hold for half the rows, which no search could skip. */
        private boolean isBand(List<Expr> inequalities) {
            return inequalities.size() > 1
                    || inequalities.stream()
                            .flatMap(test -> ((Expr.Apply) test).operands().stream())
                            .anyMatch(side -> side.variables().size() > 1);
        }

        /** Whether the later steps or the products depend on which term the slot takes. */
        private boolean matters(Reaction.Slot slot, Set<Expr.Variable> fresh) {
            List<Expr> later = new ArrayList<>(untested);
            reaction.products().forEach(product -> later.addAll(product.parts()));
            open.forEach(other -> later.addAll(reaction.slots().get(other).parts()));
            return !Collections.disjoint(Expr.variablesOf(later), fresh)
                    || open.stream()
                            .anyMatch(other -> reaction.slots().get(other).table() == slot.table());
        }

        private Join.Access access(int table, List<Conditions.KeyPart> key, boolean whole) {
            // The bucket of the part that is bound first stays in the cache while the inner loops run.
            List<Conditions.KeyPart> major = key.stream()
                    .filter(part -> !growing.contains(table) && rowsWith(table, List.of(part)) <= SORTED_BUCKET)
                    .min(Comparator.comparingInt(part -> part.known().variables().stream()
                            .mapToInt(levels::get)
                            .max()
                            .orElse(Integer.MAX_VALUE)))
                    .map(List::of)
                    .orElse(key);
            List<Conditions.KeyPart> minor =
                    key.stream().filter(part -> !major.contains(part)).toList();
            // Each question to a large set misses the cache, so many of them repay an index with such buckets.
            boolean prefersIndex = !minor.isEmpty()
                    && rows.applyAsDouble(table) > CACHED_ROWS
                    && matches > INDEXING * rows.applyAsDouble(table);
            if (whole && schema.isSet(table) && !prefersIndex) {
                return new Join.Member(table);
            } else if (key.isEmpty()) {
                return new Join.Scan(table);
            }
            return new Join.Lookup(
                    new Index(
                            table,
                            major.stream().map(Conditions.KeyPart::ofRow).toList(),
                            minor.stream().map(Conditions.KeyPart::ofRow).toList(),
                            growing.contains(table)),
                    major.stream().map(Conditions.KeyPart::known).toList(),
                    minor.stream().map(Conditions.KeyPart::known).toList());
        }

        /** An index with sorted buckets also serves a lookup of whole ones. */
        private Join.Step sharingIndex(Join.Step step, List<Join.Step> all) {
            for (Join.Step other : all) {
                if (step.access() instanceof Join.Lookup own
                        && other.access() instanceof Join.Lookup sorted
                        && own.sortKey().isEmpty()
                        && !sorted.sortKey().isEmpty()
                        && own.table() == sorted.table()
                        && own.index().bucketKey().equals(sorted.index().bucketKey())) {
                    Join.Lookup shared = new Join.Lookup(sorted.index(), own.bucketKey(), List.of());
                    return new Join.Step(step.slot(), shared, step.tests(), step.once());
                }
            }
            return step;
        }
    }
}

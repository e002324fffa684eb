package dev.vitro.kernels.gamma.bulk;

import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Reaction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A stage in the order in which the bulk engine runs it: a table is complete before a rule reads it, unless they are in
 * one recursion, and is read before it is consumed.
 *
 * @param merges by table, how the stage merges its terms
 */
public record Strata(List<Stratum> order, Map<Integer, Keying> merges) {
    /** More would not fit the arguments that a kernel may take. */
    private static final int MOST_PATTERNS = 14;

    /** Nothing, unless the shapes of all its rules allow it. */
    public static Optional<Strata> of(Schema schema, Program stage) {
        List<Reaction> reactions = schema.plan().reactions().stream()
                .filter(reaction -> stage.rules().contains(reaction.source()))
                .toList();
        Map<Integer, Keying> merges = new HashMap<>();
        List<Node> nodes = new ArrayList<>();
        for (Reaction reaction : reactions) {
            Node node = new Node(schema, reaction);
            boolean runs = node.merge.isPresent()
                    ? merges.put(reaction.slots().get(0).table(), node.merge.get()) == null
                    : isJoin(schema, reaction);
            if (!runs || node.reads.contains(Catalog.FROZEN) || node.writes.contains(Catalog.FROZEN)) {
                return Optional.empty();
            }
            nodes.add(node);
        }
        return stage.awaitsFrozen() ? Optional.empty() : ordered(schema, nodes).map(order -> new Strata(order, merges));
    }

    /** The slot whose term it consumes. */
    static OptionalInt consumed(Reaction reaction) {
        return IntStream.range(0, reaction.slots().size())
                .filter(slot -> !reaction.slots().get(slot).kept())
                .findFirst();
    }

    /** Whether it fires once for each match, for each new term of a declared relation, or for each consumed term. */
    private static boolean isJoin(Schema schema, Reaction reaction) {
        long consumed = reaction.slots().stream().filter(slot -> !slot.kept()).count();
        boolean ends = reaction.source().once()
                || consumed == 1
                || consumed == 0
                        && !reaction.products().isEmpty()
                        && reaction.products().stream()
                                .allMatch(product ->
                                        schema.declared(product.table()).isPresent());
        int patterns = reaction.slots().size()
                + reaction.source().presences().size()
                + JoinKernel.targets(reaction).size();
        return ends
                && reaction.source().presences().stream()
                        .allMatch(pattern ->
                                schema.plan().catalog().tablesOf(pattern).size() == 1)
                && patterns <= MOST_PATTERNS
                && !JoinPlanner.needsSummaries(schema, reaction);
    }

    private static Optional<List<Stratum>> ordered(Schema schema, List<Node> nodes) {
        for (Node node : nodes) {
            nodes.stream().filter(other -> other.precedes(node)).forEach(node.earlier::add);
        }
        for (Node middle : nodes) {
            nodes.stream()
                    .filter(node -> node.earlier.contains(middle))
                    .forEach(node -> node.earlier.addAll(middle.earlier));
        }
        List<Node> open = new ArrayList<>(nodes);
        open.sort(Comparator.comparingInt(node -> node.earlier.size() + (node.earlier.contains(node) ? 0 : 1)));
        List<Stratum> order = new ArrayList<>();
        while (!open.isEmpty()) {
            Node first = open.get(0);
            List<Node> cycle = open.stream()
                    .filter(node -> first.earlier.contains(node) && node.earlier.contains(first))
                    .toList();
            Optional<Stratum> stratum = cycle.isEmpty() ? Optional.of(first.alone()) : recursion(schema, cycle);
            if (stratum.isEmpty()) {
                return Optional.empty();
            }
            order.add(stratum.get());
            open.remove(first);
            open.removeAll(cycle);
        }
        return Optional.of(order);
    }

    private static Optional<Stratum> recursion(Schema schema, List<Node> cycle) {
        Set<Integer> sets = new TreeSet<>();
        cycle.forEach(node -> sets.addAll(node.writes));
        sets.removeIf(table -> cycle.stream().noneMatch(node -> node.reads.contains(table)));
        boolean grows = cycle.stream()
                .allMatch(node -> consumed(node.reaction).isEmpty()
                        && !node.reaction.source().once()
                        && Collections.disjoint(node.sought, sets));
        return grows && sets.stream().allMatch(schema::isSet)
                ? Optional.of(new Stratum.Recursion(
                        cycle.stream().map(node -> node.reaction).toList(), sets))
                : Optional.empty();
    }

    /** A reaction, with the tables that it uses and the reactions that must end before it. */
    private static final class Node {
        final Reaction reaction;
        final Optional<Keying> merge;
        final Set<Integer> sought = new HashSet<>();
        final Set<Integer> kept = new HashSet<>();
        final Set<Integer> reads = new HashSet<>();
        final Set<Integer> writes = new HashSet<>();
        final Set<Node> earlier = new HashSet<>();

        Node(Schema schema, Reaction reaction) {
            this.reaction = reaction;
            merge = Merges.keying(schema, reaction);
            reaction.source().presences().forEach(pattern -> sought.add(schema.table(pattern)));
            kept.addAll(sought);
            reaction.slots().forEach(slot -> (slot.kept() ? kept : reads).add(slot.table()));
            reads.addAll(kept);
            reaction.products().forEach(product -> writes.add(product.table()));
            merge.ifPresent(keying -> writes.addAll(reads));
        }

        boolean precedes(Node other) {
            if (merge.isPresent()) {
                return other != this && !Collections.disjoint(writes, other.reads);
            }
            return !Collections.disjoint(writes, other.reads)
                    || other.merge.isEmpty()
                            && other.reaction.slots().stream()
                                    .anyMatch(slot -> !slot.kept() && kept.contains(slot.table()));
        }

        Stratum alone() {
            return merge.<Stratum>map(keying ->
                            new Stratum.Merging(reaction.slots().get(0).table(), keying))
                    .orElse(new Stratum.Single(reaction));
        }
    }
}

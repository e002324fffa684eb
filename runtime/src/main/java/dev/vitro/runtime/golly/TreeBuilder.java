package dev.vitro.runtime.golly;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Compiles a rule table to a decision diagram. It starts from the rule that changes nothing, and paints each
 * transition over it, the last first, so that the first match wins. Equal nodes are shared throughout.
 */
final class TreeBuilder {
    private static final long MOST_WORK = 200_000_000;
    private static final long MOST_ENTRIES = 20_000_000;

    /** What a node costs beside its children, in their units, so that the limits bound time and memory. */
    private static final int NODE_COST = 32;

    private final int states;
    private final Neighbourhood neighbourhood;
    private final RingSymmetry symmetry;
    private final RulePosition place;
    private final List<int[]> nodes = new ArrayList<>();
    private final Map<IntBuffer, Integer> numbers = new HashMap<>();
    private long work;

    TreeBuilder(int states, Neighbourhood neighbourhood, RingSymmetry symmetry, RulePosition place) {
        this.states = states;
        this.neighbourhood = neighbourhood;
        this.symmetry = symmetry;
        this.place = place;
    }

    RuleTree build(List<Transition> transitions) {
        int[] byCentre = IntStream.range(0, states).map(this::constant).toArray();
        for (int i = transitions.size() - 1; i >= 0; i--) {
            Transition transition = transitions.get(i);
            Painter.Match match = new Painter(transition.result()).match(symmetry.images(transition.ring()));
            transition.centre().stream().forEach(state -> byCentre[state] = match.paint(byCentre[state]));
        }
        List<Compass> order = new ArrayList<>(neighbourhood.ring());
        order.add(0, Compass.C);
        return RuleTree.of(order, nodes, node(byCentre), place);
    }

    /** The tree over the ring that always gives one state. */
    private int constant(int state) {
        int below = state;
        for (int level = 0; level < neighbourhood.ring().size(); level++) {
            int[] children = new int[states];
            Arrays.fill(children, below);
            below = node(children);
        }
        return below;
    }

    /** The same array may stand for nodes of several levels, since its level says how its numbers are read. */
    private int node(int[] children) {
        if ((long) nodes.size() * (states + NODE_COST) > MOST_ENTRIES) {
            throw RuleTree.tooLarge(place);
        }
        return numbers.computeIfAbsent(IntBuffer.wrap(children), unused -> {
            nodes.add(children);
            return nodes.size() - 1;
        });
    }

    private void spend(long amount) {
        work += amount;
        if (work > MOST_WORK) {
            throw RuleTree.tooLarge(place);
        }
    }

    /** Paints one transition, and remembers what it has done. */
    private final class Painter {
        private final int result;
        private final Map<Set<List<BitSet>>, Match> matches = new HashMap<>();

        Painter(int result) {
            this.result = result;
        }

        Match match(Set<List<BitSet>> remainders) {
            return matches.computeIfAbsent(remainders, Match::new);
        }

        /** The ways in which the transition may still match: each has a set of states for every neighbour not yet read. */
        private final class Match {
            private final Set<List<BitSet>> remainders;
            private final boolean complete;
            private final Map<Integer, Integer> painted = new HashMap<>();
            private List<Match> byState;

            Match(Set<List<BitSet>> remainders) {
                this.remainders = remainders;
                complete = remainders.contains(List.of());
            }

            int paint(int node) {
                if (remainders.isEmpty() || complete) {
                    return complete ? result : node;
                }
                Integer known = painted.get(node);
                if (known != null) {
                    return known;
                }
                spend(states + NODE_COST);
                if (byState == null) {
                    spend((long) states * remainders.size());
                    byState = IntStream.range(0, states).mapToObj(this::after).toList();
                }
                int[] children = nodes.get(node).clone();
                Arrays.setAll(children, state -> byState.get(state).paint(children[state]));
                int copy = node(children);
                painted.put(node, copy);
                return copy;
            }

            /** What is left to match once the next neighbour is known to have a state. */
            private Match after(int state) {
                Set<List<BitSet>> left = new HashSet<>();
                for (List<BitSet> remainder : remainders) {
                    for (int i = 0; i < (symmetry == RingSymmetry.PERMUTE ? remainder.size() : 1); i++) {
                        // Of equal sets it does not matter which is used up.
                        if (remainder.get(i).get(state) && remainder.indexOf(remainder.get(i)) == i) {
                            spend(remainder.size());
                            List<BitSet> rest = new ArrayList<>(remainder);
                            rest.remove(i);
                            left.add(rest);
                        }
                    }
                }
                return match(left);
            }
        }
    }
}

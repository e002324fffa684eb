package dev.vitro.runtime.golly;

import dev.vitro.frontend.caos.model.Colour;
import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A rule as a decision diagram, in which each level branches on the state of one cell. A step then takes one look-up
 * a level, however many transitions the rule has.
 *
 * @param levels from the root
 * @param source the lines of the rule table that it was compiled from, if any
 */
record RuleTree(States states, List<Level> levels, List<String> source) implements TransitionRule {
    private static final int MOST_QUOTED_LINES = 300;

    /** @param branches for each node and each state, a node of the next level or, in the last, the next state */
    record Level(Compass cell, List<Integer> branches) {
        private String name() {
            return "by" + cell;
        }
    }

    /** Takes the nodes that the root leads to. A node's children are indices in {@code nodes}, or states at the end. */
    static RuleTree of(List<Compass> order, List<int[]> nodes, int root, RulePosition place) {
        int states = nodes.get(root).length;
        List<Level> levels = new ArrayList<>();
        List<Integer> reached = List.of(root);
        for (Compass cell : order) {
            if (reached.size() * states > Limits.ARRAY_LENGTH) {
                throw tooLarge(place);
            }
            boolean last = levels.size() == order.size() - 1;
            Map<Integer, Integer> numbers = new LinkedHashMap<>();
            levels.add(new Level(
                    cell,
                    reached.stream()
                            .flatMapToInt(node -> Arrays.stream(nodes.get(node)))
                            .mapToObj(child -> last ? child : numbers.computeIfAbsent(child, unused -> numbers.size()))
                            .toList()));
            reached = List.copyOf(numbers.keySet());
        }
        // Nodes are numbered as they are reached, so the path of empty space goes through the first of each level.
        if (levels.get(order.size() - 1).branches().get(0) != 0) {
            throw place.error("the rule changes a cell of state 0 among others of state 0, which Golly cannot run");
        }
        return new RuleTree(States.numbered(states), levels, List.of());
    }

    RuleTree withSource(List<Line> table) {
        return new RuleTree(states, levels, table.stream().map(Line::text).toList());
    }

    RuleTree withColours(Map<Integer, Colour> colours) {
        return new RuleTree(new States(states.names(), colours), levels, source);
    }

    static VitroException tooLarge(RulePosition place) {
        return place.error("the rule's decision tree is too large for a CAOS program", "write the rule in CAOS itself");
    }

    @Override
    public boolean isHexagonal() {
        return levels.stream().map(Level::cell).sorted().toList().equals(Neighbourhood.HEXAGONAL.cells());
    }

    @Override
    public String declarations() {
        StringBuilder text = new StringBuilder();
        if (!source.isEmpty() && source.size() <= MOST_QUOTED_LINES) {
            text.append(
                    CaosText.comment(
                            "The rule table. The first transition that matches gives the new state; if none does, the cell stays."));
            source.forEach(line -> text.append(CaosText.comment("  " + line)));
            text.append("\n");
        }
        text.append(
                        CaosText.comment(
                                "The rule as a decision tree, with a table for each cell that it reads: C is the centre, N is north, and so on."))
                .append(
                        CaosText.comment(
                                "A node has " + states.count()
                                        + " entries, one for each state of that cell. Each is a node of the next table or, in the last, the new state."));
        levels.forEach(level -> text.append(CaosText.table("int", level.name(), level.branches(), states.count())));
        return text.toString();
    }

    @Override
    public String statements() {
        StringBuilder text = new StringBuilder();
        for (Level level : levels) {
            text.append(
                            text.isEmpty()
                                    ? "int node = " + level.name() + "["
                                    : "node = " + level.name() + "[" + states.count() + " * node + ")
                    .append(level.cell().state())
                    .append("];\n");
        }
        return text + "state = (" + States.TYPE + ") node;\n";
    }
}

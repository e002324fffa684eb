package dev.vitro.runtime.golly;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the {@code @TREE} section of a rule file. */
final class TreeSection {
    private static final Pattern SETTING = Pattern.compile("(num_states|num_neighbors|num_nodes)\\s*+=\\s*+(.*)");
    private static final List<Compass> EDGES = List.of(Compass.N, Compass.W, Compass.E, Compass.S, Compass.C);
    private static final List<Compass> CORNERS = List.of(Compass.NW, Compass.NE, Compass.SW, Compass.SE);

    private final List<int[]> nodes = new ArrayList<>();
    private final List<Integer> depths = new ArrayList<>();
    private int states;
    private int neighbours;
    private int nodeCount;

    private TreeSection() {}

    static RuleTree read(Line heading, List<Line> lines) {
        TreeSection reader = new TreeSection();
        for (Line line : lines) {
            Matcher setting = SETTING.matcher(line.text());
            if (reader.nodes.isEmpty() && setting.matches()) {
                reader.set(setting.group(1), setting.group(2), line);
            } else {
                reader.node(line);
            }
        }
        return reader.tree(heading);
    }

    private void set(String name, String value, Line line) {
        switch (name) {
            case "num_states" -> states = line.number(value, 2, TransitionRule.MOST_STATES, name);
            case "num_nodes" -> nodeCount = line.number(value, 1, Integer.MAX_VALUE, name);
            default -> {
                if (!value.matches("[48]")) {
                    throw line.error("num_neighbors must be 4 or 8, not " + RulePosition.quoted(value));
                }
                neighbours = Integer.parseInt(value);
            }
        }
    }

    private void node(Line line) {
        if (states == 0 || neighbours == 0 || nodeCount == 0) {
            throw line.error("a tree starts with num_states, num_neighbors and num_nodes");
        }
        String[] words = line.text().split("\\s+");
        if (words.length != states + 1) {
            throw line.error(
                    "a node has its depth and " + states + " children, but this line has " + words.length + " numbers");
        }
        int depth = line.number(words[0], 1, neighbours + 1, "a node's depth");
        int[] children = new int[states];
        for (int i = 0; i < states; i++) {
            children[i] = depth == 1
                    ? line.number(words[i + 1], 0, states - 1, "a state")
                    : line.number(words[i + 1], 0, Integer.MAX_VALUE, "a node's number");
            if (depth > 1 && (children[i] >= nodes.size() || depths.get(children[i]) != depth - 1)) {
                throw line.error("node " + children[i] + " is not an earlier node of depth " + (depth - 1));
            }
        }
        nodes.add(children);
        depths.add(depth);
    }

    private RuleTree tree(Line heading) {
        if (nodes.isEmpty() || nodes.size() != nodeCount) {
            throw heading.error("the tree has " + nodes.size() + " nodes"
                    + (nodeCount > 0 ? ", but num_nodes is " + nodeCount : ""));
        }
        if (depths.get(nodeCount - 1) != neighbours + 1) {
            throw heading.error("the tree's last node is its root, and must have depth " + (neighbours + 1));
        }
        List<Compass> order = new ArrayList<>(neighbours == 8 ? CORNERS : List.of());
        order.addAll(EDGES);
        return RuleTree.of(order, nodes, nodeCount - 1, heading);
    }
}

package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Finds the costly reals that a flow computes in the same way at several offsets, such as a flux, which the cells on both
 * sides of an edge need. A sweep can compute each of them once.
 */
public final class Repeats {
    /** The instructions from which passing a value on is cheaper than computing it again. */
    private static final double COSTLY = 5;

    /** A node in one of the rows that are updated together, and the offset of its first load. */
    public record Use(int row, Node node, List<Integer> anchor) {
        public int column() {
            return anchor.get(0);
        }
    }

    /** Uses of one computation along one row of the grid, by ascending column. */
    public record Series(List<Use> uses) {
        public Use first() {
            return uses.get(0);
        }

        public Use last() {
            return uses.get(uses.size() - 1);
        }

        public int span() {
            return last().column() - first().column();
        }
    }

    /**
     * A computation, whatever its offset. An operand is a node that is the same for all cells, or else the number of its
     * pattern with its anchor relative to this one's.
     */
    private record Pattern(Op op, Type.Basic type, List<Object> operands) {}

    private record Placed(int pattern, List<Integer> anchor) {}

    private final Flow flow;
    private final Map<Pattern, Integer> numbers = new HashMap<>();
    private final List<Double> costs = new ArrayList<>();
    private final Map<Node, Placed> placed = new LinkedHashMap<>();

    public Repeats(Flow flow) {
        this.flow = flow;
        flow.nodes().forEach(this::place);
    }

    /** Whether any lie at different positions along an axis. */
    public boolean liesAlong(int axis) {
        Map<Integer, Integer> positions = new HashMap<>();
        return placed.entrySet().stream()
                .filter(entry -> isCostly(entry.getKey()))
                .map(Map.Entry::getValue)
                .anyMatch(own -> !positions
                        .computeIfAbsent(own.pattern, any -> own.anchor.get(axis))
                        .equals(own.anchor.get(axis)));
    }

    /**
     * The series of which only the last column need be computed, each after those that it depends on.
     *
     * @param longest the most columns between a series' first and last
     */
    public List<Series> series(Tiling tiling, int longest) {
        List<Map<List<Integer>, List<Use>>> lines = new ArrayList<>();
        costs.forEach(any -> lines.add(new LinkedHashMap<>()));
        Set<Use> needed = new HashSet<>();
        BiFunction<Integer, Node, Use> use =
                (row, node) -> new Use(row, node, tiling.fromRow(placed.get(node).anchor, row));
        List<Node> outermost = Node.cone(flow.roots(), placed::containsKey).stream()
                .filter(placed::containsKey)
                .toList();
        for (int row = 0; row < tiling.rows(); row++) {
            for (Map.Entry<Node, Placed> entry : placed.entrySet()) {
                Use own = use.apply(row, entry.getKey());
                lines.get(entry.getValue().pattern)
                        .computeIfAbsent(own.anchor.subList(1, own.anchor.size()), any -> new ArrayList<>())
                        .add(own);
            }
            for (Node node : outermost) {
                needed.add(use.apply(row, node));
            }
        }
        List<Series> chosen = new ArrayList<>();
        // A pattern's number is above its operands', so all that needs it has been decided.
        for (int pattern = lines.size() - 1; pattern >= 0; pattern--) {
            for (List<Use> line : lines.get(pattern).values()) {
                List<Use> computed = line.stream()
                        .filter(needed::contains)
                        .sorted(Comparator.comparingInt(Use::column))
                        .toList();
                Series series = new Series(computed);
                if (computed.size() > 1
                        && isCostly(series.last().node)
                        && series.span() > 0
                        && series.span() <= longest) {
                    chosen.add(series);
                    computed = List.of(series.last());
                }
                computed.forEach(own -> own.node.operands().stream()
                        .filter(placed::containsKey)
                        .forEach(operand -> needed.add(use.apply(own.row, operand))));
            }
        }
        Collections.reverse(chosen);
        return chosen;
    }

    private boolean isCostly(Node node) {
        return node.isReal() && costs.get(placed.get(node).pattern) >= COSTLY;
    }

    /** Only what follows from loads, and from values that are the same for all cells, has a pattern. */
    private void place(Node node) {
        if (node.op() instanceof Op.Load load) {
            place(node, new Pattern(new Op.Load(load.field(), List.of()), node.type(), List.of()), load.offset(), 0);
            return;
        }
        List<Node> varying = node.operands().stream()
                .filter(operand -> operand.variation() != Node.Variation.STEP)
                .toList();
        if (!node.isPure() || varying.isEmpty() || !placed.keySet().containsAll(varying)) {
            return;
        }
        List<Integer> anchor = placed.get(varying.get(0)).anchor;
        List<Object> operands = node.operands().stream()
                .map(operand -> placed.containsKey(operand) ? relative(placed.get(operand), anchor) : (Object) operand)
                .toList();
        double below = varying.stream()
                .distinct()
                .mapToDouble(operand -> costs.get(placed.get(operand).pattern))
                .sum();
        place(node, new Pattern(node.op(), node.type(), operands), anchor, below + CellCost.instructions(node));
    }

    private void place(Node node, Pattern pattern, List<Integer> anchor, double cost) {
        if (numbers.putIfAbsent(pattern, costs.size()) == null) {
            costs.add(cost);
        }
        placed.put(node, new Placed(numbers.get(pattern), anchor));
    }

    private static Placed relative(Placed operand, List<Integer> anchor) {
        return new Placed(
                operand.pattern,
                IntStream.range(0, anchor.size())
                        .mapToObj(axis -> operand.anchor.get(axis) - anchor.get(axis))
                        .toList());
    }
}

package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Regroups integer sums by the row that each term reads. A kernel that updates several rows together then computes
 * each row's sum once for all of them, which brings a box of radius r down to O(r) additions a cell. A flow with a
 * rolled loop stays as it is.
 */
final class RowSums {
    private static final int NO_ROW = Integer.MAX_VALUE;
    private static final int SEVERAL_ROWS = Integer.MIN_VALUE;
    private static final int WORTH_SHARING = 3;

    private final Graph graph;
    private final int rowAxis;
    private final Map<Node, Integer> uses;
    private final Map<Node, Integer> rows = new HashMap<>();
    private final Map<Node, Node> rewritten = new HashMap<>();
    /** Additions whose only use is as a term of another. */
    private final Set<Node> absorbed = new HashSet<>();

    private RowSums(Graph graph, Flow flow, int rowAxis) {
        this.graph = graph;
        this.rowAxis = rowAxis;
        uses = Node.uses(flow.roots(), node -> false);
    }

    static Flow regroup(Graph graph, Flow flow, int rowAxis) {
        if (!flow.actions().isEmpty()) {
            return flow;
        }
        RowSums sums = new RowSums(graph, flow, rowAxis);
        List<Node> nodes = flow.nodes();
        for (Node node : nodes) {
            sums.survey(node);
        }
        for (Node node : nodes) {
            if (!sums.absorbed.contains(node)) {
                sums.rewrite(node);
            }
        }
        List<Check> checks = new ArrayList<>();
        for (Check check : flow.checks()) {
            checks.add(new Check(sums.rewritten.get(check.failed()), check.fault()));
        }
        return new Flow(sums.rewritten(flow.results()), checks, List.of());
    }

    private static boolean isAddition(Node node) {
        return node.is(BinaryOp.ADD) && node.hasRange();
    }

    private void survey(Node node) {
        int row = node.op() instanceof Op.Load load ? load.offset().get(rowAxis) : NO_ROW;
        for (Node operand : node.operands()) {
            int other = rows.get(operand);
            row = other == NO_ROW || other == row ? row : row == NO_ROW ? other : SEVERAL_ROWS;
            if (isAddition(node) && isAddition(operand) && uses.get(operand) == 1) {
                absorbed.add(operand);
            }
        }
        rows.put(node, row);
    }

    private void rewrite(Node node) {
        Node result = isAddition(node)
                ? sum(node)
                : graph.opaque(node.op(), node.type(), rewritten(node.operands()), node.range());
        result.nameIfUnnamed(node.name());
        rewritten.put(node, result);
    }

    private Node sum(Node root) {
        SortedMap<Integer, List<Node>> byRow = new TreeMap<>();
        Deque<Node> pending = new ArrayDeque<>(root.operands());
        while (!pending.isEmpty()) {
            Node term = pending.pop();
            if (absorbed.contains(term)) {
                pending.push(term.operand(1));
                pending.push(term.operand(0));
            } else {
                byRow.computeIfAbsent(rows.get(term), row -> new ArrayList<>()).add(rewritten.get(term));
            }
        }
        List<Node> terms = new ArrayList<>();
        boolean anyShared = byRow.values().stream().anyMatch(own -> own.size() >= WORTH_SHARING);
        byRow.forEach((row, own) -> {
            // One order for every row, however the program lists the neighbours.
            own.sort(Comparator.comparingInt(RowSums::column));
            boolean shared = row != NO_ROW && row != SEVERAL_ROWS && own.size() >= WORTH_SHARING - (anyShared ? 1 : 0);
            terms.addAll(shared ? List.of(graph.sum(own)) : own);
        });
        return graph.sum(terms);
    }

    /** Puts the cell's own column last, so that a row without it is a prefix of the rows with it. */
    private static int column(Node term) {
        Node node = term;
        while (!node.operands().isEmpty()) {
            node = node.operand(0);
        }
        return node.op() instanceof Op.Load load && load.offset().get(0) != 0
                ? load.offset().get(0)
                : Integer.MAX_VALUE;
    }

    private List<Node> rewritten(List<Node> nodes) {
        List<Node> result = new ArrayList<>();
        for (Node node : nodes) {
            result.add(rewritten.get(node));
        }
        return result;
    }
}

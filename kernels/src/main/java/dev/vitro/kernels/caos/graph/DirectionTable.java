package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A direction as a position in a list. Scalar code can then look up what depends on it, where vector code must
 * compute every case and select.
 */
record DirectionTable(Node index, List<Value.Direction> options) {
    /** Up to this many cases are cheaper to select among. */
    private static final int FEW = 4;

    private static final int LONGEST = 1 << 16;

    /** This one where the condition holds, and the other elsewhere. */
    Optional<DirectionTable> or(Graph graph, Node condition, DirectionTable other) {
        return options.size() + other.options.size() > LONGEST
                ? Optional.empty()
                : Optional.of(new DirectionTable(
                        graph.select(condition, index, graph.add(other.index, options.size())),
                        Stream.concat(options.stream(), other.options.stream()).toList()));
    }

    /** The value for the direction at the index, if the values are many and differ only in constants and in offsets. */
    Optional<Node> lookUp(Graph graph, Map<Value.Direction, Node> values) {
        if (values.size() <= FEW) {
            return Optional.empty();
        }
        // An option without a value is never taken.
        Node any = values.values().iterator().next();
        return unified(
                graph,
                options.stream().map(option -> values.getOrDefault(option, any)).toList(),
                new HashMap<>());
    }

    private Optional<Node> unified(Graph graph, List<Node> nodes, Map<List<Node>, Optional<Node>> known) {
        if (!known.containsKey(nodes)) {
            known.put(nodes, unify(graph, nodes, known));
        }
        return known.get(nodes);
    }

    private Optional<Node> unify(Graph graph, List<Node> nodes, Map<List<Node>, Optional<Node>> known) {
        Node first = nodes.get(0);
        if (nodes.stream().allMatch(node -> node == first)) {
            return Optional.of(first);
        }
        if (nodes.stream().anyMatch(node -> node.type() != first.type())) {
            return Optional.empty();
        }
        if (nodes.stream().allMatch(Node::isConstant)) {
            return Optional.of(graph.lookup(
                    first.type(),
                    Range.between(0, nodes.size() - 1),
                    nodes.stream().map(Node::value).toList(),
                    index));
        }
        if (first.op() instanceof Op.Load load
                && nodes.stream()
                        .allMatch(node -> node.op() instanceof Op.Load other && other.field() == load.field())) {
            List<Op.Load> loads =
                    nodes.stream().map(node -> (Op.Load) node.op()).toList();
            return Optional.of(graph.opaque(new AgentOp.Gather(loads), first.type(), List.of(index), first.range()));
        }
        if (!first.isPure() || nodes.stream().anyMatch(node -> !node.op().equals(first.op()))) {
            return Optional.empty();
        }
        List<Node> operands = new ArrayList<>();
        for (int i = 0; i < first.operands().size(); i++) {
            int position = i;
            Optional<Node> operand = unified(
                    graph, nodes.stream().map(node -> node.operand(position)).toList(), known);
            if (operand.isEmpty()) {
                return operand;
            }
            operands.add(operand.get());
        }
        Range range = nodes.stream().map(Node::range).reduce(Range::join).orElseThrow();
        return Optional.of(graph.opaque(first.op(), first.type(), List.copyOf(operands), range));
    }
}

package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the cells at which behaviours that draw or read the time may do anything. Each node is paired with the truth
 * that chance or time decides it at a cell; where that is false, any draw gives the node's value.
 */
public final class Unrest {
    /** A node's value for one arbitrary outcome, and whether another outcome could give another. */
    private record Outcome(Node value, Node varies) {}

    private final Graph graph = new Graph();
    private final Map<Node, Outcome> outcomes = new HashMap<>();

    private Unrest() {}

    /** Whether the cells alone decide what the behaviours do, so that a state which comes again has the same future. */
    public static boolean areRepeatable(List<Section> behaviours) {
        return behaviours.stream()
                .flatMap(section -> section.flow().nodes().stream())
                .allMatch(Unrest::isRepeatable);
    }

    /**
     * Its one result is 0 only at a cell that no behaviour would change or fault at, whatever the draws and the time.
     * Absent if that cannot be told, or holds nowhere.
     */
    public static Optional<Flow> of(Dataflow dataflow) {
        Unrest unrest = new Unrest();
        Node restless = unrest.graph.truth(false);
        for (Section section : dataflow.behaviours()) {
            if (!section.flow().actions().isEmpty()) {
                return Optional.empty();
            }
            restless = unrest.graph.or(restless, unrest.acts(section, dataflow));
        }
        return restless.isConstant() ? Optional.empty() : Optional.of(new Flow(List.of(unrest.graph.stored(restless))));
    }

    private static boolean isRepeatable(Node node) {
        Op op = node.op();
        return node.isPure()
                || node.isConstant()
                || !node.loads().isEmpty()
                || op == Op.Given.OWNED
                || op instanceof Op.Position
                || op instanceof Op.Variable
                || op instanceof Op.Array
                || op instanceof Op.Element;
    }

    private Node acts(Section section, Dataflow dataflow) {
        Flow flow = section.flow();
        for (Node node : flow.nodes()) {
            outcomes.put(node, outcome(node));
        }
        Node acts = graph.truth(false);
        for (Check check : flow.checks()) {
            acts = graph.or(acts, mayBe(outcomes.get(check.failed()), true));
        }
        List<Integer> here = Collections.nCopies(dataflow.shape().rank(), 0);
        for (int i = 0; i < section.fields().size(); i++) {
            int field = section.fields().get(i);
            Outcome result = outcomes.get(flow.results().get(i));
            Node old = graph.opaque(
                    new Op.Load(field, here),
                    Graph.stored(dataflow.fields().get(field).type()),
                    List.of(),
                    dataflow.ranges().get(field));
            acts = graph.or(acts, graph.or(result.varies, differ(graph.stored(result.value), old)));
        }
        return acts;
    }

    private Outcome outcome(Node node) {
        List<Outcome> operands = node.operands().stream().map(outcomes::get).toList();
        if (node.op() instanceof Op.Chance) {
            Outcome threshold = operands.get(0);
            return new Outcome(
                    graph.truth(false), graph.or(threshold.varies, graph.not(graph.equal(threshold.value, 0))));
        }
        if (!isRepeatable(node)) {
            Value any = node.isReal()
                    ? new Value.Real(0)
                    : new Value.Int((int) node.range().lo());
            return new Outcome(graph.constant(node.type(), any), graph.truth(true));
        }
        return new Outcome(copy(node, operands.stream().map(Outcome::value).toList()), varies(node, operands));
    }

    private Node copy(Node node, List<Node> operands) {
        if (node.isConstant()) {
            return graph.constant(node.type(), node.value());
        } else if (node.op() instanceof Op.Pure pure && operands.stream().allMatch(Node::isConstant)) {
            List<Value> values = operands.stream().map(Node::value).toList();
            return graph.constant(
                    node.type(), pure.apply(node.type(), operands.get(0).type(), values));
        } else if (node.op() == Op.Basic.SELECT) {
            return graph.select(operands.get(0), operands.get(1), operands.get(2));
        } else if (node.op() instanceof Op.Binary binary && node.type() == Type.Basic.BOOL) {
            return graph.binary(binary.operator(), operands.get(0), operands.get(1));
        } else if (node.op() instanceof Op.Array) {
            return graph.array(operands, false);
        }
        return graph.opaque(node.op(), node.type(), operands, node.range());
    }

    private Node varies(Node node, List<Outcome> operands) {
        Node any = operands.stream().map(Outcome::varies).reduce(graph.truth(false), graph::or);
        if (any.is(0)) {
            return any;
        } else if (node.op() == Op.Basic.SELECT) {
            Outcome condition = operands.get(0);
            Outcome then = operands.get(1);
            Outcome otherwise = operands.get(2);
            return graph.select(
                    condition.varies,
                    graph.or(graph.or(then.varies, otherwise.varies), differ(then.value, otherwise.value)),
                    graph.select(condition.value, then.varies, otherwise.varies));
        } else if (node.type() == Type.Basic.BOOL && (node.is(BinaryOp.AND) || node.is(BinaryOp.OR))) {
            // One operand that is certain to be false decides a conjunction, and one that is true a disjunction.
            boolean neutral = node.is(BinaryOp.AND);
            return graph.and(any, graph.and(mayBe(operands.get(0), neutral), mayBe(operands.get(1), neutral)));
        }
        return any;
    }

    private Node mayBe(Outcome truth, boolean wanted) {
        return graph.or(truth.varies, wanted ? truth.value : graph.not(truth.value));
    }

    /** In any bit: the two zeros are equal numbers, but their reciprocals are not. */
    private Node differ(Node a, Node b) {
        if (a == b) {
            return graph.truth(false);
        }
        Node unequal = graph.binary(BinaryOp.NOT_EQUAL, a, b);
        return a.isReal() ? graph.or(unequal, graph.binary(BinaryOp.NOT_EQUAL, reciprocal(a), reciprocal(b))) : unequal;
    }

    private Node reciprocal(Node real) {
        return graph.binary(BinaryOp.DIVIDE, graph.constant(real.type(), new Value.Real(1)), real);
    }
}

package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Says of each node of some flows, in a graph of its own, at which cells chance or time may decide it. */
final class Outcomes {
    /** A node's value for one arbitrary outcome, and whether another outcome could give another. */
    record Outcome(Node value, Node varies) {}

    private final Graph graph;
    private final Map<Node, Outcome> outcomes = new HashMap<>();

    /** The flows must have no actions. */
    Outcomes(Graph graph, List<Section> sections) {
        this.graph = graph;
        sections.forEach(section -> section.flow().nodes().forEach(node -> outcomes.put(node, outcome(node))));
    }

    Outcome of(Node node) {
        return outcomes.get(node);
    }

    /** Whether its operands and the cells decide it, while no global changes. An operation that is not listed here is taken to vary. */
    static boolean isRepeatable(Node node) {
        Op op = node.op();
        return node.isPure()
                || node.isConstant()
                || op instanceof Op.Argument
                || op instanceof Op.Uniform
                || !node.loads().isEmpty()
                || op == Op.Given.OWNED
                || op instanceof Op.Position
                || op instanceof Op.Variable
                || op instanceof Op.Array
                || op instanceof Op.Element;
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

    /** The same operation on other operands, which are of this graph. */
    Node copy(Node node, List<Node> operands) {
        if (node.isConstant()) {
            return graph.opaque(node.op(), node.type(), List.of(), node.range());
        } else if (node.op() instanceof Op.Pure pure
                && operands.stream().allMatch(operand -> operand.op() instanceof Op.Constant)) {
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

    Node mayBe(Outcome truth, boolean wanted) {
        return graph.or(truth.varies, wanted ? truth.value : graph.not(truth.value));
    }

    /** In any bit: the two zeros are equal numbers, but their reciprocals are not. */
    Node differ(Node a, Node b) {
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

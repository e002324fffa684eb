package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A flow of cells as it is away from the grid's edges, where no read meets a mirror and a test such as {@code X == 0}
 * has a known result.
 *
 * @param positions at which it holds, for each axis that matters
 */
public record Interior(Flow flow, Map<Integer, Range> positions) {
    /** The share of a flow's nodes that must go for a second copy of its code to pay. It is low, as masks are dear. */
    private static final double SAVING = 0.08;

    /** Absent if it is hardly simpler than the whole flow. */
    public static Optional<Interior> of(Flow whole, Shape shape) {
        Map<Integer, Range> positions = new TreeMap<>();
        List<Node> nodes = whole.nodes();
        for (Node node : nodes) {
            if (node.op() instanceof Op.Position position) {
                int axis = position.axis();
                int margin = Math.max(1, whole.reach(axis));
                if (shape.extent(axis) > 2 * margin + 1) {
                    positions.put(axis, Range.between(margin, shape.extent(axis) - 1 - margin));
                }
            }
        }
        if (positions.isEmpty()) {
            return Optional.empty();
        }
        Rewriter rewriter = new Rewriter(positions);
        Flow flow = rewriter.rewrite(whole);
        return Optional.of(new Interior(flow, positions))
                .filter(any -> rewriter.isComplete && flow.nodes().size() <= (1 - SAVING) * nodes.size());
    }

    /** Makes the flow again in a graph of its own, in which the narrower ranges of positions fold what they decide. */
    private static final class Rewriter {
        private final Map<Integer, Range> positions;
        private final Graph graph = new Graph();
        private final Map<Node, Node> made = new HashMap<>();
        private boolean isComplete = true;

        Rewriter(Map<Integer, Range> positions) {
            this.positions = positions;
        }

        Flow rewrite(Flow flow) {
            List<Node> results = flow.results().stream().map(this::of).toList();
            List<Check> checks = flow.checks().stream()
                    .map(check -> new Check(of(check.failed()), check.fault()))
                    .filter(check -> !check.failed().is(0))
                    .toList();
            List<Action> actions = new ArrayList<>();
            for (Action action : flow.actions()) {
                if (action instanceof Action.Evaluate evaluate) {
                    actions.add(new Action.Evaluate(of(evaluate.node())));
                } else if (action instanceof Action.Store store) {
                    actions.add(new Action.Store(of(store.array()), of(store.index()), of(store.value())));
                } else if (action instanceof Action.Loop loop && loop.cursor().isEmpty()) {
                    actions.add(rewrite(loop));
                } else {
                    isComplete = false;
                }
            }
            return new Flow(results, checks, actions);
        }

        private Action rewrite(Action.Loop loop) {
            return new Action.Loop(
                    of(loop.start()),
                    loop.cursor(),
                    of(loop.turn()),
                    loop.carried().stream()
                            .map(carried -> new Action.Carried(of(carried.variable()), of(carried.initial())))
                            .toList(),
                    rewrite(loop.body()),
                    loop.exit().map(exit -> new Action.Exit(of(exit.going()), exit.fault(), exit.yields())));
        }

        private Node of(Node root) {
            for (Node node : Node.cone(List.of(root), made::containsKey)) {
                if (!made.containsKey(node)) {
                    Node fresh =
                            remade(node, node.operands().stream().map(made::get).toList());
                    fresh.nameIfUnnamed(node.name());
                    made.put(node, fresh);
                }
            }
            return made.get(root);
        }

        private Node remade(Node node, List<Node> operands) {
            Op op = node.op();
            if (op instanceof Op.Position position) {
                return graph.opaque(op, node.type(), operands, positions.getOrDefault(position.axis(), node.range()));
            } else if (op == Op.Basic.SELECT) {
                return graph.select(operands.get(0), operands.get(1), operands.get(2));
            } else if (node.hasRange() && operands.stream().allMatch(Node::hasRange)) {
                if (op instanceof Op.Binary binary) {
                    return graph.binary(binary.operator(), operands.get(0), operands.get(1));
                } else if (op == Op.Basic.CONVERT) {
                    return graph.convert(node.type(), operands.get(0));
                } else if (op == Op.Basic.NEGATE && node.type() == Type.Basic.BOOL) {
                    return graph.not(operands.get(0));
                }
            }
            return graph.opaque(op, node.type(), operands, node.range());
        }
    }
}

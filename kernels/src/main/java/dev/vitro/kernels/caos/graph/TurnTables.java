package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Computes on the host, for every turn of a rolled loop, a floating-point value that the turn alone decides, such as a
 * neighbour's weight. The kernel looks it up, and so gets the value that an unrolled loop would have folded.
 */
final class TurnTables {
    private static final int MOST_TURNS = 1 << 16;

    private final Map<Node, List<Value>> values = new HashMap<>();

    /** The turn, if the nodes depend on one and on nothing else. */
    Optional<Node> deciding(List<Node> nodes) {
        if (nodes.stream().anyMatch(node -> node.variation() != Node.Variation.TURN && !node.isConstant())) {
            return Optional.empty();
        }
        List<Node> leaves = Node.cone(nodes).stream()
                .filter(node -> !node.folds() && !node.isConstant())
                .toList();
        return leaves.size() == 1 && leaves.get(0).range().count() <= MOST_TURNS
                ? Optional.of(leaves.get(0))
                : Optional.empty();
    }

    /** The operation's result in each turn. */
    List<Value> values(Op.Pure op, Type.Basic type, List<Node> operands, Node turn) {
        List<List<Value>> columns =
                operands.stream().map(operand -> values(operand, turn)).toList();
        List<Value> results = new ArrayList<>();
        for (int i = 0; i < turn.range().count(); i++) {
            List<Value> row = new ArrayList<>();
            for (List<Value> column : columns) {
                row.add(column.get(i));
            }
            results.add(op.apply(type, operands.get(0).type(), row));
        }
        return results;
    }

    private List<Value> values(Node node, Node turn) {
        int count = (int) turn.range().count();
        if (node.isConstant()) {
            return Collections.nCopies(count, node.value());
        }
        if (!values.containsKey(node)) {
            values.put(
                    node,
                    node.op() instanceof Op.Pure op
                            ? values(op, node.type(), node.operands(), turn)
                            : IntStream.range(0, count)
                                    .<Value>mapToObj(Value.Int::new)
                                    .toList());
        }
        return values.get(node);
    }
}

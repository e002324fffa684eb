package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Rewrites a section so that each chance is 0 at the cells where no result depends on it. The results are the same, and
 * a kernel need not make a draw whose chance is 0 in all its lanes.
 */
public final class GuardedDraws {
    private final Graph graph = new Graph();
    private final Outcomes outcomes;
    /** For each node, where a result or a check may depend on it. */
    private final Map<Node, Node> needs = new HashMap<>();

    private GuardedDraws(Section section) {
        outcomes = new Outcomes(graph, List.of(section));
    }

    /** The section must have no actions. */
    public static Section of(Section section) {
        return section.withFlow(new GuardedDraws(section).rewrite(section.flow()));
    }

    private Flow rewrite(Flow flow) {
        flow.roots().forEach(root -> needs.put(root, graph.truth(true)));
        List<Node> usersFirst = new ArrayList<>(flow.nodes());
        Collections.reverse(usersFirst);
        for (Node node : usersFirst) {
            for (int i = 0; i < node.operands().size(); i++) {
                needs.merge(node.operand(i), graph.and(needs.get(node), passes(node, i)), graph::or);
            }
        }
        Map<Node, Node> copies = new HashMap<>();
        for (Node node : flow.nodes()) {
            List<Node> operands =
                    new ArrayList<>(node.operands().stream().map(copies::get).toList());
            if (node.op() instanceof Op.Chance) {
                operands.set(0, graph.select(needs.get(node), operands.get(0), graph.integer(0)));
            }
            copies.put(node, outcomes.copy(node, operands));
        }
        return new Flow(
                flow.results().stream().map(copies::get).toList(),
                flow.checks().stream()
                        .map(check -> new Check(copies.get(check.failed()), check.fault()))
                        .toList(),
                List.of());
    }

    /** Where a node may depend on one of its operands, whatever is drawn. */
    private Node passes(Node node, int operand) {
        if (node.op() == Op.Basic.SELECT && operand > 0) {
            return outcomes.mayBe(outcomes.of(node.operand(0)), operand == 1);
        } else if (node.type() == Type.Basic.BOOL && (node.is(BinaryOp.AND) || node.is(BinaryOp.OR))) {
            return outcomes.mayBe(outcomes.of(node.operand(1 - operand)), node.is(BinaryOp.AND));
        }
        return graph.truth(true);
    }
}

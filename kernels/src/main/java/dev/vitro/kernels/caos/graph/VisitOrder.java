package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Symbol;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Finds out whether a program can tell in which order it visits the agents on a cell. If not, nothing sorts them. */
public final class VisitOrder {
    /** Those that commute and associate on integers and truths. */
    private static final List<BinaryOp> GATHERING =
            List.of(BinaryOp.ADD, BinaryOp.MULTIPLY, BinaryOp.AND, BinaryOp.OR, BinaryOp.XOR);

    private VisitOrder() {}

    public static boolean matters(Dataflow dataflow, Symbol.Kind kind) {
        return dataflow.readers().stream()
                .anyMatch(flow -> flow.nodes().stream()
                                .anyMatch(node -> node.op().equals(new AgentOp.Length(kind))
                                        || node.op().equals(new AgentOp.Nth(kind)))
                        || mattersToLoops(flow, kind));
    }

    private static boolean mattersToLoops(Flow flow, Symbol.Kind kind) {
        for (Action action : flow.actions()) {
            if (action instanceof Action.Loop loop) {
                boolean visits =
                        loop.cursor().filter(cursor -> cursor.kind() == kind).isPresent();
                if (visits ? !onlyGathers(loop) : mattersToLoops(loop.body(), kind)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean onlyGathers(Action.Loop loop) {
        Flow body = loop.body();
        Set<Node> history = new HashSet<>(List.of(loop.turn()));
        loop.carried().forEach(carried -> history.add(carried.variable()));
        body.nodes().stream()
                .filter(node -> node.operands().stream().anyMatch(history::contains))
                .forEachOrdered(history::add);
        return body.actions().isEmpty()
                && IntStream.range(0, body.results().size())
                        .allMatch(i -> GATHERING.stream()
                                .anyMatch(operator -> gathers(
                                        body.results().get(i),
                                        loop.carried().get(i).variable(),
                                        operator,
                                        history)));
    }

    /** Whether the result joins the variable, by one operator, to terms that owe nothing to earlier turns. */
    private static boolean gathers(Node result, Node variable, BinaryOp operator, Set<Node> history) {
        Set<Node> gathered = new HashSet<>(List.of(variable));
        for (Node node : Node.cone(List.of(result))) {
            IntPredicate goesOn = operand -> gathered.contains(node.operand(operand));
            IntPredicate isTerm = operand -> !history.contains(node.operand(operand));
            boolean subtracts = operator == BinaryOp.ADD && node.is(BinaryOp.SUBTRACT);
            boolean joins = (node.is(operator) || subtracts) && goesOn.test(0) && isTerm.test(1)
                    || node.is(operator) && goesOn.test(1) && isTerm.test(0);
            boolean chooses = node.op() == Op.Basic.SELECT && isTerm.test(0) && goesOn.test(1) && goesOn.test(2);
            if (joins && !node.isReal() || chooses) {
                gathered.add(node);
            }
        }
        return gathered.contains(result);
    }
}

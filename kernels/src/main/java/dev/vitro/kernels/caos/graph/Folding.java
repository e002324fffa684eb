package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Computes on the host what operations give for known operands. */
final class Folding {
    private static final int MOST_ENTRIES = 1024;
    private static final int MOST_NODES = 100;

    private Folding() {}

    /** Every value of an operation; the first subject changes fastest. */
    record Table(List<Node> subjects, List<Value> values) {}

    /**
     * Tabulates an operation on floating-point operands that depend on a few small integers alone, as {@code exp(-e /
     * t)} does in a spin model. That saves the calls, and leaves a rule that bit planes can run.
     */
    static Optional<Table> tabulate(Op.Pure op, Type.Basic type, List<Node> operands) {
        List<Node> subjects = new ArrayList<>();
        Set<Node> seen = new HashSet<>();
        Deque<Node> pending = new ArrayDeque<>(operands);
        long entries = 1;
        while (!pending.isEmpty()) {
            Node node = pending.pop();
            if (node.isConstant() || !seen.add(node)) {
                continue;
            }
            if (node.isReal()) {
                pending.addAll(node.operands());
            } else {
                subjects.add(node);
                entries *= node.range().count();
            }
            if (node.isReal() && !node.folds() || entries > MOST_ENTRIES || seen.size() > MOST_NODES) {
                return Optional.empty();
            }
        }
        List<Value> values = new ArrayList<>();
        for (long entry = 0; entry < entries; entry++) {
            Map<Node, Value> known = new HashMap<>();
            long rest = entry;
            for (Node subject : subjects) {
                known.put(
                        subject,
                        new Value.Int(
                                subject.range().value(rest % subject.range().count())));
                rest /= subject.range().count();
            }
            values.add(evaluate(op, type, operands, known));
        }
        return Optional.of(new Table(subjects, values));
    }

    static Value evaluate(Op.Pure op, Type.Basic type, List<Node> operands, Map<Node, Value> known) {
        List<Value> values = new ArrayList<>();
        for (Node operand : operands) {
            values.add(operand.given(known));
        }
        return op.apply(type, operands.get(0).type(), values);
    }
}

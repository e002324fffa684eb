package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.UnaryOp;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.RandomStream;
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

    /** Whether the result depends on the operands alone. */
    static boolean isPure(Op op) {
        return op instanceof Op.Negate
                || op instanceof Op.Binary
                || op instanceof Op.Select
                || op instanceof Op.Convert
                || op instanceof Op.Call
                || op instanceof Op.Lookup
                || op instanceof Op.Threshold;
    }

    /** The result of a pure operation whose first operand has {@code operandType}. */
    static Value apply(Op op, Type.Basic type, Type.Basic operandType, List<Value> operands) {
        Value first = operands.get(0);
        if (op instanceof Op.Binary binary) {
            boolean byZero = binary.operator().divides()
                    && !type.isReal()
                    && operands.get(1).asLong() == 0;
            return byZero ? first : binary.operator().apply(operandType, first, operands.get(1));
        }
        if (op instanceof Op.Negate) {
            return (type.isReal() ? UnaryOp.NEGATE : UnaryOp.NOT).apply(type, first);
        }
        if (op instanceof Op.Select) {
            return operands.get(first.isTrue() ? 1 : 2);
        }
        if (op instanceof Op.Call call) {
            return call.function().apply(type, operands);
        }
        if (op instanceof Op.Lookup lookup) {
            long position =
                    first.asLong() - lookup.domain().lo() >> lookup.domain().shift();
            return lookup.table().get((int)
                    Math.max(0, Math.min(position, lookup.table().size() - 1)));
        }
        if (op instanceof Op.Threshold) {
            return new Value.Int((int) (Math.max(0, Math.min(first.asDouble(), 1)) * (1 << RandomStream.DIGITS)));
        }
        return first.convertedTo(type);
    }

    /** Every value of an operation; the first subject changes fastest. */
    record Table(List<Node> subjects, List<Value> values) {}

    /**
     * Tabulates an operation on floating-point operands that depend on a few small integers alone, as {@code exp(-e /
     * t)} does in a spin model. That saves the calls, and leaves a rule that bit planes can run.
     */
    static Optional<Table> tabulate(Op op, Type.Basic type, List<Node> operands) {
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
            if (node.isReal() && !isPure(node.op()) || entries > MOST_ENTRIES || seen.size() > MOST_NODES) {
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

    static Value evaluate(Op op, Type.Basic type, List<Node> operands, Map<Node, Value> known) {
        List<Value> values = new ArrayList<>();
        for (Node operand : operands) {
            values.add(operand.given(known));
        }
        return apply(op, type, operands.get(0).type(), values);
    }
}

package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import java.util.HashMap;
import java.util.Map;

/** The ranges that nodes have where a condition is known to hold, or known not to. */
final class Assumption {
    /** How far below a node a fact is still looked for; this keeps long unrolled chains linear. */
    private static final int DEPTH = 8;

    private final Map<Node, Range> facts = new HashMap<>();
    private final Map<Node, Range> derived = new HashMap<>();

    Assumption(Node condition, boolean holds) {
        assume(condition, holds, DEPTH);
    }

    Range rangeOf(Node node) {
        return rangeOf(node, DEPTH);
    }

    private void assume(Node condition, boolean holds, int depth) {
        facts.put(condition, Range.exactly(holds ? 1 : 0));
        if (depth == 0) {
            return;
        }
        if (condition.op() == Op.Basic.NEGATE) {
            assume(condition.operand(0), !holds, depth - 1);
        } else if (condition.is(holds ? BinaryOp.AND : BinaryOp.OR)) {
            assume(condition.operand(0), holds, depth - 1);
            assume(condition.operand(1), holds, depth - 1);
        } else if (condition.is(BinaryOp.LESS) && condition.operand(0).hasRange()) {
            order(condition.operand(holds ? 0 : 1), condition.operand(holds ? 1 : 0), holds ? 1 : 0);
        } else if (condition.is(BinaryOp.EQUAL) && condition.operand(0).hasRange()) {
            Node a = condition.operand(0);
            Node b = condition.operand(1);
            if (holds) {
                order(a, b, 0);
                order(b, a, 0);
            } else if (b.isConstant()) {
                Range range = known(a);
                long excluded = b.range().lo();
                facts.put(
                        a,
                        range.clamp(
                                range.lo() + (range.lo() == excluded ? 1 : 0),
                                range.hi() - (range.hi() == excluded ? 1 : 0)));
            }
        }
    }

    /** Notes that {@code low + gap <= high}. */
    private void order(Node low, Node high, int gap) {
        facts.put(low, known(low).clamp(Integer.MIN_VALUE, known(high).hi() - gap));
        facts.put(high, known(high).clamp(known(low).lo() + gap, Integer.MAX_VALUE));
    }

    private Range known(Node node) {
        return facts.getOrDefault(node, node.range());
    }

    private Range rangeOf(Node node, int depth) {
        if (depth == 0 || !node.hasRange()) {
            return known(node);
        }
        Range range = derived.get(node);
        if (range == null) {
            Range known = known(node);
            range = recomputed(node, depth - 1).clamp(known.lo(), known.hi());
            derived.put(node, range);
        }
        return range;
    }

    private Range recomputed(Node node, int depth) {
        if (node.op() == Op.Basic.SELECT) {
            Range condition = rangeOf(node.operand(0), depth);
            return condition.isExact()
                    ? rangeOf(node.operand(condition.lo() == 1 ? 1 : 2), depth)
                    : rangeOf(node.operand(1), depth).join(rangeOf(node.operand(2), depth));
        }
        if (node.operands().isEmpty() || !node.operand(0).hasRange()) {
            return node.range();
        }
        if (node.op() instanceof Op.Binary binary) {
            return Bounds.of(binary.operator(), rangeOf(node.operand(0), depth), rangeOf(node.operand(1), depth));
        }
        if (node.op() == Op.Basic.NEGATE) {
            return Bounds.of(BinaryOp.SUBTRACT, Range.exactly(1), rangeOf(node.operand(0), depth));
        }
        return node.op() == Op.Basic.CONVERT ? rangeOf(node.operand(0), depth) : node.range();
    }
}

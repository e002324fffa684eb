package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * How a turn of a loop changes an integer that it carries. The next value is some base, which is the old value or one
 * that replaces it, plus an increment. In {@code n = c ? 0 : n + e}, 0 is a base and {@code e} is the increment.
 */
final class Growth {
    private final Node variable;
    private final Map<Node, Optional<Range>> increments = new HashMap<>();
    private final Optional<Range> increment;
    private Range bases;
    private boolean isReplaced;

    Growth(Node variable, Range initial, Node next) {
        this.variable = variable;
        bases = initial;
        increment = increment(next);
        if (increment.isEmpty()) {
            replaceBy(next);
        }
    }

    /** What every turn adds, if that is all that they do. */
    OptionalInt stride() {
        return !isReplaced && increment.orElseThrow().isExact()
                ? OptionalInt.of((int) increment.get().lo())
                : OptionalInt.empty();
    }

    /** All that it can hold within so many turns. */
    Range rangeWithin(long turns) {
        Range each = increment.orElse(Range.exactly(0));
        return Bounds.of(
                BinaryOp.ADD, bases, Range.between(Math.min(0, each.lo()) * turns, Math.max(0, each.hi()) * turns));
    }

    /** Empty unless the variable is one of the node's bases. */
    private Optional<Range> increment(Node node) {
        if (!increments.containsKey(node)) {
            increments.put(node, node == variable ? Optional.of(Range.exactly(0)) : ofOperation(node));
        }
        return increments.get(node);
    }

    private Optional<Range> ofOperation(Node node) {
        if (node.op() == Op.Basic.SELECT) {
            Optional<Range> then = increment(node.operand(1));
            Optional<Range> otherwise = increment(node.operand(2));
            if (then.isPresent() != otherwise.isPresent()) {
                replaceBy(node.operand(then.isPresent() ? 2 : 1));
                return Optional.of(then.or(() -> otherwise).get().join(Range.exactly(0)));
            }
            return then.map(range -> range.join(otherwise.get()));
        }
        for (int side = 0; side < (node.is(BinaryOp.ADD) ? 2 : node.is(BinaryOp.SUBTRACT) ? 1 : 0); side++) {
            Optional<Range> sofar = increment(node.operand(side));
            if (sofar.isPresent()) {
                return Optional.of(Bounds.of(
                        ((Op.Binary) node.op()).operator(),
                        sofar.get(),
                        node.operand(1 - side).range()));
            }
        }
        return Optional.empty();
    }

    private void replaceBy(Node value) {
        isReplaced = true;
        bases = bases.join(value.range());
    }
}

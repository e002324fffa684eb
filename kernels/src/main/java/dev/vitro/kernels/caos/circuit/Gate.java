package dev.vitro.kernels.caos.circuit;

import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import java.util.List;
import java.util.OptionalInt;

/**
 * A part of a {@link Circuit}, which computes one bit for each of many cells. Its inputs are signals: twice a gate's
 * number, plus one for its complement.
 */
public sealed interface Gate {
    default List<Integer> inputs() {
        return List.of();
    }

    record False() implements Gate {}

    /** A bit of the position, among its {@code values} possible ones, of a field's old value. */
    record Stored(Op.Load load, int bit, long values) implements Gate {}

    /** A bit of how far a node that is the same all along a row lies above its least value. */
    record Uniform(Node node, int bit) implements Gate {
        @Override
        public String toString() {
            return "Uniform[" + node.name().orElse("") + ", bit=" + bit + "]";
        }
    }

    /** A bit of the cell's position along the first axis. */
    record Column(int bit) implements Gate {}

    /** A binary digit of a sliced draw; digit 0 is the most significant. */
    record Digit(long place, int digit) implements Gate {}

    record Owned() implements Gate {}

    record And(int a, int b) implements Gate {
        @Override
        public List<Integer> inputs() {
            return List.of(a, b);
        }
    }

    record Xor(int a, int b) implements Gate {
        @Override
        public List<Integer> inputs() {
            return List.of(a, b);
        }
    }

    /**
     * Settles a draw whose leading digits equal its threshold's, which is rare enough to be worth a branch. The inputs
     * are the cells where that is so, then the threshold's other digits; the output is where the draw is below it.
     */
    record Tie(long place, List<Integer> inputs) implements Gate {
        public static final int LEADING_DIGITS = 12;

        /** The other digits, from the highest bit on, if they are the same at all the tied cells. */
        public OptionalInt sharedThreshold() {
            int threshold = 0;
            for (int i = 1; i < inputs.size(); i++) {
                int digit = inputs.get(i);
                if (digit == inputs.get(0) || digit == Wiring.TRUE) {
                    threshold |= 1 << Integer.SIZE - i;
                } else if (digit != Wiring.FALSE) {
                    return OptionalInt.empty();
                }
            }
            return OptionalInt.of(threshold);
        }
    }
}

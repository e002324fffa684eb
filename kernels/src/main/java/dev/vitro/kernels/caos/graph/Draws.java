package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Interpreter;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.RandomStream;
import java.util.List;

/** Makes the nodes of random draws, in one of the two streams. */
interface Draws {
    Node chance(long place, Node probability);

    Node pick(long place, int count);

    Node sample(long place, Expr.Distribution distribution, Type.Basic real);

    /** The {@link RandomStream}. */
    record OfCells(Graph graph) implements Draws {
        @Override
        public Node chance(long place, Node probability) {
            return graph.chance(place, probability);
        }

        @Override
        public Node pick(long place, int count) {
            return graph.opaque(new Op.Pick(place, count), Type.Basic.INT, List.of(), Range.between(0, count - 1));
        }

        @Override
        public Node sample(long place, Expr.Distribution distribution, Type.Basic real) {
            return graph.opaque(new Op.Sample(place, distribution), real, List.of(), Range.ANY);
        }
    }

    /** The {@link AgentStream}. */
    record Salted(Graph graph, Node salt) implements Draws {
        private static final int SCALE = 1 << RandomStream.DIGITS;

        @Override
        public Node chance(long place, Node probability) {
            return graph.less(digits(place), graph.threshold(probability));
        }

        @Override
        public Node pick(long place, int count) {
            return pick(place, graph.integer(count));
        }

        Node pick(long place, Node count) {
            return graph.opaque(
                    new AgentOp.Share(),
                    Type.Basic.INT,
                    List.of(digits(place), count),
                    Range.between(0, Math.max(0, count.range().hi() - 1)));
        }

        @Override
        public Node sample(long place, Expr.Distribution distribution, Type.Basic real) {
            int dropped = real == Type.Basic.FLOAT ? RandomStream.DIGITS - RandomStream.FLOAT_DIGITS : 0;
            Node digits = graph.binary(BinaryOp.SHIFT_RIGHT, digits(place), graph.integer(dropped));
            return distribution == Expr.Distribution.NORMAL
                    ? graph.opaque(new AgentOp.Normal(place), real, List.of(salt), Range.ANY)
                    : graph.binary(
                            BinaryOp.MULTIPLY,
                            graph.convert(real, digits),
                            graph.constant(real, new Value.Real(1.0 / (SCALE >> dropped))));
        }

        /** The stream within a turn of a loop. */
        Salted in(Node turn) {
            Node outer = graph.binary(BinaryOp.MULTIPLY, salt, graph.integer(Interpreter.SALT_MULTIPLIER));
            return new Salted(graph, graph.add(graph.binary(BinaryOp.ADD, outer, turn), 1));
        }

        private Node digits(long place) {
            return graph.opaque(new AgentOp.Digits(place), Type.Basic.INT, List.of(salt), Range.between(0, SCALE - 1));
        }
    }
}

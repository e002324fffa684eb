package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.AgentStream;
import dev.vitro.kernels.caos.RandomStream;
import java.util.List;

/** Makes the nodes of random draws, in one of the two streams. */
sealed interface Draws {
    int SCALE = 1 << RandomStream.DIGITS;

    Node chance(Place place, Node probability);

    Node pick(Place place, int count);

    Node sample(Place place, Expr.Distribution distribution, Type.Basic real);

    /** The {@link RandomStream}. */
    record OfCells(Graph graph) implements Draws {
        @Override
        public Node chance(Place place, Node probability) {
            Node threshold = graph.threshold(probability);
            return threshold.is(0) || threshold.is(SCALE)
                    ? graph.truth(!threshold.is(0))
                    : graph.opaque(new Op.Chance(place.known()), Type.Basic.BOOL, place.after(threshold), Range.TRUTH);
        }

        @Override
        public Node pick(Place place, int count) {
            return graph.opaque(
                    new Op.Pick(place.known(), count), Type.Basic.INT, place.turns(), Range.between(0, count - 1));
        }

        @Override
        public Node sample(Place place, Expr.Distribution distribution, Type.Basic real) {
            return graph.opaque(new Op.Sample(place.known(), distribution), real, place.turns(), Range.ANY);
        }
    }

    /** The {@link AgentStream}. */
    record Salted(Graph graph, Node salt) implements Draws {
        @Override
        public Node chance(Place place, Node probability) {
            return graph.less(digits(place), graph.threshold(probability));
        }

        @Override
        public Node pick(Place place, int count) {
            return pick(place, graph.integer(count));
        }

        Node pick(Place place, Node count) {
            Range range = Range.between(0, Math.max(0, count.range().hi() - 1));
            return graph.opaque(Op.Basic.SCALE, Type.Basic.INT, List.of(digits(place), count), range);
        }

        @Override
        public Node sample(Place place, Expr.Distribution distribution, Type.Basic real) {
            if (distribution == Expr.Distribution.NORMAL) {
                return graph.opaque(new AgentOp.AgentDraw(place.known()), real, place.after(salt), Range.ANY);
            }
            int dropped = real == Type.Basic.FLOAT ? RandomStream.DIGITS - RandomStream.FLOAT_DIGITS : 0;
            Node digits = graph.binary(BinaryOp.SHIFT_RIGHT, digits(place), graph.integer(dropped));
            return graph.binary(
                    BinaryOp.MULTIPLY,
                    graph.convert(real, digits),
                    graph.constant(real, new Value.Real(1.0 / (SCALE >> dropped))));
        }

        /** The stream within a turn of a loop that visits or spawns agents. */
        Salted in(Node turn) {
            Node outer = graph.binary(BinaryOp.MULTIPLY, salt, graph.integer(AgentStream.SALT_MULTIPLIER));
            return new Salted(graph, graph.add(graph.binary(BinaryOp.ADD, outer, turn), 1));
        }

        private Node digits(Place place) {
            return graph.opaque(
                    new AgentOp.AgentDraw(place.known()),
                    Type.Basic.INT,
                    place.after(salt),
                    Range.between(0, SCALE - 1));
        }
    }
}

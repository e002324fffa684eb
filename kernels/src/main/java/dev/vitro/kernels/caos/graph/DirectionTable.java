package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;

/** A direction as a position in a list, so that what depends on it is looked up and not selected. */
record DirectionTable(Node index, List<Value.Direction> options) implements Lowered {
    private static final int LONGEST = 1 << 24;

    static DirectionTable of(Graph graph, Value.Direction direction) {
        return new DirectionTable(graph.integer(0), List.of(direction));
    }

    /** A number that the direction decides. */
    Node lookUp(Graph graph, ToIntFunction<Value.Direction> function) {
        List<Value> values = new ArrayList<>();
        options.forEach(option -> values.add(new Value.Int(function.applyAsInt(option))));
        return graph.lookup(Type.Basic.INT, Range.between(0, values.size() - 1), values, index);
    }

    /** This one where the condition holds, and the other elsewhere. */
    DirectionTable or(Graph graph, Node condition, DirectionTable other) {
        Set<Value.Direction> both = new LinkedHashSet<>(options);
        both.addAll(other.options);
        List<Value.Direction> all = List.copyOf(both);
        return new DirectionTable(graph.select(condition, indexIn(graph, all), other.indexIn(graph, all)), all);
    }

    /** Its position in another list, which has all its options. */
    Node indexIn(Graph graph, List<Value.Direction> list) {
        int first = Collections.indexOfSubList(list, options);
        if (first >= 0) {
            return graph.add(index, first);
        }
        Map<Value.Direction, Integer> positions = new HashMap<>();
        list.forEach(direction -> positions.put(direction, positions.size()));
        return lookUp(graph, positions::get);
    }

    DirectionTable opposite() {
        return new DirectionTable(
                index, options.stream().map(Value.Direction::opposite).toList());
    }

    /** The sum of two directions, which must stay within reach. */
    DirectionTable plus(Graph graph, DirectionTable other, Span span) {
        boolean inStep = index == other.index && options.size() == other.options.size();
        int each = inStep ? 1 : other.options.size();
        if ((long) options.size() * each > LONGEST) {
            throw VitroException.refused(
                    Diagnostic.error(span, "this joins more than " + LONGEST + " possible pairs of directions"));
        }
        List<Value.Direction> sums = new ArrayList<>();
        for (int i = 0; i < options.size() * each; i++) {
            sums.add(joined(options.get(i / each), other.options.get(inStep ? i : i % each), span));
        }
        Node position = graph.binary(BinaryOp.MULTIPLY, index, graph.integer(each));
        return new DirectionTable(inStep ? index : graph.binary(BinaryOp.ADD, position, other.index), sums);
    }

    static Value.Direction joined(Value.Direction first, Value.Direction second, Span span) {
        Value.Direction sum = first.plus(second);
        for (int offset : sum.offsets()) {
            if (Math.abs(offset) > Limits.REACH) {
                throw VitroException.refused(Diagnostic.error(
                        span,
                        "this reaches further than " + Limits.REACH + " cells, with the directions that lead to it"));
            }
        }
        return sum;
    }
}

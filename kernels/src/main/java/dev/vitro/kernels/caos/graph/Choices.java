package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntFunction;

/** Choices between lowered values, and the arithmetic of directions, which are choices between offsets. */
final class Choices {
    private static final int MOST_DIRECTIONS = 100_000;

    private final Graph graph;

    private final boolean isScalar;

    /** Only scalar code keeps {@link DirectionTable}s. */
    Choices(Graph graph, boolean isScalar) {
        this.graph = graph;
        this.isScalar = isScalar;
    }

    Lowered constant(Type type, Value value) {
        return value instanceof Value.Direction direction
                ? new Lowered.Directions(
                        Map.of(direction, graph.truth(true)), menu(graph.integer(0), List.of(direction)))
                : new Lowered.Scalar(graph.constant(Graph.held(type), value));
    }

    Lowered select(Node condition, Lowered then, Lowered otherwise) {
        if (then == otherwise) {
            return then;
        }
        if (then instanceof Lowered.Scalar) {
            return new Lowered.Scalar(graph.select(condition, then.node(), otherwise.node()));
        }
        Map<Value.Direction, Node> cases = new LinkedHashMap<>();
        then.cases().forEach((direction, truth) -> include(cases, direction, graph.and(condition, truth)));
        otherwise
                .cases()
                .forEach((direction, truth) -> include(cases, direction, graph.and(graph.not(condition), truth)));
        return new Lowered.Directions(
                cases, then.menu().flatMap(one -> otherwise.menu().flatMap(other -> one.or(graph, condition, other))));
    }

    /** The option at an index, among {@code count}; any of them for an index outside. */
    Lowered indexed(Node index, int count, IntFunction<Lowered> option) {
        int first = (int) Math.max(0, Math.min(index.range().lo(), count - 1));
        int last = (int) Math.max(0, Math.min(index.range().hi(), count - 1));
        List<Lowered> options = new ArrayList<>();
        for (int i = first; i <= last; i++) {
            options.add(option.apply(i));
        }
        if (options.get(0) instanceof Lowered.Directions) {
            Map<Value.Direction, Node> cases = new LinkedHashMap<>();
            for (int i = first; i <= last; i++) {
                Node taken = first == last ? graph.truth(true) : graph.equal(index, i);
                options.get(i - first)
                        .cases()
                        .forEach((direction, truth) -> include(cases, direction, graph.and(taken, truth)));
            }
            List<Value.Direction> all = options.stream()
                    .flatMap(each -> each.cases().keySet().stream())
                    .toList();
            boolean areConstant = options.stream().allMatch(each -> each.cases().size() == 1);
            return cases.isEmpty()
                    ? options.get(0)
                    : new Lowered.Directions(
                            cases, menu(graph.add(index, -first), all).filter(any -> areConstant));
        }
        if (options.stream().allMatch(each -> each.node().isConstant())) {
            List<Value> table =
                    options.stream().map(each -> each.node().value()).toList();
            return new Lowered.Scalar(
                    graph.lookup(options.get(0).node().type(), Range.between(first, last), table, index));
        }
        Lowered result = options.get(0);
        for (int i = first + 1; i <= last; i++) {
            result = select(graph.equal(index, i), options.get(i - first), result);
        }
        return result;
    }

    /** A function of whichever direction holds, which is also told the truth of its holding. */
    Lowered byDirection(Lowered directions, BiFunction<Value.Direction, Node, Lowered> function) {
        Map<Value.Direction, Lowered> values = new LinkedHashMap<>();
        directions.cases().forEach((direction, truth) -> values.put(direction, function.apply(direction, truth)));
        if (directions.menu().isPresent() && values.values().stream().allMatch(Lowered.Scalar.class::isInstance)) {
            Map<Value.Direction, Node> nodes = new LinkedHashMap<>();
            values.forEach((direction, value) -> nodes.put(direction, value.node()));
            Optional<Node> found = directions.menu().get().lookUp(graph, nodes);
            if (found.isPresent()) {
                return new Lowered.Scalar(found.get());
            }
        }
        Lowered result = null;
        for (Map.Entry<Value.Direction, Lowered> each : values.entrySet()) {
            result = result == null
                    ? each.getValue()
                    : select(directions.cases().get(each.getKey()), each.getValue(), result);
        }
        return result;
    }

    private Optional<DirectionTable> menu(Node index, List<Value.Direction> options) {
        return isScalar ? Optional.of(new DirectionTable(index, options)) : Optional.empty();
    }

    Lowered offset(Lowered directions, int axis) {
        return byDirection(directions, (direction, truth) -> new Lowered.Scalar(graph.integer(direction.along(axis))));
    }

    /** The sum of two directions, which must stay within reach. */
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

    Lowered opposite(Lowered directions) {
        Map<Value.Direction, Node> cases = new LinkedHashMap<>();
        directions.cases().forEach((direction, truth) -> cases.put(direction.opposite(), truth));
        return new Lowered.Directions(
                cases,
                directions
                        .menu()
                        .map(menu -> new DirectionTable(
                                menu.index(),
                                menu.options().stream()
                                        .map(Value.Direction::opposite)
                                        .toList())));
    }

    Lowered onDirections(BinaryOp operator, Lowered a, Lowered b, Span span) {
        if (operator != BinaryOp.ADD) {
            Node same = graph.truth(false);
            for (Map.Entry<Value.Direction, Node> each : a.cases().entrySet()) {
                same = graph.or(
                        same, graph.and(each.getValue(), b.cases().getOrDefault(each.getKey(), graph.truth(false))));
            }
            return new Lowered.Scalar(operator == BinaryOp.EQUAL ? same : graph.not(same));
        }
        if ((long) a.cases().size() * b.cases().size() > MOST_DIRECTIONS) {
            throw VitroException.refused(Diagnostic.error(
                    span, "this joins more than " + MOST_DIRECTIONS + " possible pairs of directions"));
        }
        Map<Value.Direction, Node> cases = new LinkedHashMap<>();
        a.cases()
                .forEach((first, truth) -> b.cases()
                        .forEach((second, other) ->
                                include(cases, joined(first, second, span), graph.and(truth, other))));
        return new Lowered.Directions(cases);
    }

    private void include(Map<Value.Direction, Node> cases, Value.Direction direction, Node truth) {
        if (!truth.is(0)) {
            cases.put(direction, graph.or(cases.getOrDefault(direction, graph.truth(false)), truth));
        }
    }
}

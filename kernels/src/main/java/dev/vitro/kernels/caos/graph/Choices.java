package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Choices between lowered values, and the arithmetic of directions, which are choices between offsets. A choice among
 * few is a chain of selects, which vectors and bit planes run well. Any other is computed: it indexes a table.
 */
final class Choices {
    /** The most options to select among in scalar code, and in code for vectors, whose lanes would index one by one. */
    private static final int FEW_FOR_SCALARS = 4;

    private static final int FEW_FOR_VECTORS = 128;

    /** A {@code dir(...)} of more values than this stays a number for each axis. */
    private static final int MOST_LISTED = 4096;

    private final Graph graph;
    private final Program program;
    private final int few;

    Choices(Graph graph, Program program, boolean isScalar) {
        this.program = program;
        this.graph = graph;
        few = isScalar ? FEW_FOR_SCALARS : FEW_FOR_VECTORS;
    }

    Lowered constant(Type type, Value value) {
        return value instanceof Value.Direction direction
                ? new Lowered.Cases(Map.of(direction, graph.truth(true)))
                : new Lowered.Scalar(graph.constant(Graph.held(type), value));
    }

    /** Whether an index into so many options is computed. A loop's turn always is, as it is the same for all lanes. */
    boolean isComputed(Node index, int count) {
        return last(index, count) - first(index, count) >= (index.variation() == Node.Variation.TURN ? 1 : few);
    }

    static int first(Node index, int count) {
        return (int) Math.max(0, Math.min(index.range().lo(), count - 1));
    }

    static int last(Node index, int count) {
        return (int) Math.max(0, Math.min(index.range().hi(), count - 1));
    }

    Lowered select(Node condition, Lowered then, Lowered otherwise) {
        if (then == otherwise || condition.isConstant()) {
            return condition.is(1) ? then : otherwise;
        } else if (then instanceof Lowered.Scalar) {
            return new Lowered.Scalar(graph.select(condition, then.node(), otherwise.node()));
        } else if (then instanceof Lowered.Offsets || otherwise instanceof Lowered.Offsets) {
            return byAxis(then, otherwise, (a, b) -> graph.select(condition, a, b), Range::join);
        } else if (then instanceof Lowered.Cases && otherwise instanceof Lowered.Cases) {
            Map<Value.Direction, Node> cases = new LinkedHashMap<>();
            include(cases, condition, then);
            include(cases, graph.not(condition), otherwise);
            return fewOrTable(cases);
        }
        return table(then).or(graph, condition, table(otherwise));
    }

    /** The option at an index, among {@code count}; any of them for an index outside. */
    Lowered indexed(Node index, int count, IntFunction<Lowered> option) {
        boolean computed = isComputed(index, count);
        int first = computed ? 0 : first(index, count);
        List<Lowered> options = new ArrayList<>();
        for (int i = first; i <= (computed ? count - 1 : last(index, count)); i++) {
            options.add(option.apply(i));
        }
        if (options.size() == 1) {
            return options.get(0);
        } else if (!(options.get(0) instanceof Lowered.Scalar)) {
            return direction(index, first, options, computed);
        }
        List<Node> nodes = options.stream().map(Lowered::node).toList();
        if (nodes.stream().allMatch(Node::isConstant)) {
            Range domain = Range.between(first, first + nodes.size() - 1);
            return new Lowered.Scalar(graph.lookup(
                    nodes.get(0).type(), domain, nodes.stream().map(Node::value).toList(), index));
        }
        if (computed) {
            return new Lowered.Scalar(graph.element(graph.array(nodes, false), index));
        }
        Node result = nodes.get(0);
        for (int i = 1; i < nodes.size(); i++) {
            result = graph.select(graph.equal(index, first + i), nodes.get(i), result);
        }
        return new Lowered.Scalar(result);
    }

    private Lowered direction(Node index, int first, List<Lowered> options, boolean computed) {
        if (options.stream().anyMatch(Lowered.Offsets.class::isInstance)) {
            Lowered result = options.get(0);
            for (int i = 1; i < options.size(); i++) {
                result = select(graph.equal(index, first + i), options.get(i), result);
            }
            return result;
        }
        if (computed && options.stream().allMatch(option -> possible(option).size() == 1)) {
            return new DirectionTable(
                    index,
                    options.stream().map(option -> possible(option).get(0)).toList());
        }
        Map<Value.Direction, Node> cases = new LinkedHashMap<>();
        for (int i = 0; i < options.size(); i++) {
            include(cases, graph.equal(index, first + i), options.get(i));
        }
        return cases.isEmpty() ? options.get(0) : fewOrTable(cases);
    }

    /** The direction at an index into a list. */
    Lowered among(Node index, List<Value.Direction> options) {
        return indexed(index, options.size(), i -> constant(Type.Basic.DIR, options.get(i)));
    }

    /** {@code dir(...)}, whose offsets lie in these ranges wherever it matters. */
    Lowered displacement(List<Node> offsets, List<Range> ranges, Span span) {
        boolean isSmall = ranges.stream().allMatch(range -> range.magnitude() <= Limits.REACH)
                && ranges.stream().mapToDouble(Range::count).reduce(1, (a, b) -> a * b) <= MOST_LISTED;
        return isSmall ? withOffsets(offsets, ranges, span) : new Lowered.Offsets(offsets, ranges, span);
    }

    /** Whether it is one of few directions, each of which a selector may take. */
    boolean isNear(Lowered direction) {
        return !(direction instanceof Lowered.Offsets)
                && possible(direction).stream().allMatch(Value.Direction::isWithinReach);
    }

    /** A direction that must be within reach, as one among a list. */
    Lowered near(Lowered direction, Span span) {
        Lowered listed = listed(direction);
        if (!isNear(listed)) {
            throw VitroException.refused(
                    Diagnostic.error(span, "this reaches further than " + Limits.REACH + " cells"));
        }
        return listed;
    }

    /** The same direction as one among a list, which it can be only if its offsets are bounded. */
    Lowered listed(Lowered direction) {
        if (!(direction instanceof Lowered.Offsets offsets)) {
            return direction;
        }
        for (int axis = 0; axis < program.rank(); axis++) {
            if (offsets.ranges().get(axis).magnitude() > Limits.REACH) {
                throw VitroException.refused(Diagnostic.error(
                                offsets.span(),
                                "the offset along `" + program.axes().get(axis).name()
                                        + "` is not known to stay within " + Limits.REACH + " cells")
                        .withHelp("bound it, as in `clamp(OFFSET, -10, 10)`"));
            }
        }
        return withOffsets(offsets.nodes(), offsets.ranges(), offsets.span());
    }

    /** Combines two directions, at least one of which is held as offsets. */
    private Lowered byAxis(Lowered a, Lowered b, BinaryOperator<Node> ofNodes, BinaryOperator<Range> ofRanges) {
        List<Node> nodes = new ArrayList<>();
        List<Range> ranges = new ArrayList<>();
        for (int axis = 0; axis < program.rank(); axis++) {
            nodes.add(ofNodes.apply(offset(a, axis), offset(b, axis)));
            ranges.add(ofRanges.apply(range(a, axis), range(b, axis)));
        }
        return new Lowered.Offsets(nodes, ranges, ((Lowered.Offsets) (a instanceof Lowered.Offsets ? a : b)).span());
    }

    private Lowered byAxis(BinaryOp operator, Lowered a, Lowered b) {
        return byAxis(a, b, (x, y) -> graph.binary(operator, x, y), (x, y) -> Bounds.of(operator, x, y));
    }

    private Range range(Lowered direction, int axis) {
        return direction instanceof Lowered.Offsets offsets
                ? offsets.ranges().get(axis)
                : offset(direction, axis).range();
    }

    /** The direction with these offsets, each of which lies in its range wherever it matters. */
    Lowered withOffsets(List<Node> offsets, List<Range> ranges, Span span) {
        if (ranges.stream().mapToDouble(Range::count).reduce(1, (a, b) -> a * b) > Limits.NEIGHBOURHOOD_MEMBERS) {
            throw VitroException.refused(Diagnostic.error(
                            span, "this may be any of more than " + Limits.NEIGHBOURHOOD_MEMBERS + " directions")
                    .withHelp("narrow its offsets with `clamp`"));
        }
        Node index = graph.integer(0);
        List<Integer> weights = new ArrayList<>();
        int count = 1;
        for (int axis = 0; axis < offsets.size(); axis++) {
            Range range = ranges.get(axis);
            if (!range.isExact()) {
                Node position = graph.binary(
                        BinaryOp.SHIFT_RIGHT, graph.add(offsets.get(axis), -range.lo()), graph.integer(range.shift()));
                index = graph.binary(
                        BinaryOp.ADD, index, graph.binary(BinaryOp.MULTIPLY, position, graph.integer(count)));
            }
            weights.add(count);
            count *= (int) range.count();
        }
        return among(
                index,
                IntStream.range(0, count)
                        .mapToObj(i -> new Value.Direction(IntStream.range(0, offsets.size())
                                .mapToObj(axis -> (int) ranges.get(axis)
                                        .value(i
                                                / weights.get(axis)
                                                % ranges.get(axis).count()))
                                .toList()))
                        .toList());
    }

    /** A function of whichever direction holds, which is also told the truth of its holding. */
    Lowered byDirection(Lowered any, BiFunction<DirectionTable, Node, Lowered> function) {
        Lowered direction = listed(any);
        if (direction instanceof DirectionTable table) {
            return function.apply(table, graph.truth(true));
        }
        Lowered result = null;
        for (Map.Entry<Value.Direction, Node> each : cases(direction).entrySet()) {
            Lowered value = function.apply(DirectionTable.of(graph, each.getKey()), each.getValue());
            result = result == null ? value : select(each.getValue(), value, result);
        }
        return result;
    }

    /** The same for a number that needs no such truth. */
    Node number(Lowered direction, Function<DirectionTable, Node> function) {
        return byDirection(direction, (table, truth) -> new Lowered.Scalar(function.apply(table)))
                .node();
    }

    Node offset(Lowered direction, int axis) {
        return direction instanceof Lowered.Offsets offsets
                ? offsets.nodes().get(axis)
                : number(direction, table -> table.lookUp(graph, option -> option.along(axis)));
    }

    Lowered opposite(Lowered direction) {
        if (direction instanceof DirectionTable table) {
            return table.opposite();
        } else if (direction instanceof Lowered.Offsets) {
            return byAxis(BinaryOp.SUBTRACT, constant(Type.Basic.DIR, Value.Direction.here(program.rank())), direction);
        }
        Map<Value.Direction, Node> cases = new LinkedHashMap<>();
        cases(direction).forEach((option, truth) -> cases.put(option.opposite(), truth));
        return new Lowered.Cases(cases);
    }

    Lowered sum(Lowered a, Lowered b, Span span) {
        if (a instanceof Lowered.Offsets || b instanceof Lowered.Offsets) {
            return byAxis(BinaryOp.ADD, a, b);
        } else if (!(a instanceof Lowered.Cases && b instanceof Lowered.Cases)) {
            return table(a).plus(graph, table(b), span);
        }
        Map<Value.Direction, Node> cases = new LinkedHashMap<>();
        cases(a).forEach((first, truth) -> cases(b).forEach((second, other) ->
                include(cases, DirectionTable.joined(first, second, span), graph.and(truth, other))));
        return fewOrTable(cases);
    }

    Node areSame(Lowered a, Lowered b) {
        if (a instanceof Lowered.Cases && b instanceof Lowered.Cases) {
            Node same = graph.truth(false);
            for (Map.Entry<Value.Direction, Node> each : cases(a).entrySet()) {
                same = graph.or(
                        same, graph.and(each.getValue(), cases(b).getOrDefault(each.getKey(), graph.truth(false))));
            }
            return same;
        }
        Node same = graph.truth(true);
        for (int axis = 0; axis < program.rank(); axis++) {
            same = graph.and(same, graph.binary(BinaryOp.EQUAL, offset(a, axis), offset(b, axis)));
        }
        return same;
    }

    /** All that a direction may be. */
    List<Value.Direction> possible(Lowered any) {
        Lowered direction = listed(any);
        return direction instanceof Lowered.Cases cases
                ? List.copyOf(cases.truths().keySet())
                : ((DirectionTable) direction).options();
    }

    private DirectionTable table(Lowered direction) {
        if (direction instanceof DirectionTable table) {
            return table;
        }
        Node index = graph.integer(0);
        int position = 0;
        for (Node truth : cases(direction).values()) {
            index = graph.select(truth, graph.integer(position++), index);
        }
        return new DirectionTable(index, possible(direction));
    }

    private Map<Value.Direction, Node> cases(Lowered direction) {
        if (direction instanceof DirectionTable table) {
            Map<Value.Direction, Node> cases = new LinkedHashMap<>();
            for (int i = 0; i < table.options().size(); i++) {
                include(cases, table.options().get(i), graph.equal(table.index(), i));
            }
            return cases;
        }
        return ((Lowered.Cases) direction).truths();
    }

    private Lowered fewOrTable(Map<Value.Direction, Node> cases) {
        return cases.size() <= few ? new Lowered.Cases(cases) : table(new Lowered.Cases(cases));
    }

    private void include(Map<Value.Direction, Node> cases, Node condition, Lowered direction) {
        cases(direction).forEach((option, truth) -> include(cases, option, graph.and(condition, truth)));
    }

    private void include(Map<Value.Direction, Node> cases, Value.Direction direction, Node truth) {
        if (!truth.is(0)) {
            cases.put(direction, graph.or(cases.getOrDefault(direction, graph.truth(false)), truth));
        }
    }
}

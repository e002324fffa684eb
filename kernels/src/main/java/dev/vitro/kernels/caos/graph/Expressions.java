package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.DatasetValues;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.model.ValueSet;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Lowers expressions, in the state that the {@link Statements} around them have reached. */
final class Expressions implements Expr.Visitor<Lowered>, Expr.CellVisitor<Lowered> {
    private final Setup setup;
    private final CellInputs cell;
    private final Statements statements;
    private final SymbolicState state;
    private final Graph graph;
    private final Choices choices;
    private final Mirrors mirrors;

    /** Where the cell under evaluation lies from the one being updated: a derived value may be read at a neighbour. */
    private DirectionTable centre;

    /** Reads what the element that is being assigned holds so far. */
    private Supplier<Lowered> pending;

    /** A set, as the member at each position from 0. */
    record Members(int count, Function<Node, Lowered> at) {}

    Expressions(Setup setup, CellInputs cell, Statements statements) {
        this.setup = setup;
        this.cell = cell;
        this.statements = statements;
        state = statements.state;
        graph = state.graph;
        choices = state.choices;
        mirrors = new Mirrors(setup, cell, graph, choices);
        centre = DirectionTable.of(graph, Value.Direction.here(setup.program().rank()));
    }

    Lowered lower(Expr expr) {
        return expr.accept(this);
    }

    Node scalar(Expr expr) {
        return lower(expr).node();
    }

    /** The value of an assignment to an element that holds this so far. */
    Lowered assigned(Expr value, Supplier<Lowered> sofar) {
        Supplier<Lowered> outer = pending;
        pending = sofar;
        Lowered result = lower(value);
        pending = outer;
        return result;
    }

    /** A position in an array, checked against its length. */
    Node index(Optional<Expr.Index> index, int length) {
        if (index.isEmpty()) {
            return graph.integer(0);
        }
        Node position = graph.convert(Type.Basic.INT, scalar(index.get().position()));
        state.check(
                outside(position, length),
                new Fault(Fault.Kind.INDEX_OUTSIDE_ARRAY, index.get().span()));
        return position;
    }

    /** A position in a table, with each index checked against its own length. */
    private Node index(List<Expr.Index> indices, List<Integer> shape) {
        Node position = graph.integer(0);
        for (int i = 0; i < indices.size(); i++) {
            Node rows = graph.binary(BinaryOp.MULTIPLY, position, graph.integer(shape.get(i)));
            position = graph.binary(BinaryOp.ADD, rows, index(Optional.of(indices.get(i)), shape.get(i)));
        }
        return position;
    }

    /** A set whose members are all evaluated now. */
    Members evaluated(Type type, ValueSet set) {
        if (set instanceof ValueSet.Listed listed) {
            List<Lowered> members = listed.members().stream().map(this::lower).toList();
            return new Members(members.size(), index -> choices.indexed(index, members.size(), members::get));
        } else if (set instanceof ValueSet.Interval range) {
            long first = setup.constant(range.first()).asLong();
            return new Members(setup.size(range), index -> converted(type, graph.add(index, first)));
        }
        List<Value> members = setup.members((ValueSet.Neighbourhood) set);
        return new Members(
                members.size(),
                index -> choices.indexed(index, members.size(), i -> choices.constant(type, members.get(i))));
    }

    /** One member of a set, at random, and only that one is evaluated; none of an empty set. */
    Optional<Lowered> pick(Type type, ValueSet set, int site) {
        Members members = set instanceof ValueSet.Listed listed
                ? new Members(
                        listed.members().size(),
                        index -> choices.indexed(
                                index,
                                listed.members().size(),
                                i -> state.given(
                                        graph.equal(index, i),
                                        () -> lower(listed.members().get(i)))))
                : evaluated(type, set);
        return members.count == 0
                ? Optional.empty()
                : Optional.of(members.at.apply(state.draws.pick(state.place(site), members.count)));
    }

    @Override
    public Lowered visit(Expr.Literal literal) {
        return choices.constant(literal.type(), literal.value());
    }

    @Override
    public Lowered visit(Expr.ParameterValue value) {
        Value given = setup.parameters().get(value.parameter());
        return value.type().isReal() && !setup.isSpecialised()
                ? new Lowered.Scalar(graph.argument(Graph.held(value.type()), given))
                : choices.constant(value.type(), given);
    }

    @Override
    public Lowered visit(Expr.Extent extent) {
        return new Lowered.Scalar(graph.integer(setup.extents().get(extent.axis())));
    }

    @Override
    public Lowered visit(Expr.Timestep timestep) {
        return new Lowered.Scalar(cell.timestep());
    }

    @Override
    public Lowered visit(Expr.Timesteps timesteps) {
        return new Lowered.Scalar(
                graph.opaque(Op.Given.TIMESTEPS, Type.Basic.INT, List.of(), Range.between(0, Integer.MAX_VALUE)));
    }

    @Override
    public Lowered visit(Expr.Total total) {
        return new Lowered.Scalar(statements.totals.get(total.reduction()));
    }

    @Override
    public Lowered visit(Expr.GlobalValue value) {
        Node index = index(value.index(), value.global().elements());
        return state.bindings.has(value.global())
                ? statements.loops.read(value.global(), index)
                : stored(value.global(), index);
    }

    /** Makes a global a variable of the section, which is about to assign it. */
    void hold(Symbol.Global global) {
        state.bindings.put(
                global,
                IntStream.range(0, global.elements())
                        .mapToObj(i -> stored(global, graph.integer(i)))
                        .toList());
    }

    private Lowered stored(Symbol.Global global, Node index) {
        int first = setup.program().positionOf(global);
        Op op = index.isConstant()
                ? new Op.Uniform(first + Choices.first(index, global.elements()), 1)
                : new Op.Uniform(first, global.elements());
        return converted(
                global.type(),
                graph.opaque(
                        op,
                        Graph.stored(global.type()),
                        index.isConstant() ? List.of() : List.of(index),
                        Range.of(global.type())));
    }

    /** Of the cell that is being updated, from 0. */
    Node position(int axis) {
        return cell.position(axis);
    }

    @Override
    public Lowered visit(Expr.Offset offset) {
        return new Lowered.Scalar(choices.offset(lower(offset.direction()), offset.axis()));
    }

    @Override
    public Lowered visit(Expr.Displacement displacement) {
        List<Node> offsets = displacement.offsets().stream().map(this::scalar).toList();
        if (state.taken().is(0)) {
            return choices.constant(Type.Basic.DIR, Value.Direction.here(offsets.size()));
        }
        Assumption here = new Assumption(state.taken(), true);
        List<Range> ranges = offsets.stream().map(here::rangeOf).toList();
        return choices.displacement(offsets, ranges, displacement.span());
    }

    @Override
    public Lowered visit(Expr.LocalValue value) {
        return statements.loops.read(
                value.local(), index(value.index(), value.local().elements()));
    }

    @Override
    public Lowered visit(Expr.TableValue value) {
        List<Expr> elements = value.table().elements();
        return choices.indexed(
                index(value.indices(), value.table().shape()), elements.size(), i -> lower(elements.get(i)));
    }

    @Override
    public Lowered visit(Expr.DatasetValue value) {
        DatasetValues values = setup.datasets().get(value.dataset());
        Node index = index(value.indices(), values.shape());
        return converted(
                value.type(),
                graph.opaque(
                        new Op.Datum(values),
                        Graph.stored(value.type()),
                        List.of(index),
                        Range.held(values, value.type())));
    }

    @Override
    public Lowered visit(Expr.DatasetLength length) {
        return choices.constant(length.type(), setup.constant(length));
    }

    @Override
    public Lowered visit(Expr.Unary unary) {
        Lowered operand = lower(unary.operand());
        return unary.type() == Type.Basic.DIR
                ? choices.opposite(operand)
                : new Lowered.Scalar(graph.unary(unary.op(), operand.node()));
    }

    @Override
    public Lowered visit(Expr.Binary binary) {
        Lowered left = lower(binary.left());
        Lowered right = lower(binary.right());
        if (binary.type() == Type.Basic.DIR) {
            return choices.sum(left, right, binary.span());
        } else if (binary.left().type() == Type.Basic.DIR) {
            Node same = choices.areSame(left, right);
            return new Lowered.Scalar(binary.op() == BinaryOp.EQUAL ? same : graph.not(same));
        } else if (binary.op().divides() && !binary.type().isReal()) {
            state.check(graph.equal(right.node(), 0), new Fault(Fault.Kind.DIVISION_BY_ZERO, binary.span()));
        }
        return new Lowered.Scalar(graph.binary(binary.op(), left.node(), right.node()));
    }

    @Override
    public Lowered visit(Expr.Conditional conditional) {
        Node condition = scalar(conditional.condition());
        if (condition.isConstant()) {
            return lower(condition.is(1) ? conditional.then() : conditional.otherwise());
        }
        return choices.select(
                condition,
                state.given(condition, () -> lower(conditional.then())),
                state.given(graph.not(condition), () -> lower(conditional.otherwise())));
    }

    @Override
    public Lowered visit(Expr.Convert convert) {
        Node operand = scalar(convert.operand());
        Lowered value = converted(convert.type(), operand);
        Node overflows = operand.type() == Type.Basic.LONG && value.node().type() == Type.Basic.INT
                ? graph.binary(BinaryOp.NOT_EQUAL, graph.convert(operand.type(), value.node()), operand)
                : graph.truth(false);
        if (convert.type() instanceof Type.Enumeration enumeration) {
            Node missing = graph.or(
                    overflows, outside(value.node(), enumeration.values().size()));
            state.check(missing, new Fault(Fault.Kind.NO_SUCH_ENUM_VALUE, convert.span()));
            // The run stops, but what follows may rely on the enum's range.
            return new Lowered.Scalar(graph.select(missing, graph.integer(0), value.node()));
        }
        state.check(overflows, new Fault(Fault.Kind.TOTAL_TOO_LARGE, convert.span()));
        return value;
    }

    @Override
    public Lowered visit(Expr.MathCall call) {
        return new Lowered.Scalar(graph.call(
                call.function(),
                Graph.held(call.type()),
                call.arguments().stream().map(this::scalar).toList()));
    }

    @Override
    public Lowered visit(Expr.RoutineCall call) {
        return statements.call(
                call.function(), call.arguments().stream().map(this::lower).toList());
    }

    @Override
    public Lowered visit(Expr.AtCell expression) {
        return expression.dispatch(this);
    }

    @Override
    public Lowered visit(Expr.Coordinate coordinate) {
        int axis = coordinate.axis();
        int extent = setup.extents().get(axis);
        Node offset = choices.offset(centre, axis);
        Node position = graph.binary(BinaryOp.ADD, cell.position(axis), offset);
        if (setup.program().axes().get(axis).cyclic() && !offset.is(0)) {
            Node step = centre.lookUp(graph, option -> Math.floorMod(option.along(axis), extent) - extent);
            Node back = graph.binary(BinaryOp.ADD, cell.position(axis), step);
            position = graph.select(graph.less(back, graph.integer(0)), graph.add(back, extent), back);
        }
        return new Lowered.Scalar(graph.add(position, setup.firstCoordinates().get(axis)));
    }

    @Override
    public Lowered visit(Expr.AttributeValue value) {
        int first = Field.numberOf(setup.program(), value.attribute());
        int length = value.attribute().elements();
        Node index = index(value.index(), length);
        return at(
                value.direction(),
                value.attribute().span(),
                () -> choices.indexed(index, length, i -> converted(value.type(), cell.read(first + i, centre))));
    }

    @Override
    public Lowered visit(Expr.DerivedValue value) {
        return at(
                value.direction(),
                value.derived().span(),
                () -> lower(value.derived().definition()));
    }

    @Override
    public Lowered visit(Expr.AgentValue value) {
        int first = value.agent().kind().positionOf(value.attribute());
        int length = value.attribute().elements();
        return choices.indexed(
                index(value.index(), length),
                length,
                i -> converted(value.type(), statements.agents.member(value.agent(), first + i)));
    }

    @Override
    public Lowered visit(Expr.Pending value) {
        return converted(value.type(), pending.get().node());
    }

    @Override
    public Lowered visit(Expr.Count count) {
        return new Lowered.Scalar(cell.read(new Bin(count.kind(), false).field(setup.program()), centre));
    }

    @Override
    public Lowered visit(Expr.Order order) {
        return new Lowered.Scalar(statements.agents.order(order));
    }

    @Override
    public Lowered visit(Expr.LinkedCall call) {
        // A linked function may trap or loop on values that the program never gives it.
        List<Node> operands = new ArrayList<>(List.of(state.reached()));
        call.arguments().forEach(argument -> operands.add(graph.stored(scalar(argument))));
        Op op = new Op.LinkedCall(setup.program().linked().indexOf(call.function()));
        return converted(call.type(), graph.opaque(op, Graph.stored(call.type()), operands, Range.ANY));
    }

    @Override
    public Lowered visit(Expr.Sample sample) {
        return new Lowered.Scalar(
                state.draws.sample(state.place(sample.site()), sample.distribution(), Graph.held(sample.type())));
    }

    @Override
    public Lowered visit(Expr.Choose choose) {
        return pick(choose.type(), choose.set(), choose.site()).orElseThrow();
    }

    private Lowered at(Optional<Expr> direction, Span span, Supplier<Lowered> value) {
        if (direction.isEmpty()) {
            return value.get();
        }
        Lowered selector = lower(direction.get());
        try {
            selector = choices.listed(selector);
        } catch (VitroException unbounded) {
            return statements.loops.standIn(value.get(), unbounded);
        }
        DirectionTable home = centre;
        Lowered result = choices.byDirection(
                selector,
                (offset, truth) -> state.given(
                        truth,
                        () -> choices.byDirection(mirrors.seen(home.plus(graph, offset, span), span), (seen, holds) -> {
                            centre = seen;
                            return state.given(holds, value);
                        })));
        centre = home;
        return result;
    }

    private Lowered converted(Type type, Node value) {
        return new Lowered.Scalar(graph.convert(Graph.held(type), value));
    }

    private Node outside(Node value, int count) {
        return graph.or(graph.less(value, graph.integer(0)), graph.not(graph.less(value, graph.integer(count))));
    }
}

package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.model.ValueSet;
import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.caos.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Lowers expressions, in the state that the {@link Statements} around them have reached. */
final class Expressions {
    private final Graph graph;
    private final Choices choices;
    private final Setup setup;
    private final Cell cell;
    private final Statements state;
    /** Where the cell under evaluation lies from the one being updated: a derived value may be read at a neighbour. */
    private Value.Direction centre;

    Expressions(Graph graph, Setup setup, Cell cell, Statements state) {
        this.graph = graph;
        choices = state.choices();
        this.setup = setup;
        this.cell = cell;
        this.state = state;
        centre = Value.Direction.here(setup.program().rank());
    }

    Node scalar(Expr expr) {
        return lower(expr).node();
    }

    Lowered lower(Expr expr) {
        if (expr instanceof Expr.Literal literal) {
            return choices.constant(literal.type(), literal.value());
        } else if (expr instanceof Expr.ParameterValue value) {
            return choices.constant(value.type(), setup.parameters().get(value.parameter()));
        } else if (expr instanceof Expr.LocalValue value) {
            return element(value.index(), value.local().elements(), i -> state.local(value.local(), i));
        } else if (expr instanceof Expr.AttributeValue value) {
            return attribute(value);
        } else if (expr instanceof Expr.DerivedValue value) {
            return at(
                    value.direction(),
                    value.derived().span(),
                    () -> lower(value.derived().definition()));
        } else if (expr instanceof Expr.TableValue value) {
            List<Expr> elements = value.table().elements();
            return element(Optional.of(value.index()), elements.size(), i -> lower(elements.get(i)));
        } else if (expr instanceof Expr.Unary unary) {
            Lowered operand = lower(unary.operand());
            return unary.type() == Type.Basic.DIR
                    ? choices.opposite(operand)
                    : new Lowered.Scalar(graph.unary(unary.op(), operand.node()));
        } else if (expr instanceof Expr.Binary binary) {
            return binary(binary);
        } else if (expr instanceof Expr.Conditional conditional) {
            return conditional(conditional);
        } else if (expr instanceof Expr.Offset offset) {
            return choices.offset(lower(offset.direction()), offset.axis());
        } else if (expr instanceof Expr.AgentValue value) {
            int first = value.agent().kind().positionOf(value.attribute());
            return element(
                    value.index(),
                    value.attribute().elements(),
                    i -> new Lowered.Scalar(graph.convert(
                            Graph.held(value.type()), state.agents().member(value.agent(), first + i))));
        } else if (expr instanceof Expr.RoutineCall call) {
            return state.call(
                    call.function(), call.arguments().stream().map(this::lower).toList());
        } else if (expr instanceof Expr.Choose choose) {
            return pick(choose.type(), choose.set(), choose.site()).orElseThrow();
        }
        return new Lowered.Scalar(number(expr));
    }

    /** One member of a set, at random; none of an empty set. */
    Optional<Lowered> pick(Type type, ValueSet set, int site) {
        List<Expr> members = members(type, set);
        if (members.isEmpty()) {
            return Optional.empty();
        }
        int count = members.size();
        Node index = state.draws().pick(state.place(site), count);
        return Optional.of(choices.indexed(
                index, count, i -> state.given(graph.equal(index, i), () -> lower(members.get(i)))));
    }

    List<Expr> members(Type type, ValueSet set) {
        if (set instanceof ValueSet.Listed listed) {
            return listed.members();
        }
        return setup.members((ValueSet.Fixed) set).stream()
                .<Expr>map(
                        value -> new Expr.Literal(type, value instanceof Value.Int ? value.convertedTo(type) : value))
                .toList();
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

    private Node number(Expr expr) {
        Type.Basic type = Graph.held(expr.type());
        if (expr instanceof Expr.Coordinate coordinate) {
            return coordinate(coordinate.axis());
        } else if (expr instanceof Expr.Extent extent) {
            return graph.integer(setup.extents().get(extent.axis()));
        } else if (expr instanceof Expr.Timestep) {
            return cell.timestep();
        } else if (expr instanceof Expr.Timesteps) {
            return graph.opaque(Op.Given.TIMESTEPS, type, List.of(), Range.between(0, Integer.MAX_VALUE));
        } else if (expr instanceof Expr.Convert convert) {
            return convert(convert);
        } else if (expr instanceof Expr.MathCall call) {
            return graph.call(
                    call.function(),
                    type,
                    call.arguments().stream().map(this::scalar).toList());
        } else if (expr instanceof Expr.LinkedCall call) {
            return linked(call);
        } else if (expr instanceof Expr.Count count) {
            return cell.read(new Bin(count.kind(), false).field(setup.program()), centre);
        } else if (expr instanceof Expr.Pending) {
            return graph.convert(type, state.pending());
        } else if (expr instanceof Expr.Order order) {
            return state.agents().order(order);
        }
        Expr.Sample sample = (Expr.Sample) expr;
        return state.draws().sample(state.place(sample.site()), sample.distribution(), type);
    }

    private Node coordinate(int axis) {
        int offset = centre.along(axis);
        int extent = setup.extents().get(axis);
        Node position = graph.add(cell.position(axis), offset);
        if (setup.program().axes().get(axis).cyclic()) {
            Node back = graph.add(cell.position(axis), Math.floorMod(offset, extent) - extent);
            position = offset == 0
                    ? position
                    : graph.select(graph.less(back, graph.integer(0)), graph.add(back, extent), back);
        }
        return graph.add(position, setup.firstCoordinates().get(axis));
    }

    private Lowered attribute(Expr.AttributeValue value) {
        int first = Field.numberOf(setup.program(), value.attribute());
        Type.Basic type = Graph.held(value.type());
        Node index = index(value.index(), value.attribute().elements());
        return at(
                value.direction(),
                value.attribute().span(),
                () -> choices.indexed(
                        index,
                        value.attribute().elements(),
                        i -> new Lowered.Scalar(graph.convert(type, cell.read(first + i, centre)))));
    }

    private Lowered at(Optional<Expr> direction, Span span, Supplier<Lowered> value) {
        if (direction.isEmpty()) {
            return value.get();
        }
        Value.Direction home = centre;
        Lowered result = choices.byDirection(lower(direction.get()), (offset, truth) -> {
            centre = Choices.joined(home, offset, span);
            return state.given(truth, value);
        });
        centre = home;
        return result;
    }

    private Lowered element(Optional<Expr.Index> index, int length, IntFunction<Lowered> elements) {
        return index.isEmpty() ? elements.apply(0) : choices.indexed(index(index, length), length, elements);
    }

    private Lowered binary(Expr.Binary binary) {
        Lowered left = lower(binary.left());
        Lowered right = lower(binary.right());
        if (left instanceof Lowered.Directions) {
            return choices.onDirections(binary.op(), left, right, binary.span());
        }
        if (binary.op().divides() && !binary.type().isReal()) {
            state.check(graph.equal(right.node(), 0), new Fault(Fault.Kind.DIVISION_BY_ZERO, binary.span()));
        }
        return new Lowered.Scalar(graph.binary(binary.op(), left.node(), right.node()));
    }

    private Lowered conditional(Expr.Conditional conditional) {
        Node condition = scalar(conditional.condition());
        if (condition.isConstant()) {
            return lower(condition.is(1) ? conditional.then() : conditional.otherwise());
        }
        return choices.select(
                condition,
                state.given(condition, () -> lower(conditional.then())),
                state.given(graph.not(condition), () -> lower(conditional.otherwise())));
    }

    private Node convert(Expr.Convert convert) {
        Node value = graph.convert(Graph.held(convert.type()), scalar(convert.operand()));
        if (convert.type() instanceof Type.Enumeration enumeration) {
            Node missing = outside(value, enumeration.values().size());
            state.check(missing, new Fault(Fault.Kind.NO_SUCH_ENUM_VALUE, convert.span()));
            // The run stops, but what follows may rely on the enum's range.
            return graph.select(missing, graph.integer(0), value);
        }
        return value;
    }

    private Node linked(Expr.LinkedCall call) {
        // A linked function may trap or loop on values that the program never gives it.
        List<Node> operands = new ArrayList<>(List.of(state.reached()));
        for (Expr argument : call.arguments()) {
            Node value = scalar(argument);
            operands.add(value.isReal() ? value : graph.convert(Type.Basic.INT, value));
        }
        Type.Basic type = Graph.held(call.type());
        Op op = new Op.LinkedCall(setup.program().linked().indexOf(call.function()));
        return graph.convert(type, graph.opaque(op, type.isReal() ? type : Type.Basic.INT, operands, Range.ANY));
    }

    private Node outside(Node value, int count) {
        return graph.or(graph.less(value, graph.integer(0)), graph.not(graph.less(value, graph.integer(count))));
    }
}

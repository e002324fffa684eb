package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.UnaryOp;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.model.ValueSet;
import dev.vitro.kernels.caos.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/**
 * Lowers what only code that meets agents says, for the {@link Statements} around it. What an agent decides is assigned
 * as its attributes are, so that branches and loops treat them alike: after its values come whether it dies, whether it
 * claims, and its step along each axis.
 */
final class AgentStatements {
    private final Graph graph;
    private final Choices choices;
    private final Setup setup;
    private final Program program;
    private final Cell cell;
    private final Statements state;
    private final Expressions expressions;
    private final Optional<Symbol.Kind> self;
    private final Map<Symbol.Agent, Node> rows = new HashMap<>();

    /** Without a kind, the code is a cell's. */
    AgentStatements(
            Graph graph,
            Setup setup,
            Cell cell,
            Statements state,
            Expressions expressions,
            Optional<Symbol.Kind> self) {
        this.graph = graph;
        this.setup = setup;
        program = setup.program();
        this.cell = cell;
        this.state = state;
        this.expressions = expressions;
        this.self = self;
        choices = state.choices();
        self.ifPresent(
                kind -> rows.put(kind.self(), graph.opaque(new AgentOp.Self(), Type.Basic.INT, List.of(), Bin.ANY)));
    }

    /** The number under which an attribute's first element is assigned. */
    int numberOf(Symbol.Attribute attribute) {
        return self.isPresent() ? self.get().positionOf(attribute) : Field.numberOf(program, attribute);
    }

    /** What holds under a number until something is assigned. */
    Node unassigned(int number) {
        if (self.isEmpty()) {
            return cell.read(number, Value.Direction.here(program.rank()));
        }
        return number < self.get().values() ? member(self.get().self(), number) : graph.integer(0);
    }

    AgentUpdate conduct(SortedMap<Integer, Node> assigned, long place) {
        Symbol.Kind kind = self.orElseThrow();
        SortedMap<Integer, Node> values = new TreeMap<>(assigned.headMap(kind.values()));
        values.entrySet().removeIf(each -> each.getValue() == unassigned(each.getKey()));
        IntFunction<Node> decided = number -> assigned.getOrDefault(number, graph.integer(0));
        SortedMap<Integer, Node> targets = new TreeMap<>();
        Node moves = graph.truth(true);
        for (int axis = 0; axis < program.rank(); axis++) {
            if (!decided.apply(step(axis)).is(0)) {
                Node target = graph.binary(BinaryOp.ADD, cell.position(axis), decided.apply(step(axis)));
                Node extent = graph.integer(setup.extents().get(axis));
                boolean isCyclic = program.axes().get(axis).cyclic();
                targets.put(axis, isCyclic ? wrapped(target, extent) : target);
                moves = isCyclic
                        ? moves
                        : graph.and(moves, graph.and(graph.not(isNegative(target)), graph.less(target, extent)));
            }
        }
        SortedMap<Integer, Node> backs = new TreeMap<>();
        Node claims = graph.and(moves, graph.equal(decided.apply(claims()), 1));
        for (int axis : List.copyOf(targets.keySet())) {
            targets.put(axis, graph.select(moves, targets.get(axis), cell.position(axis)));
            if (!claims.is(0)) {
                backs.put(
                        axis,
                        graph.select(claims, graph.unary(UnaryOp.NEGATE, decided.apply(step(axis))), graph.integer(0)));
            }
        }
        return new AgentUpdate(kind, values, decided.apply(dies()), targets, backs, place);
    }

    private Node wrapped(Node position, Node extent) {
        long cells = extent.range().lo();
        if (Long.bitCount(cells) == 1) {
            return graph.and(position, graph.integer(cells - 1));
        }
        Node near = position.range().within(-cells, 2 * cells - 1)
                ? position
                : graph.binary(BinaryOp.REMAINDER, position, extent);
        return graph.select(
                isNegative(near),
                graph.add(near, cells),
                graph.select(graph.less(near, extent), near, graph.add(near, -cells)));
    }

    private Node isNegative(Node number) {
        return graph.less(number, graph.integer(0));
    }

    Node member(Symbol.Agent agent, int number) {
        Type type = Field.of(agent.kind().attributes()).get(number).type();
        Range range = type instanceof Type.Enumeration enumeration
                ? Range.between(0, enumeration.values().size() - 1)
                : type == Type.Basic.BOOL ? Range.TRUTH : Range.ANY;
        return graph.opaque(
                new AgentOp.Member(agent.kind(), number),
                type.isReal() ? Graph.held(type) : Type.Basic.INT,
                List.of(rows.get(agent)),
                range);
    }

    Node order(Expr.Order order) {
        return graph.opaque(
                new AgentOp.Order(order.first().kind(), order.second().kind()),
                Type.Basic.INT,
                List.of(rows.get(order.first()), rows.get(order.second())),
                Range.between(-1, 1));
    }

    void run(Stmt.WithAgents statement) {
        if (statement instanceof Stmt.Visit visit) {
            visit(visit);
        } else if (statement instanceof Stmt.Spawn spawn) {
            spawn(spawn);
        } else if (statement instanceof Stmt.Move move) {
            move(move);
        } else {
            state.store(dies(), graph.integer(1));
        }
    }

    void populate(Stmt.ForEach loop) {
        ValueSet.Interval range = (ValueSet.Interval) loop.set();
        long first = setup.constant(range.first()).asLong();
        long count = setup.constant(range.last()).asLong() - first + 1;
        if (count > 0) {
            Node turn = graph.variable(Type.Basic.INT, Range.between(0, count - 1));
            state.rolled(graph.integer(count), Optional.empty(), turn, range.span(), () -> {
                state.bind(loop.variable(), new Lowered.Scalar(graph.add(turn, first)));
                state.run(loop.body());
            });
        }
    }

    private int dies() {
        return self.orElseThrow().values();
    }

    private int claims() {
        return dies() + 1;
    }

    private int step(int axis) {
        return dies() + 2 + axis;
    }

    private void move(Stmt.Move move) {
        Lowered direction = expressions.lower(move.direction());
        Node free = move.claims()
                ? graph.equal(
                        read(
                                new Bin(self.orElseThrow(), false),
                                direction,
                                count -> graph.convert(Type.Basic.INT, graph.less(graph.integer(0), count))),
                        0)
                : graph.truth(true);
        for (int axis = 0; axis < program.rank(); axis++) {
            state.store(
                    step(axis),
                    graph.select(free, choices.offset(direction, axis).node(), graph.integer(0)));
        }
        state.store(claims(), graph.integer(move.claims() ? 1 : 0));
    }

    private Node read(Bin bin, Lowered direction, UnaryOperator<Node> use) {
        return choices.byDirection(
                        direction,
                        (offset, truth) -> new Lowered.Scalar(use.apply(cell.read(bin.field(program), offset))))
                .node();
    }

    private void spawn(Stmt.Spawn spawn) {
        List<Node> values = new ArrayList<>();
        for (Field field : Field.of(spawn.kind().attributes())) {
            values.add(graph.constant(
                    field.type().isReal() ? Graph.held(field.type()) : Type.Basic.INT, Value.zero(field.type(), 0)));
        }
        for (Stmt.Assign assign : spawn.assignments()) {
            Node index = expressions.index(assign.index(), assign.target().elements());
            int first = spawn.kind().positionOf((Symbol.Attribute) assign.target());
            Node value = graph.stored(state.assigned(assign, index, i -> values.get(first + i)));
            for (int i = 0; i < assign.target().elements(); i++) {
                values.set(first + i, graph.select(graph.equal(index, i), value, values.get(first + i)));
            }
        }
        if (!state.reached().is(0)) {
            state.perform(new Action.Spawn(state.reached(), spawn.kind(), values));
        }
    }

    private void visit(Stmt.Visit visit) {
        Symbol.Kind kind = visit.variable().kind();
        List<Node> heads = new ArrayList<>();
        for (Expr member : expressions.members(Type.Basic.DIR, visit.cells())) {
            heads.add(read(new Bin(kind, true), expressions.lower(member), head -> head));
        }
        if (visit.site().isPresent()) {
            visitOne(visit, heads);
            return;
        }
        for (int i = 0; i < heads.size(); i++) {
            Node head = heads.get(i);
            Node row = graph.variable(Type.Basic.INT, Bin.ANY);
            rows.put(visit.variable(), row);
            state.inTurn(
                    i,
                    () -> state.rolled(
                            head,
                            Optional.of(new Action.Cursor(kind, row)),
                            graph.variable(Type.Basic.INT, Bin.ANY),
                            visit.variable().span(),
                            () -> state.run(visit.body())));
        }
    }

    private void visitOne(Stmt.Visit visit, List<Node> heads) {
        Symbol.Kind kind = visit.variable().kind();
        List<Node> before = new ArrayList<>(List.of(graph.integer(0)));
        for (Node head : heads) {
            Node crowd = graph.opaque(new AgentOp.Crowd(kind), Type.Basic.INT, List.of(head), Bin.ANY);
            before.add(graph.binary(BinaryOp.ADD, before.get(before.size() - 1), crowd));
        }
        Node total = before.get(heads.size());
        Node picked = state.salted().pick(state.place(visit.site().getAsInt()), total);
        Node head = graph.integer(0);
        Node skipped = graph.integer(0);
        for (int i = 0; i < heads.size(); i++) {
            Node earlier = graph.less(picked, before.get(i));
            head = graph.select(earlier, head, heads.get(i));
            skipped = graph.select(earlier, skipped, before.get(i));
        }
        rows.put(
                visit.variable(),
                graph.opaque(
                        new AgentOp.Nth(kind),
                        Type.Basic.INT,
                        List.of(head, graph.binary(BinaryOp.SUBTRACT, picked, skipped)),
                        Bin.ANY));
        state.branch(graph.less(graph.integer(0), total), visit.body(), new Stmt.Block(List.of()));
    }
}

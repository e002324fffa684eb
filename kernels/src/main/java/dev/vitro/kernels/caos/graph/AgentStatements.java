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
import dev.vitro.kernels.caos.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Lowers what only code that meets agents says, for the {@link Statements} around it. */
final class AgentStatements implements Stmt.AgentVisitor {
    /** What an agent decides is assigned as locals are, so that branches and loops treat them alike. */
    private static final Symbol.Local DIES = SymbolicState.hidden("dies", Type.Basic.INT, 1);

    private static final Symbol.Local CLAIMS = SymbolicState.hidden("claims", Type.Basic.INT, 1);

    /** Its step along each axis. */
    private final Symbol.Local steps;

    private final Setup setup;
    private final Program program;
    private final CellInputs cell;
    private final Statements statements;
    private final SymbolicState state;
    private final Graph graph;
    private final Optional<Symbol.Kind> self;
    private final Map<Symbol.Agent, Node> rows = new HashMap<>();

    /** Without a kind, the code is a cell's. */
    AgentStatements(Setup setup, CellInputs cell, Statements statements, Optional<Symbol.Kind> self) {
        this.setup = setup;
        this.cell = cell;
        this.statements = statements;
        this.self = self;
        program = setup.program();
        state = statements.state;
        graph = state.graph;
        steps = SymbolicState.hidden("step", Type.Basic.INT, program.rank());
        self.ifPresent(kind -> rows.put(kind.self(), graph.opaque(Op.Given.SELF, Type.Basic.INT, List.of(), Bin.ANY)));
    }

    void startSection() {
        if (self.isPresent()) {
            List.of(DIES, CLAIMS, steps)
                    .forEach(decision -> state.bind(decision, new Lowered.Scalar(graph.integer(0))));
        }
    }

    /** The number under which an attribute's first element is assigned. */
    int numberOf(Symbol.Attribute attribute) {
        return self.isPresent() ? self.get().positionOf(attribute) : Field.numberOf(program, attribute);
    }

    /** What holds under a number until something is assigned. */
    Node unassigned(int number) {
        return self.isPresent()
                ? member(self.get().self(), number)
                : cell.read(number, DirectionTable.of(graph, Value.Direction.here(program.rank())));
    }

    /** What the section has decided, given the values that it has assigned. */
    AgentUpdate update(SortedMap<Integer, Node> values, long place) {
        SortedMap<Integer, Node> targets = new TreeMap<>();
        Node moves = graph.truth(true);
        for (int axis = 0; axis < program.rank(); axis++) {
            if (!decided(steps, axis).is(0)) {
                Node target = graph.binary(BinaryOp.ADD, cell.position(axis), decided(steps, axis));
                Node extent = graph.integer(setup.extents().get(axis));
                boolean isCyclic = program.axes().get(axis).cyclic();
                targets.put(axis, isCyclic ? wrapped(target, extent) : target);
                moves = isCyclic
                        ? moves
                        : graph.and(moves, graph.and(graph.not(isNegative(target)), graph.less(target, extent)));
            }
        }
        SortedMap<Integer, Node> backs = new TreeMap<>();
        Node claims = graph.and(moves, graph.equal(decided(CLAIMS, 0), 1));
        for (int axis : List.copyOf(targets.keySet())) {
            targets.put(axis, graph.select(moves, targets.get(axis), cell.position(axis)));
            if (!claims.is(0)) {
                backs.put(
                        axis,
                        graph.select(claims, graph.unary(UnaryOp.NEGATE, decided(steps, axis)), graph.integer(0)));
            }
        }
        return new AgentUpdate(self.orElseThrow(), values, decided(DIES, 0), targets, backs, place);
    }

    private void decide(Symbol.Local decision, int element, Node value) {
        state.bind(decision, element, new Lowered.Scalar(value));
    }

    private Node decided(Symbol.Local decision, int element) {
        return state.elements(decision).get(element).node();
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
                new AgentOp.Member(agent.kind(), number), Graph.stored(type), List.of(rows.get(agent)), range);
    }

    Node order(Expr.Order order) {
        return graph.opaque(
                new AgentOp.Order(order.first().kind(), order.second().kind()),
                Type.Basic.INT,
                List.of(rows.get(order.first()), rows.get(order.second())),
                Range.between(-1, 1));
    }

    @Override
    public void visit(Stmt.Die die) {
        decide(DIES, 0, graph.integer(1));
    }

    @Override
    public void visit(Stmt.Move move) {
        Lowered direction = statements.expressions.lower(move.direction());
        Node free = move.claims()
                ? graph.equal(
                        read(
                                new Bin(self.orElseThrow(), false),
                                direction,
                                count -> graph.stored(graph.less(graph.integer(0), count))),
                        0)
                : graph.truth(true);
        for (int axis = 0; axis < program.rank(); axis++) {
            decide(steps, axis, graph.select(free, state.choices.offset(direction, axis), graph.integer(0)));
        }
        decide(CLAIMS, 0, graph.integer(move.claims() ? 1 : 0));
    }

    private Node read(Bin bin, Lowered direction, UnaryOperator<Node> use) {
        return state.choices.number(direction, offset -> use.apply(cell.read(bin.field(program), offset)));
    }

    @Override
    public void visit(Stmt.Spawn spawn) {
        Bindings before = state.bindings.copy();
        List<Node> values = new ArrayList<>();
        Map<Symbol.Variable, Symbol.Local> child = new LinkedHashMap<>();
        for (Symbol.Attribute attribute : spawn.kind().attributes()) {
            Type.Basic type = Graph.stored(attribute.type());
            child.put(attribute, SymbolicState.hidden(attribute.name(), type, attribute.elements()));
            state.bind(child.get(attribute), state.choices.constant(type, Value.zero(type, 0)));
        }
        spawn.assignments().forEach(assign -> statements.assign(child.get(assign.target()), assign));
        child.values().forEach(own -> state.elements(own).forEach(value -> values.add(value.node())));
        state.dropLocalsSince(before);
        if (!state.reached().is(0)) {
            state.actions.add(new Action.Spawn(state.reached(), spawn.kind(), values));
        }
    }

    @Override
    public void visit(Stmt.Visit visit) {
        Expressions.Members cells = statements.expressions.evaluated(Type.Basic.DIR, visit.cells());
        UnaryOperator<Node> head =
                turn -> read(new Bin(visit.variable().kind(), true), cells.at().apply(turn), row -> row);
        Consumer<Node> body = row -> {
            rows.put(visit.variable(), row);
            visit.body().accept(statements);
        };
        if (visit.site().isPresent()) {
            visitOne(
                    visit,
                    IntStream.range(0, cells.count())
                            .mapToObj(graph::integer)
                            .map(head)
                            .toList(),
                    body);
        } else {
            statements.loops.overSet(
                    cells.count(),
                    visit.variable(),
                    turn -> statements.loops.alongList(head.apply(turn), visit.variable(), body));
        }
    }

    private void visitOne(Stmt.Visit visit, List<Node> heads, Consumer<Node> body) {
        Symbol.Kind kind = visit.variable().kind();
        List<Node> before = new ArrayList<>(List.of(graph.integer(0)));
        for (Node head : heads) {
            Node length = graph.opaque(new AgentOp.Length(kind), Type.Basic.INT, List.of(head), Bin.ANY);
            before.add(graph.binary(BinaryOp.ADD, before.get(before.size() - 1), length));
        }
        Node total = before.get(heads.size());
        Node picked = ((Draws.Salted) state.draws).pick(state.place(visit.site().getAsInt()), total);
        Node head = graph.integer(0);
        Node skipped = graph.integer(0);
        for (int i = 0; i < heads.size(); i++) {
            Node earlier = graph.less(picked, before.get(i));
            head = graph.select(earlier, head, heads.get(i));
            skipped = graph.select(earlier, skipped, before.get(i));
        }
        List<Node> operands = List.of(head, graph.binary(BinaryOp.SUBTRACT, picked, skipped));
        Node row = graph.opaque(new AgentOp.Nth(kind), Type.Basic.INT, operands, Bin.ANY);
        state.branch(graph.less(graph.integer(0), total), () -> body.accept(row), () -> {});
    }
}

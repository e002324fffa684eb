package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Limits;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Lowers what only code that meets agents says, for the {@link Statements} around it. */
final class AgentStatements implements Stmt.AgentVisitor {
    /** What an agent decides is assigned as locals are, so that branches and loops treat them alike. */
    private static final Symbol.Local DIES = SymbolicState.hidden("dies", Type.Basic.INT, 1);

    private static final Symbol.Local CLAIMS = SymbolicState.hidden("claims", Type.Basic.INT, 1);

    private static final Symbol.Local CLAIMS_ANY = SymbolicState.hidden("claims_any", Type.Basic.INT, 1);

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

    private final Optional<LiveState> live;

    /** The directions of the moves so far, unless one has no bound. */
    private Optional<Set<Value.Direction>> moves = Optional.of(new LinkedHashSet<>());

    private boolean claimsFar;

    /** Without a kind, the code is a cell's. Only a {@link Turn} has a live state. */
    AgentStatements(
            Setup setup, CellInputs cell, Statements statements, Optional<Symbol.Kind> self, Optional<LiveState> live) {
        this.live = live;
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
        if (self.isPresent() || live.isPresent()) {
            List.of(DIES, CLAIMS, CLAIMS_ANY, steps)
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
        List<Node> way = steps();
        for (int axis = 0; axis < program.rank(); axis++) {
            if (!way.get(axis).is(0)) {
                Node target = graph.binary(BinaryOp.ADD, cell.position(axis), way.get(axis));
                targets.put(axis, program.axes().get(axis).cyclic() ? wrapped(target, extent(axis)) : target);
            }
        }
        Node moves = isInside(way);
        SortedMap<Integer, Node> backs = new TreeMap<>();
        Node claims = graph.and(moves, graph.equal(decided(CLAIMS, 0), 1));
        for (int axis : List.copyOf(targets.keySet())) {
            targets.put(axis, graph.select(moves, targets.get(axis), cell.position(axis)));
            if (!claims.is(0)) {
                backs.put(axis, graph.select(claims, graph.unary(UnaryOp.NEGATE, way.get(axis)), graph.integer(0)));
            }
        }
        return new AgentUpdate(
                self.orElseThrow(), values, decided(DIES, 0), targets, backs, claimsFar, decided(CLAIMS_ANY, 0), place);
    }

    /** What the turn has decided. After a fault its step could be any, so it stays. */
    Turn.Ending ending() {
        List<Node> way = steps();
        Node goes = graph.and(isInside(way), graph.not(state.hasFailed()));
        return new Turn.Ending(
                decided(DIES, 0),
                way.stream()
                        .map(step -> graph.select(goes, step, graph.integer(0)))
                        .toList(),
                decided(CLAIMS, 0),
                decided(CLAIMS_ANY, 0),
                moves);
    }

    /** The step along each axis; along a cyclic one, short enough that adding it to a position cannot wrap. */
    private List<Node> steps() {
        List<Node> way = new ArrayList<>();
        for (int axis = 0; axis < program.rank(); axis++) {
            Node step = decided(steps, axis);
            boolean isLong = program.axes().get(axis).cyclic() && step.range().magnitude() > Limits.REACH;
            way.add(isLong ? graph.binary(BinaryOp.REMAINDER, step, extent(axis)) : step);
        }
        return way;
    }

    /** Whether these offsets lead to no boundary cell. */
    private Node isInside(List<Node> offsets) {
        Node inside = graph.truth(true);
        for (int axis = 0; axis < program.rank(); axis++) {
            if (!program.axes().get(axis).cyclic()) {
                Node target = graph.binary(BinaryOp.ADD, cell.position(axis), offsets.get(axis));
                inside = graph.and(inside, graph.and(graph.not(isNegative(target)), graph.less(target, extent(axis))));
            }
        }
        return inside;
    }

    private Node extent(int axis) {
        return graph.integer(setup.extents().get(axis));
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
        if (live.isPresent()) {
            return live.get().read(new Slot.OfAgent(agent.kind(), number), rows.get(agent), Graph.stored(type), range);
        }
        return graph.opaque(
                new AgentOp.Member(agent.kind(), number), Graph.stored(type), List.of(rows.get(agent)), range);
    }

    Node order(Expr.Order order) {
        return graph.opaque(
                live.isPresent()
                        ? new TurnOp.Order(order.first().kind(), order.second().kind())
                        : new AgentOp.Order(order.first().kind(), order.second().kind()),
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
        boolean isNear = state.choices.isNear(direction);
        moves = moves.filter(some -> isNear);
        moves.ifPresent(some -> some.addAll(state.choices.possible(direction)));
        claimsFar |= move.claims() && !isNear;
        Node free = move.claims() && isNear && live.isEmpty()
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
        decide(CLAIMS_ANY, 0, graph.integer(0));
    }

    @Override
    public void visit(Stmt.ClaimAny claim) {
        moves = Optional.empty();
        List.of(steps, CLAIMS).forEach(decision -> state.bind(decision, new Lowered.Scalar(graph.integer(0))));
        decide(CLAIMS_ANY, 0, graph.integer(1));
    }

    @Override
    public void visit(Stmt.Kill kill) {
        live.orElseThrow().remove(kill.agent().kind(), rows.get(kill.agent()));
    }

    @Override
    public void visit(Stmt.Put put) {
        change(
                put.target(),
                put.value(),
                (condition, slot, direction, value) -> live.orElseThrow()
                        .write(
                                condition,
                                slot,
                                direction.map(live.get()::cell).orElseGet(() -> rowOf(put.target())),
                                value));
    }

    @Override
    public void visit(Stmt.Give give) {
        change(
                give.target(),
                give.amount(),
                (condition, slot, direction, amount) -> state.actions.add(new Action.Give(
                        condition,
                        slot,
                        direction.map(this::offsets).orElseGet(() -> List.of(rowOf(give.target()))),
                        amount)));
    }

    /** A change to one slot: of the cell in a direction, or else of an agent. */
    private interface Change {
        void make(Node condition, Slot slot, Optional<Lowered> direction, Node value);
    }

    /** Makes a change to each element that the target may be. */
    private void change(Expr.Stored target, Expr written, Change change) {
        Symbol.Attribute attribute = target.attribute();
        Node index = statements.expressions.index(target.index(), attribute.elements());
        Optional<Lowered> direction = target instanceof Expr.AttributeValue ofCell
                ? Optional.of(ofCell.direction()
                        .map(selector -> state.choices.near(statements.expressions.lower(selector), attribute.span()))
                        .orElse(DirectionTable.of(graph, Value.Direction.here(program.rank()))))
                : Optional.empty();
        Node value = graph.stored(statements.expressions.scalar(written));
        Node arrives = graph.and(
                state.taken(), direction.map(this::offsets).map(this::isInside).orElse(graph.truth(true)));
        for (int i = Choices.first(index, attribute.elements()); i <= Choices.last(index, attribute.elements()); i++) {
            Node condition = graph.and(arrives, graph.equal(index, i));
            Slot slot = target instanceof Expr.AgentValue member
                    ? new Slot.OfAgent(
                            member.agent().kind(), member.agent().kind().positionOf(attribute) + i)
                    : new Slot.OfCell(Field.numberOf(program, attribute) + i);
            if (!condition.is(0)) {
                change.make(condition, slot, direction, value);
            }
        }
    }

    private Node rowOf(Expr.Stored member) {
        return rows.get(((Expr.AgentValue) member).agent());
    }

    private List<Node> offsets(Lowered direction) {
        return IntStream.range(0, program.rank())
                .mapToObj(axis -> state.choices.offset(direction, axis))
                .toList();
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
        Function<Node, Lowered> direction = turn ->
                state.choices.near(cells.at().apply(turn), visit.variable().span());
        UnaryOperator<Node> head =
                turn -> read(new Bin(visit.variable().kind(), true), direction.apply(turn), row -> row);
        Consumer<Node> body = row -> {
            rows.put(visit.variable(), row);
            visit.body().accept(statements);
        };
        if (visit.site().isPresent()) {
            visitOne(
                    visit,
                    IntStream.range(0, cells.count())
                            .mapToObj(graph::integer)
                            .map(live.isPresent() ? direction.andThen(live.get()::cell) : head)
                            .toList(),
                    body);
        } else {
            statements.loops.overSet(
                    cells.count(),
                    visit.variable(),
                    turn -> statements.loops.alongList(head.apply(turn), visit.variable(), live.isPresent(), body));
        }
    }

    /** Each cell's list is given by its first row, or in a turn by the cell's index. */
    private void visitOne(Stmt.Visit visit, List<Node> heads, Consumer<Node> body) {
        Symbol.Kind kind = visit.variable().kind();
        List<Node> before = new ArrayList<>(List.of(graph.integer(0)));
        for (Node head : heads) {
            Node length = live.isPresent()
                    ? live.get().count(kind, head)
                    : graph.opaque(new AgentOp.Length(kind), Type.Basic.INT, List.of(head), Bin.ANY);
            before.add(graph.binary(BinaryOp.ADD, before.get(before.size() - 1), length));
        }
        Node total = before.get(heads.size());
        Node picked = ((Draws.Salted) state.draws).pick(state.place(visit.site().getAsInt()), total);
        Node head = heads.isEmpty() || live.isEmpty() ? graph.integer(0) : heads.get(0);
        Node skipped = graph.integer(0);
        for (int i = 0; i < heads.size(); i++) {
            Node earlier = graph.less(picked, before.get(i));
            head = graph.select(earlier, head, heads.get(i));
            skipped = graph.select(earlier, skipped, before.get(i));
        }
        Node rest = graph.binary(BinaryOp.SUBTRACT, picked, skipped);
        Node row = live.isPresent() && !heads.isEmpty()
                ? live.get().nth(kind, head, rest)
                : graph.opaque(new AgentOp.Nth(kind), Type.Basic.INT, List.of(head, rest), Bin.ANY);
        state.branch(graph.less(graph.integer(0), total), () -> body.accept(row), () -> {});
    }
}

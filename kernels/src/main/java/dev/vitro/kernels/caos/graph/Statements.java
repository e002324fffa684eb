package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.caos.RandomStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Lowers statements by running them on nodes: loops unroll, calls inline, and both sides of a branch meet in selects. */
final class Statements {
    private final Graph graph;
    private final Choices choices;
    private final Setup setup;

    private final Expressions expressions;
    private final AgentStatements agents;
    private Map<Fault, Node> faults = new LinkedHashMap<>();
    private List<Action> actions = new ArrayList<>();
    private Draws draws;
    private final List<Integer> turns = new ArrayList<>();
    /** The conditions of the branches taken to get here. */
    private final List<Node> path = new ArrayList<>();

    private State state;

    /** Reads what the attribute that is being assigned holds so far. */
    private Supplier<Node> pending;

    /** An element of a local or, without one, what is assigned under a number. */
    record Slot(Optional<Symbol.Local> local, int number) {}

    /** What the statements so far have left. A routine has a result once {@code returned} can hold. */
    private static final class State {
        final Map<Symbol.Local, List<Lowered>> locals = new IdentityHashMap<>();
        final List<Symbol.Local> declared = new ArrayList<>();
        final SortedMap<Integer, Node> assigned = new TreeMap<>();
        Node returned;
        Optional<Lowered> result = Optional.empty();

        State(Node returned) {
            this.returned = returned;
        }

        void declare(Symbol.Local local, List<Lowered> elements) {
            if (locals.put(local, elements) == null) {
                declared.add(local);
            }
        }

        State copy() {
            State copy = new State(returned);
            copy.locals.putAll(locals);
            copy.declared.addAll(declared);
            copy.assigned.putAll(assigned);
            copy.result = result;
            return copy;
        }
    }

    /** For a cell's code that meets no agents. */
    Statements(Graph graph, Setup setup, Cell cell) {
        this(graph, setup, cell, new Draws.OfCells(graph), Optional.empty());
    }

    /** For code that meets agents: that of each agent of a kind, or else a cell's. */
    Statements(Graph graph, Setup setup, Cell cell, Optional<Symbol.Kind> self) {
        this(graph, setup, cell, new Draws.Salted(graph, graph.integer(0)), self);
    }

    private Statements(Graph graph, Setup setup, Cell cell, Draws draws, Optional<Symbol.Kind> self) {
        this.draws = draws;
        this.graph = graph;
        choices = new Choices(graph, draws instanceof Draws.Salted);
        this.setup = setup;

        expressions = new Expressions(graph, setup, cell, this);
        agents = new AgentStatements(graph, setup, cell, this, expressions, self);
        state = new State(graph.truth(false));
    }

    Choices choices() {
        return choices;
    }

    /** Runs a section where a condition holds, and gives the stored values of the fields that it assigns. */
    SortedMap<Integer, Node> section(Node condition, Stmt body) {
        state = new State(graph.truth(false));
        return given(condition, () -> {
            run(body);
            return state.assigned;
        });
    }

    Node value(Expr expr) {
        return expressions.scalar(expr);
    }

    List<Check> checks() {
        List<Check> checks = new ArrayList<>();
        faults.forEach((fault, failed) -> checks.add(new Check(failed, fault)));
        return checks;
    }

    /** These results, after all that the statements have done and checked. */
    Flow flow(List<Node> results) {
        return new Flow(results, checks(), List.copyOf(actions));
    }

    AgentStatements agents() {
        return agents;
    }

    Draws draws() {
        return draws;
    }

    Draws.Salted salted() {
        return (Draws.Salted) draws;
    }

    void perform(Action action) {
        actions.add(action);
    }

    void store(int number, Node value) {
        state.assigned.put(number, value);
    }

    void bind(Symbol.Local variable, Lowered value) {
        state.declare(variable, List.of(value));
    }

    void inTurn(int turn, Runnable lowering) {
        turns.add(turn);
        lowering.run();
        turns.remove(turns.size() - 1);
    }

    /** Lowers a loop that stays one, with the parts of an {@link Action.Loop}. */
    void rolled(Node start, Optional<Action.Cursor> cursor, Node turn, Span span, Runnable body) {
        State before = state;
        Map<Fault, Node> outerFaults = faults;
        List<Action> outerActions = actions;
        Draws.Salted outerDraws = salted();
        draws = outerDraws.in(turn);
        Carries carries = new Carries(graph, span);
        State entry;
        boolean widened;
        do {
            state = before.copy();
            carries.standIns(slot -> held(before, slot)).forEach(this::hold);
            entry = state.copy();
            faults = new LinkedHashMap<>();
            actions = new ArrayList<>();
            body.run();
            widened = false;
            for (Slot slot : slots(before)) {
                widened |= carries.widen(slot, held(entry, slot), held(state, slot));
            }
        } while (widened);
        Flow inner = flow(carries.encoded(slot -> held(state, slot)));
        List<Node> initial = carries.encoded(slot -> held(before, slot));
        List<Action.Carried> carried = IntStream.range(0, initial.size())
                .mapToObj(i -> new Action.Carried(carries.variables().get(i), initial.get(i)))
                .toList();
        state = entry;
        faults = outerFaults;
        actions = outerActions;
        draws = outerDraws;
        perform(new Action.Loop(graph.select(taken(), start, graph.integer(0)), cursor, turn, carried, inner));
    }

    /** All that outlives a loop which was entered in this state. */
    private List<Slot> slots(State before) {
        List<Slot> slots = new ArrayList<>();
        for (Symbol.Local local : before.declared) {
            for (int i = 0; i < local.elements(); i++) {
                slots.add(new Slot(Optional.of(local), i));
            }
        }
        state.assigned.keySet().forEach(number -> slots.add(new Slot(Optional.empty(), number)));
        return slots;
    }

    private Lowered held(State at, Slot slot) {
        return slot.local.isPresent()
                ? at.locals.get(slot.local.get()).get(slot.number)
                : new Lowered.Scalar(latest(at, slot.number));
    }

    private void hold(Slot slot, Lowered value) {
        if (slot.local.isPresent()) {
            List<Lowered> elements = new ArrayList<>(state.locals.get(slot.local.get()));
            elements.set(slot.number, value);
            state.locals.put(slot.local.get(), elements);
        } else {
            store(slot.number, value.node());
        }
    }

    Lowered local(Symbol.Local local, int element) {
        return state.locals.get(local).get(element);
    }

    long place(int site) {
        return RandomStream.place(site, turns);
    }

    <T> T given(Node condition, Supplier<T> lowering) {
        path.add(condition);
        T result = lowering.get();
        path.remove(path.size() - 1);
        return result;
    }

    /** Whether the program gets here, at a cell that counts; code that meets agents runs on no others. */
    Node reached() {
        return draws instanceof Draws.Salted
                ? taken()
                : graph.and(taken(), graph.opaque(Op.Given.OWNED, Type.Basic.BOOL, List.of(), Range.TRUTH));
    }

    void check(Node failed, Fault fault) {
        if (!failed.is(0)
                && !taken().is(0)
                && new Assumption(taken(), true).rangeOf(failed).hi() == 1) {
            faults.put(fault, graph.or(faults.getOrDefault(fault, graph.truth(false)), graph.and(reached(), failed)));
        }
    }

    Lowered call(Symbol.Routine routine, List<Lowered> arguments) {
        State caller = state;
        state = new State(graph.truth(false));
        for (int i = 0; i < arguments.size(); i++) {
            state.declare(routine.arguments().get(i), List.of(arguments.get(i)));
        }
        Lowered result = given(graph.not(caller.returned), () -> {
            run(routine.body());
            return state.result.orElseGet(() -> zero(routine.type()));
        });
        state = caller;
        return result;
    }

    private Node taken() {
        Node taken = graph.not(state.returned);
        for (Node condition : path) {
            taken = graph.and(taken, condition);
        }
        return taken;
    }

    void run(Stmt stmt) {
        if (stmt instanceof Stmt.Block block) {
            for (Stmt each : block.statements()) {
                run(each);
            }
        } else if (stmt instanceof Stmt.Declare declare) {
            state.declare(
                    declare.local(),
                    Collections.nCopies(
                            declare.local().elements(), zero(declare.local().type())));
        } else if (stmt instanceof Stmt.Assign assign) {
            assign(assign);
        } else if (stmt instanceof Stmt.If branch) {
            branch(value(branch.condition()), branch.then(), branch.otherwise());
        } else if (stmt instanceof Stmt.With with) {
            branch(draws.chance(place(with.site()), value(with.probability())), with.then(), with.otherwise());
        } else if (stmt instanceof Stmt.WithAgents action) {
            agents.run(action);
        } else if (stmt instanceof Stmt.ForEach loop && loop.populates()) {
            agents.populate(loop);
        } else if (stmt instanceof Stmt.ForEach loop) {
            loop(loop);
        } else if (stmt instanceof Stmt.ForOne one) {
            expressions.pick(one.variable().type(), one.set(), one.site()).ifPresent(member -> {
                state.declare(one.variable(), List.of(member));
                run(one.body());
            });
        } else {
            Lowered value = expressions.lower(((Stmt.Return) stmt).value());
            state.result = Optional.of(choices.select(state.returned, state.result.orElse(value), value));
            state.returned = graph.truth(true);
        }
    }

    private Lowered zero(Type type) {
        return choices.constant(type, Value.zero(type, setup.program().rank()));
    }

    private void loop(Stmt.ForEach loop) {
        List<Lowered> members = new ArrayList<>();
        for (Expr member : expressions.members(loop.variable().type(), loop.set())) {
            members.add(expressions.lower(member));
        }
        for (int turn = 0; turn < members.size(); turn++) {
            bind(loop.variable(), members.get(turn));
            inTurn(turn, () -> run(loop.body()));
        }
    }

    private void assign(Stmt.Assign assign) {
        int length = assign.target().elements();
        Node index = expressions.index(assign.index(), length);
        Lowered value = assign.target() instanceof Symbol.Attribute attribute
                ? new Lowered.Scalar(assigned(assign, index, i -> latest(state, agents.numberOf(attribute) + i)))
                : expressions.lower(assign.value());
        if (value instanceof Lowered.Scalar && assign.target() instanceof Symbol.Local) {
            value.node().nameIfUnnamed(Optional.of(assign.target().name()));
        }
        for (int i = (int) Math.max(0, index.range().lo());
                i <= Math.min(length - 1, index.range().hi());
                i++) {
            Node chosen = graph.equal(index, i);
            if (assign.target() instanceof Symbol.Local local) {
                hold(new Slot(Optional.of(local), i), choices.select(chosen, value, local(local, i)));
            } else {
                int field = agents.numberOf((Symbol.Attribute) assign.target()) + i;

                state.assigned.put(field, graph.select(chosen, graph.stored(value.node()), latest(state, field)));
            }
        }
    }

    /** The value of an assignment to an attribute, whose elements hold these so far. */
    Node assigned(Stmt.Assign assign, Node index, IntFunction<Node> elements) {
        pending = () -> choices.indexed(index, assign.target().elements(), i -> new Lowered.Scalar(elements.apply(i)))
                .node();
        return value(assign.value());
    }

    Node pending() {
        return pending.get();
    }

    private Node latest(State at, int field) {
        Node assigned = at.assigned.get(field);
        return assigned != null ? assigned : agents.unassigned(field);
    }

    void branch(Node condition, Stmt then, Stmt otherwise) {
        if (condition.isConstant()) {
            run(condition.is(1) ? then : otherwise);
            return;
        }
        State merged = state;
        State yes = side(merged, condition, then);
        State no = side(merged, graph.not(condition), otherwise);
        for (Symbol.Local local : merged.declared) {
            List<Lowered> elements = new ArrayList<>();
            for (int i = 0; i < local.elements(); i++) {
                elements.add(choices.select(
                        condition,
                        yes.locals.get(local).get(i),
                        no.locals.get(local).get(i)));
            }
            merged.locals.put(local, elements);
        }
        SortedSet<Integer> fields = new TreeSet<>(yes.assigned.keySet());
        fields.addAll(no.assigned.keySet());
        for (int field : fields) {
            merged.assigned.put(field, graph.select(condition, latest(yes, field), latest(no, field)));
        }
        merged.returned = graph.select(condition, yes.returned, no.returned);
        merged.result = yes.result.isPresent() && no.result.isPresent()
                ? Optional.of(choices.select(condition, yes.result.get(), no.result.get()))
                : yes.result.isPresent() ? yes.result : no.result;
        state = merged;
    }

    private State side(State before, Node condition, Stmt body) {
        state = before.copy();
        return given(condition, () -> {
            run(body);
            return state;
        });
    }
}

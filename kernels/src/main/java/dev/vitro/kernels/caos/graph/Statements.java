package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Field;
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
import java.util.function.Supplier;

/** Lowers statements by running them on nodes: loops unroll, calls inline, and both sides of a branch meet in selects. */
final class Statements {
    private final Graph graph;
    private final Choices choices;
    private final Setup setup;
    private final Cell cell;
    private final Expressions expressions;
    private final Map<Fault, Node> faults = new LinkedHashMap<>();
    private final List<Integer> turns = new ArrayList<>();
    /** The conditions of the branches taken to get here. */
    private final List<Node> path = new ArrayList<>();

    private State state;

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

    Statements(Graph graph, Setup setup, Cell cell) {
        this.graph = graph;
        this.choices = new Choices(graph);
        this.setup = setup;
        this.cell = cell;
        expressions = new Expressions(graph, setup, cell, this);
        state = new State(graph.truth(false));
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

    /** Whether the program gets here, at a cell that counts. */
    Node reached() {
        return graph.and(taken(), graph.opaque(Op.Given.OWNED, Type.Basic.BOOL, List.of(), Range.TRUTH));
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

    private void run(Stmt stmt) {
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
            branch(graph.chance(place(with.site()), value(with.probability())), with.then(), with.otherwise());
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
            turns.add(turn);
            state.declare(loop.variable(), List.of(members.get(turn)));
            run(loop.body());
            turns.remove(turns.size() - 1);
        }
    }

    private void assign(Stmt.Assign assign) {
        int length = assign.target().elements();
        Node index = expressions.index(assign.index(), length);
        Lowered value = expressions.lower(assign.value());
        if (value instanceof Lowered.Scalar && assign.target() instanceof Symbol.Local) {
            value.node().nameIfUnnamed(Optional.of(assign.target().name()));
        }
        for (int i = (int) Math.max(0, index.range().lo());
                i <= Math.min(length - 1, index.range().hi());
                i++) {
            Node chosen = graph.equal(index, i);
            if (assign.target() instanceof Symbol.Local local) {
                List<Lowered> elements = new ArrayList<>(state.locals.get(local));
                elements.set(i, choices.select(chosen, value, elements.get(i)));
                state.locals.put(local, elements);
            } else {
                int field = Field.numberOf(setup.program(), (Symbol.Attribute) assign.target()) + i;
                Node stored = value.node().isReal() ? value.node() : graph.convert(Type.Basic.INT, value.node());
                state.assigned.put(field, graph.select(chosen, stored, latest(state, field)));
            }
        }
    }

    private Node latest(State at, int field) {
        Node assigned = at.assigned.get(field);
        return assigned != null
                ? assigned
                : cell.read(field, Value.Direction.here(setup.program().rank()));
    }

    private void branch(Node condition, Stmt then, Stmt otherwise) {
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

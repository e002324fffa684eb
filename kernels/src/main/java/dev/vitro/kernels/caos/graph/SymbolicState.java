package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** How far the symbolic run of a section has got: what its variables hold, on which path, and what it has done. */
final class SymbolicState {
    /** Inside a function, whether it has returned and with what. It has no result before a return is seen. */
    static final Symbol.Local RETURNED = hidden("returned", Type.Basic.BOOL, 1);

    static final Symbol.Local RESULT = hidden("result", Type.Basic.INT, 1);

    final Graph graph;
    final Choices choices;

    /** The conditions of the branches taken to get here. */
    private final List<Node> path = new ArrayList<>();

    /** The turns of the loops around here. */
    private final List<Node> turns = new ArrayList<>();

    private final BiFunction<Symbol.Attribute, Integer, Node> unassigned;

    Bindings bindings = new Bindings();
    Draws draws;
    Map<Fault, Node> faults = new LinkedHashMap<>();
    List<Action> actions = new ArrayList<>();

    /** Grows wherever what a {@link Turn} has read may change: at a write, and around a rolled loop's body. */
    int version;

    /** All that a trial of a loop may change. */
    record Mark(Bindings bindings, Map<Fault, Node> faults, List<Action> actions, long work) {}

    /** The function gives an attribute's element, as it is stored, until something is assigned to it. */
    SymbolicState(Graph graph, Program program, Draws draws, BiFunction<Symbol.Attribute, Integer, Node> unassigned) {
        this.graph = graph;
        this.draws = draws;
        this.unassigned = unassigned;
        choices = new Choices(graph, program, meetsAgents());
    }

    /** A variable that no program declares. */
    static Symbol.Local hidden(String name, Type type, int elements) {
        return new Symbol.Local(name, type, OptionalInt.of(elements), null);
    }

    boolean meetsAgents() {
        return draws instanceof Draws.Salted;
    }

    Mark mark() {
        return new Mark(bindings.copy(), new LinkedHashMap<>(faults), List.copyOf(actions), graph.work());
    }

    void reset(Mark mark) {
        bindings = mark.bindings.copy();
        faults = new LinkedHashMap<>(mark.faults);
        actions = new ArrayList<>(mark.actions);
        graph.resetWork(mark.work);
    }

    void bind(Symbol.Variable variable, Lowered value) {
        bindings.put(variable, Collections.nCopies(variable.elements(), value));
    }

    void bind(Symbol.Variable variable, int element, Lowered value) {
        List<Lowered> elements = new ArrayList<>(elements(variable));
        elements.set(element, value);
        bindings.put(variable, elements);
    }

    List<Lowered> elements(Symbol.Variable variable) {
        return elements(bindings, variable);
    }

    List<Lowered> elements(Bindings at, Symbol.Variable variable) {
        if (at.has(variable)) {
            return at.get(variable);
        }
        List<Lowered> elements = new ArrayList<>();
        for (int i = 0; i < variable.elements(); i++) {
            elements.add(new Lowered.Scalar(unassigned.apply((Symbol.Attribute) variable, i)));
        }
        return elements;
    }

    /** Ends a scope that began with those bindings. */
    void dropLocalsSince(Bindings before) {
        bindings.retain(variable -> before.has(variable) || variable == RESULT || variable instanceof Symbol.Attribute);
    }

    /** Runs both sides, and lets them meet in selects. */
    void branch(Node condition, Runnable then, Runnable otherwise) {
        if (condition.isConstant()) {
            (condition.is(1) ? then : otherwise).run();
            return;
        }
        Bindings before = bindings;
        Bindings yes = side(before, condition, then);
        Bindings no = side(before, graph.not(condition), otherwise);
        bindings = new Bindings();
        for (Bindings side : List.of(yes, no)) {
            for (Symbol.Variable variable : side.variables()) {
                if (!bindings.has(variable)) {
                    bindings.put(
                            variable,
                            variable == RESULT && yes.has(RESULT) != no.has(RESULT)
                                    ? side.get(RESULT)
                                    : selected(condition, elements(yes, variable), elements(no, variable)));
                }
            }
        }
    }

    private Bindings side(Bindings before, Node condition, Runnable body) {
        bindings = before.copy();
        return given(condition, () -> {
            body.run();
            dropLocalsSince(before);
            return bindings;
        });
    }

    private List<Lowered> selected(Node condition, List<Lowered> then, List<Lowered> otherwise) {
        if (then == otherwise) {
            return then;
        }
        List<Lowered> elements = new ArrayList<>();
        for (int i = 0; i < then.size(); i++) {
            elements.add(choices.select(condition, then.get(i), otherwise.get(i)));
        }
        return elements;
    }

    <T> T given(Node condition, Supplier<T> lowering) {
        path.add(condition);
        T result = lowering.get();
        path.remove(path.size() - 1);
        return result;
    }

    void inTurn(Node turn, Runnable lowering) {
        turns.add(turn);
        lowering.run();
        turns.remove(turns.size() - 1);
    }

    Place place(int site) {
        return Place.of(site, turns);
    }

    Node returned() {
        return bindings.has(RETURNED) ? bindings.get(RETURNED).get(0).node() : graph.truth(false);
    }

    /** Whether the program gets here. */
    Node taken() {
        Node taken = graph.not(returned());
        for (Node condition : path) {
            taken = graph.and(taken, condition);
        }
        return taken;
    }

    /** The same at a cell that counts; code that meets agents runs on no others. */
    Node reached() {
        return meetsAgents()
                ? taken()
                : graph.and(taken(), graph.opaque(Op.Given.OWNED, Type.Basic.BOOL, List.of(), Range.TRUTH));
    }

    void check(Node failed, Fault fault) {
        if (!failed.is(0)
                && !taken().is(0)
                && new Assumption(taken(), true).rangeOf(failed).hi() == 1) {
            fail(graph.and(reached(), failed), fault);
        }
    }

    /** Whether a check has failed so far; in a rolled loop, within this turn. */
    Node hasFailed() {
        return faults.values().stream().reduce(graph.truth(false), graph::or);
    }

    void fail(Node failed, Fault fault) {
        faults.put(fault, graph.or(faults.getOrDefault(fault, graph.truth(false)), failed));
    }

    /** These results, after all that the statements have done and checked. */
    Flow flow(List<Node> results) {
        List<Check> checks = new ArrayList<>();
        faults.forEach((fault, failed) -> checks.add(new Check(failed, fault)));
        return new Flow(results, checks, List.copyOf(actions));
    }
}

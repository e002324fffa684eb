package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Lowers loops. A loop over a set is unrolled while that stays short, since constants then fold, rows share their loads
 * and bit planes can run it. Any other is rolled: it becomes an {@link Action.Loop}, with the same results.
 *
 * <p>An array that a rolled loop assigns at a computed index lies in private memory while that loop lasts, so variables
 * are read and assigned through this class.
 */
final class Loops {
    /** The most operations that a loop unrolls to: alone, inside a rolled loop, and if it cannot be rolled. */
    private static final int UNROLLED = 4096;

    private static final int UNROLLED_INSIDE = 256;
    private static final int UNROLLED_OF_NEED = 200_000;

    /** How often a body is lowered to find what it carries. A {@code dir} that moves on in each turn never settles. */
    private static final int PASSES = 12;

    private static final int PASSES_OF_NEED = 1000;

    private final SymbolicState state;
    private final Graph graph;

    /** The loops, by their variables, that have been rolled. Trying each again would take time exponential in their depth. */
    private final Set<Symbol> rolled = Collections.newSetFromMap(new IdentityHashMap<>());

    /** For each rolled loop around here, the arrays that it has been seen to assign at a computed index. */
    private final Deque<Set<Symbol.Variable>> indexed = new ArrayDeque<>();

    private final Map<Symbol.Variable, Node> inMemory = new IdentityHashMap<>();

    /** Why the present lowering of the rolled loops around here cannot stand. */
    private Optional<VitroException> refusal = Optional.empty();

    /** How a rolled loop goes round, as in {@link Action.Loop}. The exit is asked for once the loop has its variables. */
    private record Turns(Node start, Node turn, Optional<Action.Cursor> cursor, Optional<Supplier<Action.Exit>> exit) {
        Turns(Node count, Node turn) {
            this(count, turn, Optional.empty(), Optional.empty());
        }

        /** Whether the range of the turn bounds their number. */
        boolean areBounded() {
            return cursor.isEmpty();
        }
    }

    Loops(SymbolicState state) {
        this.state = state;
        graph = state.graph;
    }

    /** A loop over a set. The body is given the turn, from 0. */
    void overSet(int count, Symbol variable, Consumer<Node> body) {
        SymbolicState.Mark start = state.mark();
        Consumer<Node> inTurn = turn -> state.inTurn(turn, () -> body.accept(turn));
        if (!rolled.contains(variable)
                && unroll(start, count, indexed.isEmpty() ? UNROLLED : UNROLLED_INSIDE, inTurn)) {
            return;
        }
        Node turn = graph.turn(count);
        if (count > 1 && roll(new Turns(graph.integer(count), turn), PASSES, () -> inTurn.accept(turn))) {
            rolled.add(variable);
        } else if (!unroll(start, count, UNROLLED_OF_NEED, inTurn)) {
            throw tooManyDirections(spanOf(variable));
        }
    }

    /**
     * A {@code while}, whose condition is lowered where the state stands. Lanes go through it together, and those that
     * are done keep their values.
     */
    void repeat(Supplier<Node> condition, Runnable body, Span span, boolean yields) {
        Bindings before = state.bindings.copy();
        Symbol.Local going = SymbolicState.hidden("going", Type.Basic.BOOL, 1);
        Supplier<Node> goes = () -> state.elements(going).get(0).node();
        // What a cell computes after a fault means nothing, and might never end.
        Runnable test = () -> {
            Node holds = condition.get();
            state.bind(
                    going,
                    new Lowered.Scalar(
                            graph.and(graph.and(holds, graph.not(state.returned())), graph.not(state.hasFailed()))));
        };
        state.inTurn(graph.integer(0), test);
        Node enters = graph.and(state.reached(), goes.get());
        if (!enters.is(0)) {
            state.bind(
                    going,
                    new Lowered.Scalar(
                            state.meetsAgents()
                                    ? enters
                                    : graph.opaque(
                                            Op.LinkedCall.ENTRY, Type.Basic.BOOL, List.of(enters), Range.TRUTH)));
            Node turn = graph.turn(Limits.TURNS);
            Supplier<Action.Exit> exit =
                    () -> new Action.Exit(goes.get(), new Fault(Fault.Kind.ENDLESS_LOOP, span), yields);
            Runnable once = () -> {
                state.inTurn(turn, body);
                state.inTurn(graph.add(turn, 1), test);
            };
            Turns turns = new Turns(graph.integer(Limits.TURNS), turn, Optional.empty(), Optional.of(exit));
            if (!roll(turns, PASSES_OF_NEED, () -> state.branch(goes.get(), once, () -> {}))) {
                throw tooManyDirections(span);
            }
        }
        state.dropLocalsSince(before);
    }

    /** A loop that spawns over a range. */
    void populate(int count, Symbol variable, Consumer<Node> body) {
        if (count > 0) {
            Node turn = graph.variable(Type.Basic.INT, Range.between(0, count - 1));
            salted(new Turns(graph.integer(count), turn), variable, () -> body.accept(turn));
        }
    }

    /** A loop along the list of agents that starts at a row. The body is given each one's row. */
    void alongList(Node head, Symbol.Agent variable, boolean isLive, Consumer<Node> body) {
        Action.Cursor cursor = new Action.Cursor(variable.kind(), graph.variable(Type.Basic.INT, Bin.ANY), isLive);
        salted(
                new Turns(head, graph.variable(Type.Basic.INT, Bin.ANY), Optional.of(cursor), Optional.empty()),
                variable,
                () -> body.accept(cursor.row()));
    }

    /**
     * Any value of the same type, for a read that is refused as its direction has no bounds. A rolled loop finds the
     * ranges of its counters only after a first lowering, so inside one the refusal waits for the last.
     */
    Lowered standIn(Lowered like, VitroException unbounded) {
        if (indexed.isEmpty() || !(like instanceof Lowered.Scalar)) {
            throw unbounded;
        }
        refusal = refusal.or(() -> Optional.of(unbounded));
        Type.Basic type = like.node().type();
        return new Lowered.Scalar(graph.variable(type, type == Type.Basic.BOOL ? Range.TRUTH : Range.ANY));
    }

    Lowered read(Symbol.Variable variable, Node index) {
        if (!inMemory.containsKey(variable)) {
            return state.choices.indexed(index, variable.elements(), state.elements(variable)::get);
        }
        Node element = graph.element(inMemory.get(variable), index);
        state.actions.add(new Action.Evaluate(element));
        return new Lowered.Scalar(element);
    }

    void write(Symbol.Variable variable, Node index, Lowered value) {
        if (inMemory.containsKey(variable)) {
            Node taken = state.taken();
            Node kept = (taken.is(1) ? value : state.choices.select(taken, value, read(variable, index))).node();
            state.actions.add(new Action.Store(inMemory.get(variable), index, kept));
            return;
        }
        int length = variable.elements();
        if (value instanceof Lowered.Scalar && state.choices.isComputed(index, length)) {
            indexed.forEach(arrays -> arrays.add(variable));
        }
        List<Lowered> elements = new ArrayList<>(state.elements(variable));
        for (int i = Choices.first(index, length); i <= Choices.last(index, length); i++) {
            elements.set(i, state.choices.select(graph.equal(index, i), value, elements.get(i)));
        }
        state.bindings.put(variable, elements);
    }

    /** Gives up, and undoes what it did, once the turns so far have taken more work than this. */
    private boolean unroll(SymbolicState.Mark start, int count, int most, Consumer<Node> body) {
        for (int turn = 0; turn < count; turn++) {
            if (graph.work() - start.work() + turn > most) {
                state.reset(start);
                return false;
            }
            body.accept(graph.integer(turn));
        }
        state.dropLocalsSince(start.bindings());
        return true;
    }

    private void salted(Turns turns, Symbol variable, Runnable body) {
        Draws.Salted outer = (Draws.Salted) state.draws;
        state.draws = outer.in(turns.turn);
        if (!roll(turns, PASSES_OF_NEED, body)) {
            throw tooManyDirections(spanOf(variable));
        }
        state.draws = outer;
    }

    /** Lowers the body again and again until it is known what a turn changes, or else undoes it all. */
    private boolean roll(Turns turns, int passes, Runnable body) {
        SymbolicState.Mark before = state.mark();
        Set<Symbol.Variable> seen = new LinkedHashSet<>();
        Map<Symbol.Variable, Node> arrays = new LinkedHashMap<>();
        Carries carries = new Carries(state, before.bindings(), turns.turn, turns.areBounded());
        boolean settled = false;
        Optional<VitroException> earlier = refusal;
        indexed.push(seen);
        for (int pass = 0; pass < passes && !settled; pass++) {
            state.reset(new SymbolicState.Mark(before.bindings(), Map.of(), List.of(), before.work()));
            refusal = earlier;
            carries.bindVariables();
            state.version++;
            Bindings entry = state.bindings.copy();
            body.run();
            state.dropLocalsSince(entry);
            seen.removeIf(array -> inMemory.containsKey(array) || !entry.has(array) && array instanceof Symbol.Local);
            for (Symbol.Variable array : seen) {
                arrays.put(
                        array,
                        graph.array(
                                state.elements(before.bindings(), array).stream()
                                        .map(Lowered::node)
                                        .toList(),
                                true));
            }
            inMemory.putAll(arrays);
            if (seen.isEmpty()) {
                settled = carries.settle(entry);
            } else {
                carries = new Carries(state, before.bindings(), turns.turn, turns.areBounded());
            }
        }
        indexed.pop();
        state.version++;
        arrays.keySet().forEach(inMemory::remove);
        if (settled && indexed.isEmpty() && refusal.isPresent()) {
            throw refusal.get();
        } else if (settled) {
            finish(before, arrays, carries, turns);
        } else {
            refusal = earlier;
            state.reset(before);
        }
        return settled;
    }

    /** Makes the loop from its body, which is what the state has done, and goes on after it. */
    private void finish(SymbolicState.Mark before, Map<Symbol.Variable, Node> arrays, Carries carries, Turns turns) {
        List<Action.Carried> carried = carries.carried();
        Flow body = state.flow(carries.nextValues());
        List<Node> next = new ArrayList<>(body.results());
        state.reset(new SymbolicState.Mark(before.bindings(), before.faults(), before.actions(), graph.work()));
        for (Check check : body.checks()) {
            Node failed = graph.variable(Type.Basic.BOOL, Range.TRUTH);
            carried.add(new Action.Carried(failed, graph.truth(false)));
            next.add(graph.or(failed, check.failed()));
            state.fail(failed, check.fault());
        }
        Node start = state.meetsAgents() ? graph.select(state.taken(), turns.start, graph.integer(0)) : turns.start;
        arrays.values().forEach(array -> state.actions.add(new Action.Evaluate(array)));
        carries.bindResults();
        if (!next.isEmpty() || !body.actions().isEmpty() || turns.exit.isPresent()) {
            state.actions.add(new Action.Loop(
                    start,
                    turns.cursor,
                    turns.turn,
                    carried,
                    new Flow(next, List.of(), body.actions()),
                    turns.exit.map(Supplier::get)));
        }
        arrays.forEach((variable, array) -> state.bindings.put(
                variable,
                IntStream.range(0, variable.elements())
                        .<Lowered>mapToObj(i -> new Lowered.Scalar(graph.element(array, graph.integer(i))))
                        .toList()));
    }

    private static Span spanOf(Symbol variable) {
        return variable instanceof Symbol.Agent agent ? agent.span() : ((Symbol.Local) variable).span();
    }

    private static VitroException tooManyDirections(Span span) {
        return VitroException.refused(Diagnostic.error(span, "this loop can give a `dir` too many different values")
                .withHelp("add up offsets in an `int`, and choose the direction after the loop"));
    }
}

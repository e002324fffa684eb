package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The values that one turn of a rolled loop hands to the next. The body is lowered with a variable for everything that
 * it was seen to change, until it changes nothing else. If the turns have a bound, it is then lowered once more with
 * what that showed: a count keeps a narrow range, and a counter such as {@code k++} is computed from the turn.
 */
final class Carries {
    private final SymbolicState state;
    private final Graph graph;
    private final Node turn;
    private final Bindings before;
    private final Map<Symbol.Variable, SortedMap<Integer, Carry>> carries = new LinkedHashMap<>();
    private boolean mayRefine;

    /** An element of a variable. */
    private final class Carry {
        final Lowered initial;

        /** What a {@code dir} may hold; its variable is a position among these. */
        List<Value.Direction> directions = List.of();

        Range range;
        OptionalInt stride = OptionalInt.empty();
        Node variable;
        Lowered next;

        Carry(Lowered initial) {
            this.initial = initial;
            range = isNumber() && initial.node().type() == Type.Basic.BOOL ? Range.TRUTH : Range.ANY;
        }

        boolean isNumber() {
            return initial instanceof Lowered.Scalar;
        }

        /** Its value after so many turns, or while the variable holds it. */
        Lowered after(Node turns) {
            if (stride.isPresent()) {
                Node gone = graph.binary(BinaryOp.MULTIPLY, turns, graph.integer(stride.getAsInt()));
                return new Lowered.Scalar(graph.binary(BinaryOp.ADD, initial.node(), gone));
            }
            return isNumber() ? new Lowered.Scalar(variable) : state.choices.among(variable, directions);
        }

        Node encoded(Lowered value) {
            return isNumber() ? value.node() : state.choices.number(value, table -> table.indexIn(graph, directions));
        }

        /** Whether the list of directions has grown. */
        boolean widen() {
            Set<Value.Direction> all = new LinkedHashSet<>(directions);
            if (!isNumber()) {
                all.addAll(state.choices.possible(initial));
                all.addAll(state.choices.possible(next));
                range = Range.between(0, all.size() - 1);
            }
            boolean grew = all.size() > directions.size();
            directions = List.copyOf(all);
            return grew;
        }

        /** Whether more is now known of an integer. */
        boolean refine() {
            if (!isNumber() || variable.type() != Type.Basic.INT) {
                return false;
            }
            Growth growth = new Growth(variable, initial.node().range(), next.node());
            stride = growth.stride();
            range = growth.rangeWithin(turn.range().hi() + 1);
            return stride.isPresent() || !range.mayWrap();
        }
    }

    Carries(SymbolicState state, Bindings before, Node turn, boolean isBounded) {
        this.state = state;
        this.before = before;
        this.turn = turn;
        graph = state.graph;
        mayRefine = isBounded;
    }

    /** Binds what changes to fresh variables, at the start of a turn. */
    void bindVariables() {
        carries.forEach((symbol, elements) -> elements.values().forEach(carry -> {
            carry.variable =
                    graph.variable(carry.isNumber() ? carry.initial.node().type() : Type.Basic.INT, carry.range);
            carry.variable.nameIfUnnamed(Optional.of(symbol.name()));
        }));
        bindAfter(turn);
    }

    /** Binds it to its values after the loop. */
    void bindResults() {
        bindAfter(graph.integer(turn.range().hi() + 1));
    }

    /** Notes what a turn that began with those bindings has made of them, and says whether this lowering can stand. */
    boolean settle(Bindings entry) {
        boolean widened = false;
        for (Symbol.Variable symbol : state.bindings.variables()) {
            List<Lowered> old = state.elements(entry, symbol);
            List<Lowered> next = state.elements(symbol);
            List<Lowered> initial = state.elements(before, symbol);
            for (int i = 0; i < next.size(); i++) {
                Carry carry = carries.containsKey(symbol) ? carries.get(symbol).get(i) : null;
                if (carry == null && !old.get(i).equals(next.get(i))) {
                    carry = new Carry(initial.get(i));
                    carries.computeIfAbsent(symbol, same -> new TreeMap<>()).put(i, carry);
                    widened = true;
                }
                if (carry != null) {
                    carry.next = next.get(i);
                    widened |= carry.widen();
                }
            }
        }
        if (!widened && mayRefine) {
            mayRefine = false;
            for (Carry carry : inVariables()) {
                widened |= carry.refine();
            }
        }
        return !widened;
    }

    List<Action.Carried> carried() {
        List<Action.Carried> carried = new ArrayList<>();
        inVariables().forEach(carry -> carried.add(new Action.Carried(carry.variable, carry.encoded(carry.initial))));
        return carried;
    }

    List<Node> nextValues() {
        return inVariables().stream().map(carry -> carry.encoded(carry.next)).toList();
    }

    private void bindAfter(Node turns) {
        carries.forEach((symbol, own) -> {
            List<Lowered> elements = new ArrayList<>(state.elements(symbol));
            own.forEach((element, carry) -> elements.set(element, carry.after(turns)));
            state.bindings.put(symbol, elements);
        });
    }

    private List<Carry> inVariables() {
        return carries.values().stream()
                .flatMap(elements -> elements.values().stream())
                .filter(carry -> carry.stride.isEmpty() && !carry.variable.isConstant())
                .toList();
    }
}

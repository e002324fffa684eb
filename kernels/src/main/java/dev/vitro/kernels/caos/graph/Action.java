package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What code that meets agents does, in order, besides computing values. */
public sealed interface Action {
    /** The nodes that it needs. */
    List<Node> roots();

    /** Where the condition holds, a child is born with these stored values. */
    record Spawn(Node condition, Symbol.Kind kind, List<Node> values) implements Action {
        @Override
        public List<Node> roots() {
            return Stream.concat(Stream.of(condition), values.stream()).toList();
        }
    }

    /** A variable, with its value before the loop. Each turn changes it, and it keeps its last value afterwards. */
    record Carried(Node variable, Node initial) {}

    /** The variable that holds the row of the agent that a turn visits. */
    record Cursor(Symbol.Kind kind, Node row) {}

    /**
     * A loop that stays one.
     *
     * @param start with a cursor, the first row of a cell's list; without, the number of turns
     * @param turn the variable that counts from 0
     * @param body its results are the next values of the carried variables
     */
    record Loop(Node start, Optional<Cursor> cursor, Node turn, List<Carried> carried, Flow body) implements Action {
        @Override
        public List<Node> roots() {
            List<Node> roots = new ArrayList<>(List.of(start));
            carried.forEach(each -> roots.add(each.initial()));
            roots.addAll(body.roots());
            return roots;
        }
    }
}

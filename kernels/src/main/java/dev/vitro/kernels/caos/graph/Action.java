package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a flow does, in order, besides computing values. */
public sealed interface Action {
    /** The nodes that it needs. */
    List<Node> roots();

    void accept(Visitor visitor);

    interface Visitor {
        void visit(Evaluate action);

        void visit(Store action);

        void visit(Spawn action);

        void visit(Loop action);

        void visit(Give action);

        void visit(Write action);

        void visit(Remove action);
    }

    /** Computes a node now: an array that is about to take stores, or an element that they could change. */
    record Evaluate(Node node) implements Action {
        @Override
        public List<Node> roots() {
            return List.of(node);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Changes an element of an {@link Op.Array}; any of them for an index outside. */
    record Store(Node array, Node index, Node value) implements Action {
        @Override
        public List<Node> roots() {
            return List.of(array, index, value);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Where the condition holds, a child is born with these stored values. */
    record Spawn(Node condition, Symbol.Kind kind, List<Node> values) implements Action {
        @Override
        public List<Node> roots() {
            return Stream.concat(Stream.of(condition), values.stream()).toList();
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /**
     * Where the condition holds, which it never does for a boundary cell, an amount is added when the section ends.
     *
     * @param receiver an agent's row, or the offset of a cell along each of the program's axes
     */
    record Give(Node condition, Slot slot, List<Node> receiver, Node amount) implements Action {
        @Override
        public List<Node> roots() {
            return Stream.concat(Stream.of(condition, amount), receiver.stream())
                    .toList();
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** In a {@link Turn}, where the condition holds, stores a value of this range at a cell's index or in an agent's row. */
    record Write(Node condition, Slot slot, Node owner, Node value, Range range) implements Action {
        @Override
        public List<Node> roots() {
            return List.of(condition, owner, value);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** In a {@link Turn}, where the condition holds, removes the agent in a row unless it is gone already. */
    record Remove(Node condition, Symbol.Kind kind, Node row) implements Action {
        @Override
        public List<Node> roots() {
            return List.of(condition, row);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** A variable, with its value before the loop. Each turn changes it, and it keeps its last value afterwards. */
    record Carried(Node variable, Node initial) {}

    /** The variable that holds the row of the agent that a turn visits. In a {@link Turn} the list is live: agents may leave it meanwhile. */
    record Cursor(Symbol.Kind kind, Node row, boolean isLive) {}

    /**
     * Ends a loop early, once {@code going} holds for no cell. If it still holds after the last turn, that is the fault.
     *
     * @param yields whether the loop may also give up once any cell has failed, which changes its results
     */
    record Exit(Node going, Fault fault, boolean yields) {}

    /**
     * A rolled loop.
     *
     * @param start with a cursor, the first row of a cell's list; without, the number of turns
     * @param turn the variable that counts from 0
     * @param body its results are the next values of the carried variables, among which are its faults
     */
    record Loop(Node start, Optional<Cursor> cursor, Node turn, List<Carried> carried, Flow body, Optional<Exit> exit)
            implements Action {
        @Override
        public List<Node> roots() {
            List<Node> roots = new ArrayList<>(List.of(start));
            carried.forEach(each -> roots.add(each.initial()));
            exit.ifPresent(early -> roots.add(early.going()));
            roots.addAll(body.roots());
            return roots;
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }
}

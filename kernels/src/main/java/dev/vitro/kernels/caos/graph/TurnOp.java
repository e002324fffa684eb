package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;
import java.util.List;

/**
 * What only a {@link Turn} computes. Its reads see its own writes, so an {@link Action.Evaluate} fixes when each is made,
 * and those between which anything may change differ in their version.
 */
public sealed interface TurnOp extends Op {
    <T> T dispatch(TurnVisitor<T> visitor);

    @Override
    default <T> T accept(Visitor<T> visitor) {
        return visitor.visit(this);
    }

    interface TurnVisitor<T> {
        T visit(Cell op);

        T visit(Read op);

        T visit(Nth op);

        T visit(Order op);
    }

    /** The index of the cell at the operands' offsets, one for each of the program's axes, which are those of one of the options. */
    record Cell(List<Value.Direction> options) implements TurnOp {
        @Override
        public <T> T dispatch(TurnVisitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** What the cell with the operand's index, or the agent in its row, holds now. */
    record Read(Slot slot, int version) implements TurnOp {
        @Override
        public <T> T dispatch(TurnVisitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** The row of the agent on a cell, the first operand, that has so many before it. */
    record Nth(Symbol.Kind kind, int version) implements TurnOp {
        @Override
        public <T> T dispatch(TurnVisitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** As {@link AgentOp.Order}, where either may be a child that has no identity yet. */
    record Order(Symbol.Kind first, Symbol.Kind second) implements TurnOp {
        @Override
        public <T> T dispatch(TurnVisitor<T> visitor) {
            return visitor.visit(this);
        }
    }
}

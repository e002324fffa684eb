package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Symbol;

/** What only code that meets agents computes. An agent is known by its row in its kind's table, and row 0 is nobody. */
public sealed interface AgentOp extends Op {
    <T> T dispatch(AgentVisitor<T> visitor);

    @Override
    default <T> T accept(Visitor<T> visitor) {
        return visitor.visit(this);
    }

    interface AgentVisitor<T> {
        T visit(Member op);

        T visit(Order op);

        T visit(Length op);

        T visit(Nth op);

        T visit(AgentDraw op);
    }

    /** The old value with this number of the agent in the operand's row. */
    record Member(Symbol.Kind kind, int value) implements AgentOp {
        @Override
        public <T> T dispatch(AgentVisitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** -1, 0 or 1, by the identities of the agents in the operands' rows. */
    record Order(Symbol.Kind first, Symbol.Kind second) implements AgentOp {
        @Override
        public <T> T dispatch(AgentVisitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** The length of the list that starts at the operand. */
    record Length(Symbol.Kind kind) implements AgentOp {
        @Override
        public <T> T dispatch(AgentVisitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** The row that lies so many, the second operand, down the list that starts at the first. */
    record Nth(Symbol.Kind kind) implements AgentOp {
        @Override
        public <T> T dispatch(AgentVisitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** Of the {@link AgentStream}: as an int its digits, and as a real a normal one. The operands are the salt, and then the turns of a {@link Place}. */
    record AgentDraw(long place) implements AgentOp {
        @Override
        public <T> T dispatch(AgentVisitor<T> visitor) {
            return visitor.visit(this);
        }
    }
}

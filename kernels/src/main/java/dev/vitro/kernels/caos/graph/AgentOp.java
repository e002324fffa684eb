package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Symbol;
import java.util.List;

/** What only code that meets agents computes. An agent is known by its row in its kind's table, and row 0 is nobody. */
public sealed interface AgentOp extends Op.OfAgents {
    /** The row of the agent whose code this is. */
    record Self() implements AgentOp {}

    /** Belongs to an {@link Action.Loop}. */
    record Variable(int number) implements AgentOp {}

    /** The old value with this number of the agent in the operand's row. */
    record Member(Symbol.Kind kind, int value) implements AgentOp {}

    /** -1, 0 or 1, by the identities of the agents in the operands' rows. */
    record Order(Symbol.Kind first, Symbol.Kind second) implements AgentOp {}

    /** The load at the operand's position in the list, all of one field; any of them for a position outside. */
    record Gather(List<Op.Load> loads) implements AgentOp {}

    /** The length of the list that starts at the operand. */
    record Crowd(Symbol.Kind kind) implements AgentOp {}

    /** The row that lies so many, the second operand, down the list that starts at the first. */
    record Nth(Symbol.Kind kind) implements AgentOp {}

    /** {@link AgentStream#digits}; the operand is the salt. */
    record Digits(long place) implements AgentOp {}

    /** {@link AgentStream#normal}; the operand is the salt. */
    record Normal(long place) implements AgentOp {}

    /** Which of so many, the second operand, the digits in the first pick. */
    record Share() implements AgentOp {}
}

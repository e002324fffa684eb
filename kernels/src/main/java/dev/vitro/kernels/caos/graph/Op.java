package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.MathFunction;
import dev.vitro.frontend.caos.model.Value;
import java.util.List;

/** What a node computes from its operands. */
public sealed interface Op {
    record Constant(Value value) implements Op {}

    /** The old value of the field with this number, at an offset along each axis of the {@link Shape}. */
    record Load(int field, List<Integer> offset) implements Op {}

    /** The cell's position, from 0. Only a boundary's init sees positions {@code beyond} the grid. */
    record Position(int axis, boolean beyond) implements Op {}

    /** A value that the launch supplies. */
    enum Given implements Op {
        TIMESTEP,
        TIMESTEPS,
        /** Whether this cell is one that the work item answers for, rather than padding or another's. */
        OWNED,
        /** The cell's value in a file that is being loaded. */
        STAGED
    }

    /** Flips a truth, or a floating-point number's sign. */
    record Negate() implements Op {}

    /** Truths take only {@code & | ^}. A division by zero gives any value: a {@link Check} reports it. */
    record Binary(BinaryOp operator) implements Op {}

    /** The wrapping sum of any number of integers. */
    record Sum() implements Op {}

    /** Operands: a truth, the value if it holds, the value if not. */
    record Select() implements Op {}

    /** To an integer, it truncates and saturates. */
    record Convert() implements Op {}

    record Call(MathFunction function) implements Op {}

    /** The linked function with this number. The first operand says whether to call it at all. */
    record LinkedCall(int function) implements Op {}

    /** The table's entry for the operand's position in {@code domain}. */
    record Lookup(Range domain, List<Value> table) implements Op {}

    /** A probability as the number of sliced draws that fall below it. */
    record Threshold() implements Op {}

    /** A use of the {@link RandomStream}. */
    sealed interface Draw extends Op {
        long place();
    }

    /** Whether the sliced draw is below the operand, a threshold. */
    record Chance(long place) implements Draw {}

    record Pick(long place, int count) implements Draw {}

    record Sample(long place, Expr.Distribution distribution) implements Draw {}

    /** An {@link AgentOp}. */
    sealed interface OfAgents extends Op permits AgentOp {}
}

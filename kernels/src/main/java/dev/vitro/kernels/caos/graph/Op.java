package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.DatasetValues;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.MathFunction;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.UnaryOp;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.RandomStream;
import java.util.List;

/** What a node computes from its operands. */
public sealed interface Op
        permits Op.Pure,
                Op.Constant,
                Op.Argument,
                Op.Load,
                Op.Gather,
                Op.Position,
                Op.Given,
                Op.Uniform,
                Op.Lot,
                Op.Variable,
                Op.Array,
                Op.Element,
                Op.LinkedCall,
                Op.Draw,
                AgentOp,
                TurnOp {
    <T> T accept(Visitor<T> visitor);

    interface Visitor<T> {
        T visit(Constant op);

        T visit(Argument op);

        T visit(Load op);

        T visit(Gather op);

        T visit(Position op);

        T visit(Given op);

        T visit(Uniform op);

        T visit(Lot op);

        T visit(Variable op);

        T visit(Array op);

        T visit(Element op);

        T visit(Datum op);

        T visit(LinkedCall op);

        T visit(Basic op);

        T visit(Binary op);

        T visit(Call op);

        T visit(Lookup op);

        T visit(Chance op);

        T visit(Pick op);

        T visit(Sample op);

        T visit(AgentOp op);

        T visit(TurnOp op);
    }

    record Constant(Value value) implements Op {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * A value that parameters decide, and that kernels read from memory, so that another needs no build. A real one folds as
     * a constant does. An integer one is a chance's threshold, of which only the range is used.
     */
    record Argument(Value value) implements Op {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** The old value of the field with this number, at an offset along each axis of the {@link Shape}. */
    record Load(int field, List<Integer> offset) implements Op {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** A computed read: the load at the operand's position in the list, all of one field; any of them for a position outside. */
    record Gather(List<Load> loads) implements Op {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** The cell's position, from 0. Only a boundary's init sees positions {@code beyond} the grid. */
    record Position(int axis, boolean beyond) implements Op {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** A value that is known only when the kernel runs. */
    enum Given implements Op {
        TIMESTEP,
        TIMESTEPS,
        /** Whether this cell is one that the work item answers for, rather than padding or another's. */
        OWNED,
        /** The cell's value in a file that is being loaded. */
        STAGED,
        /** The row of the agent whose code this is. */
        SELF;

        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** What a {@link UniformSlot} holds. With an operand, it is the one so many further on, among {@code count}; any of them for an index outside. */
    record Uniform(int slot, int count) implements Op {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** The {@link AgentStream#bits} of the drawer in the operand, which no other drawer gets. */
    record Lot(long place) implements Op {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** Belongs to an {@link Action.Loop}. The turn of one over a set is the same for all cells. */
    record Variable(int number, boolean isSameForAll) implements Op {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** The operands in private memory. An array with a number other than 0 takes {@link Action.Store}s. */
    record Array(int number) implements Op {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** Of the first operand, an array, the element at the second; any for an index outside. Reads between which the array may change differ in their version. */
    record Element(int version) implements Op {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** A file's value at the operand's position; any for one outside. The graph never folds it into the kernels. */
    record Datum(DatasetValues values) implements Pure {
        @Override
        public Value apply(Type.Basic type, Type.Basic operandType, List<Value> operands) {
            return values.get((int) Math.max(0, Math.min(operands.get(0).asLong(), values.size() - 1)));
        }

        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** The linked function with this number. The first operand says whether to call it at all. */
    record LinkedCall(int function) implements Op {
        /**
         * Calls nothing, and gives its operand. It begins a {@code while}, which like a linked function runs only for the
         * cells that a work item answers for, and so cannot be recomputed in a halo.
         */
        public static final LinkedCall ENTRY = new LinkedCall(-1);

        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** An operation whose operands alone decide its result. */
    sealed interface Pure extends Op {
        /** The result, of the first type, where the first operand has the second. */
        Value apply(Type.Basic type, Type.Basic operandType, List<Value> operands);
    }

    enum Basic implements Pure {
        /** Flips a truth, or a floating-point number's sign. */
        NEGATE,
        /** The wrapping sum of any number of integers. */
        SUM,
        /** Operands: a truth, the value if it holds, the value if not. */
        SELECT,
        /** A real is truncated, and saturates an {@code int}. A {@code long} must hold it, and keeps its low bits as an {@code int}. */
        CONVERT,
        /** The greatest power of two that a positive, normal number reaches. */
        LEADING_BIT,
        /** A probability as the number of draws of {@link RandomStream#DIGITS} bits that fall below it. */
        THRESHOLD,
        /** Which of so many, the second operand, a draw of that many bits in the first picks. */
        SCALE;

        @Override
        public Value apply(Type.Basic type, Type.Basic operandType, List<Value> operands) {
            Value first = operands.get(0);
            return switch (this) {
                case NEGATE -> (type.isReal() ? UnaryOp.NEGATE : UnaryOp.NOT).apply(type, first);
                case SUM ->
                    new Value.Int(
                            (int) operands.stream().mapToLong(Value::asLong).sum());
                case SELECT -> operands.get(first.isTrue() ? 1 : 2);
                case CONVERT -> first.convertedTo(type);
                case LEADING_BIT -> new Value.Real(Math.scalb(1.0, Math.getExponent(first.asDouble())));
                case THRESHOLD ->
                    new Value.Int((int) (Math.max(0, Math.min(first.asDouble(), 1)) * (1 << RandomStream.DIGITS)));
                case SCALE -> new Value.Int(first.asLong() * operands.get(1).asLong() >> RandomStream.DIGITS);
            };
        }

        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** Truths take only {@code & | ^}. A division by zero gives any value: a {@link Check} reports it. */
    record Binary(BinaryOp operator) implements Pure {
        @Override
        public Value apply(Type.Basic type, Type.Basic operandType, List<Value> operands) {
            boolean byZero =
                    operator.divides() && !type.isReal() && operands.get(1).asLong() == 0;
            return byZero ? operands.get(0) : operator.apply(operandType, operands.get(0), operands.get(1));
        }

        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    record Call(MathFunction function) implements Pure {
        @Override
        public Value apply(Type.Basic type, Type.Basic operandType, List<Value> operands) {
            return function.apply(type, operands);
        }

        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** The table's entry for the operand's position in {@code domain}. */
    record Lookup(Range domain, List<Value> table) implements Pure {
        @Override
        public Value apply(Type.Basic type, Type.Basic operandType, List<Value> operands) {
            long position = operands.get(0).asLong() - domain.lo() >> domain.shift();
            return table.get((int) Math.max(0, Math.min(position, table.size() - 1)));
        }

        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** A use of the {@link RandomStream}. Its last operands are the turns that its place still has to take in: see {@link Place}. */
    sealed interface Draw extends Op {
        long place();
    }

    /** Whether the sliced draw is below the first operand, a threshold. */
    record Chance(long place) implements Draw {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    record Pick(long place, int count) implements Draw {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    record Sample(long place, Expr.Distribution distribution) implements Draw {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }
}

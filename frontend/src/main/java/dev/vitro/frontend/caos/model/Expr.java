package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Span;
import java.util.List;
import java.util.Optional;

/**
 * A checked expression. Constants are literals, every conversion is explicit, and {@code &&} and {@code ||} are
 * conditionals.
 *
 * <p>A draw's {@code site} is its place in the program. Sites count up through the whole program, except that the
 * alternatives of one {@code if}, {@code with}, {@code switch} or {@code ?:} start from the same number: a cell takes
 * only one of them, so they can share random bits.
 */
public sealed interface Expr {
    Type type();

    record Literal(Type type, Value value) implements Expr {}

    record ParameterValue(Symbol.Parameter parameter) implements Expr {
        @Override
        public Type type() {
            return parameter.type();
        }
    }

    /** An expression that is always an {@code int}. */
    sealed interface Whole extends Expr {
        @Override
        default Type type() {
            return Type.Basic.INT;
        }
    }

    record Coordinate(int axis) implements Whole {}

    record Extent(int axis) implements Whole {}

    record Timestep() implements Whole {}

    record Timesteps() implements Whole {}

    record Offset(Expr direction, int axis) implements Whole {}

    /** A position in an array; one outside it stops the run. */
    record Index(Expr position, Span span) {}

    record LocalValue(Symbol.Local local, Optional<Index> index) implements Expr {
        @Override
        public Type type() {
            return local.type();
        }
    }

    /** An attribute as it was before this section, at the cell itself or in a direction. */
    record AttributeValue(Symbol.Attribute attribute, Optional<Index> index, Optional<Expr> direction) implements Expr {
        @Override
        public Type type() {
            return attribute.type();
        }
    }

    record DerivedValue(Symbol.Derived derived, Optional<Expr> direction) implements Expr {
        @Override
        public Type type() {
            return derived.definition().type();
        }
    }

    /** An agent's attribute as it was before this section. */
    record AgentValue(Symbol.Agent agent, Symbol.Attribute attribute, Optional<Index> index) implements Expr {
        @Override
        public Type type() {
            return attribute.type();
        }
    }

    /** The number of agents on the cell. */
    record Count(Symbol.Kind kind) implements Whole {}

    /** -1, 0 or 1, as the first agent's identity is less than, equal to or greater than the second's. */
    record Order(Symbol.Agent first, Symbol.Agent second) implements Whole {}

    record TableValue(Symbol.Table table, Index index) implements Expr {
        @Override
        public Type type() {
            return table.type();
        }
    }

    record Unary(UnaryOp op, Expr operand) implements Expr {
        @Override
        public Type type() {
            return operand.type();
        }
    }

    /** Both operands have one type. The span is where a division by zero is reported. */
    record Binary(Type type, BinaryOp op, Expr left, Expr right, Span span) implements Expr {}

    /** Evaluates only the alternative that it takes. */
    record Conditional(Type type, Expr condition, Expr then, Expr otherwise) implements Expr {}

    /** The span is where a value that the enum lacks is reported. */
    record Convert(Type type, Expr operand, Span span) implements Expr {}

    record MathCall(Type type, MathFunction function, List<Expr> arguments) implements Expr {}

    record LinkedCall(Symbol.Linked function, List<Expr> arguments) implements Expr {
        @Override
        public Type type() {
            return function.type();
        }
    }

    record RoutineCall(Symbol.Routine function, List<Expr> arguments) implements Expr {
        @Override
        public Type type() {
            return function.type();
        }
    }

    /** {@code random()} or {@code normal()}. */
    record Sample(Distribution distribution, int site) implements Expr {
        @Override
        public Type type() {
            return Type.Basic.DOUBLE;
        }
    }

    enum Distribution {
        UNIFORM,
        NORMAL
    }

    /** Evaluates only the member that it picks. The set is never empty. */
    record Choose(Type type, ValueSet set, int site) implements Expr {}

    /** In an observer, the result of the reduction with this position in its list. */
    record Total(Type type, int reduction) implements Expr {}
}

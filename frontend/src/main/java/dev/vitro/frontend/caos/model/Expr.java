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
public sealed interface Expr extends Construct {
    Type type();

    @Override
    List<Expr> children();

    <R> R accept(Visitor<R> visitor);

    interface Visitor<R> {
        R visit(Literal expression);

        R visit(ParameterValue expression);

        R visit(Extent expression);

        R visit(Timestep expression);

        R visit(Timesteps expression);

        R visit(Total expression);

        R visit(Offset expression);

        R visit(Displacement expression);

        R visit(LocalValue expression);

        R visit(GlobalValue expression);

        R visit(TableValue expression);

        R visit(DatasetValue expression);

        R visit(DatasetLength expression);

        R visit(Unary expression);

        R visit(Binary expression);

        R visit(Conditional expression);

        R visit(Convert expression);

        R visit(MathCall expression);

        R visit(RoutineCall expression);

        R visit(AtCell expression);
    }

    interface CellVisitor<R> {
        R visit(Coordinate expression);

        R visit(AttributeValue expression);

        R visit(DerivedValue expression);

        R visit(AgentValue expression);

        R visit(Pending expression);

        R visit(Count expression);

        R visit(Order expression);

        R visit(LinkedCall expression);

        R visit(Sample expression);

        R visit(Choose expression);
    }

    /** An expression that only a cell or an agent can evaluate. */
    sealed interface AtCell extends Expr {
        <R> R dispatch(CellVisitor<R> visitor);

        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** An attribute of a cell or of an agent. */
    sealed interface Stored extends AtCell {
        Symbol.Attribute attribute();

        Optional<Index> index();
    }

    sealed interface Leaf extends Expr {
        @Override
        default List<Expr> children() {
            return List.of();
        }
    }

    /** An expression that is always an {@code int}. */
    sealed interface Whole extends Expr {
        @Override
        default Type type() {
            return Type.Basic.INT;
        }
    }

    /** A use of a function, a table or a {@code let}. */
    sealed interface Use extends Expr {
        Symbol.Defined symbol();
    }

    /** A position in an array; one outside it stops the run. */
    record Index(Expr position, Span span) {
        /** The index's position and the other expression, as far as they are present. */
        static List<Expr> and(Optional<Index> index, Optional<Expr> other) {
            if (index.isEmpty()) {
                return other.isEmpty() ? List.of() : List.of(other.get());
            }
            return other.isEmpty() ? List.of(index.get().position) : List.of(index.get().position, other.get());
        }
    }

    enum Distribution {
        UNIFORM,
        NORMAL
    }

    record Literal(Type type, Value value) implements Leaf {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record ParameterValue(Symbol.Parameter parameter) implements Leaf {
        @Override
        public Type type() {
            return parameter.type();
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Extent(int axis) implements Whole, Leaf {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Timestep() implements Whole, Leaf {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Timesteps() implements Whole, Leaf {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** In an observer or a global section, the result of the reduction with this position in its list. */
    record Total(Type type, int reduction) implements Leaf {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Offset(Expr direction, int axis) implements Whole {
        @Override
        public List<Expr> children() {
            return List.of(direction);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code dir(dx, dy)}. The span is where one that may reach too far is refused. */
    record Displacement(List<Expr> offsets, Span span) implements Expr {
        @Override
        public Type type() {
            return Type.Basic.DIR;
        }

        @Override
        public List<Expr> children() {
            return offsets;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record LocalValue(Symbol.Local local, Optional<Index> index) implements Expr {
        @Override
        public Type type() {
            return local.type();
        }

        @Override
        public List<Expr> children() {
            return Index.and(index, Optional.empty());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record GlobalValue(Symbol.Global global, Optional<Index> index) implements Expr {
        @Override
        public Type type() {
            return global.type();
        }

        @Override
        public List<Expr> children() {
            return Index.and(index, Optional.empty());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record TableValue(Symbol.Table table, List<Index> indices) implements Use {
        @Override
        public Symbol.Defined symbol() {
            return table;
        }

        @Override
        public Type type() {
            return table.type();
        }

        @Override
        public List<Expr> children() {
            return indices.stream().map(Index::position).toList();
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record DatasetValue(Symbol.Dataset dataset, List<Index> indices) implements Expr {
        @Override
        public Type type() {
            return dataset.type();
        }

        @Override
        public List<Expr> children() {
            return indices.stream().map(Index::position).toList();
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** A first length that the file decides. */
    record DatasetLength(Symbol.Dataset dataset) implements Whole, Leaf {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Unary(UnaryOp op, Expr operand) implements Expr {
        @Override
        public Type type() {
            return operand.type();
        }

        @Override
        public List<Expr> children() {
            return List.of(operand);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Both operands have one type. The span is where a division by zero is reported. */
    record Binary(Type type, BinaryOp op, Expr left, Expr right, Span span) implements Expr {
        @Override
        public List<Expr> children() {
            return List.of(left, right);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Evaluates only the alternative that it takes. */
    record Conditional(Type type, Expr condition, Expr then, Expr otherwise) implements Expr {
        @Override
        public List<Expr> children() {
            return List.of(condition, then, otherwise);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** The span is where a value that the enum lacks is reported. */
    record Convert(Type type, Expr operand, Span span) implements Expr {
        @Override
        public List<Expr> children() {
            return List.of(operand);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record MathCall(Type type, MathFunction function, List<Expr> arguments) implements Expr {
        @Override
        public List<Expr> children() {
            return arguments;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record RoutineCall(Symbol.Routine function, List<Expr> arguments) implements Use {
        @Override
        public Symbol.Defined symbol() {
            return function;
        }

        @Override
        public Type type() {
            return function.type();
        }

        @Override
        public List<Expr> children() {
            return arguments;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Coordinate(int axis) implements AtCell, Whole, Leaf {
        @Override
        public <R> R dispatch(CellVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** An attribute as it was before this section, or in a sequential one as it is, at the cell itself or in a direction. */
    record AttributeValue(Symbol.Attribute attribute, Optional<Index> index, Optional<Expr> direction)
            implements Stored {
        @Override
        public Type type() {
            return attribute.type();
        }

        @Override
        public List<Expr> children() {
            return Index.and(index, direction);
        }

        @Override
        public <R> R dispatch(CellVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record DerivedValue(Symbol.Derived derived, Optional<Expr> direction) implements AtCell, Use {
        @Override
        public Symbol.Defined symbol() {
            return derived;
        }

        @Override
        public Type type() {
            return derived.definition().type();
        }

        @Override
        public List<Expr> children() {
            return Index.and(Optional.empty(), direction);
        }

        @Override
        public <R> R dispatch(CellVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** An agent's attribute as it was before this section, or in a sequential one as it is. */
    record AgentValue(Symbol.Agent agent, Symbol.Attribute attribute, Optional<Index> index) implements Stored {
        @Override
        public Type type() {
            return attribute.type();
        }

        @Override
        public List<Expr> children() {
            return Index.and(index, Optional.empty());
        }

        @Override
        public <R> R dispatch(CellVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** In an assignment to an attribute, the value that the section has given that element so far, or else its old one. {@code h += e} is {@code h = Pending + e}. */
    record Pending(Type type) implements AtCell, Leaf {
        @Override
        public <R> R dispatch(CellVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** The number of agents on the cell. */
    record Count(Symbol.Kind kind) implements AtCell, Whole, Leaf {
        @Override
        public <R> R dispatch(CellVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** -1, 0 or 1, as the first agent's identity is less than, equal to or greater than the second's. */
    record Order(Symbol.Agent first, Symbol.Agent second) implements AtCell, Whole, Leaf {
        @Override
        public <R> R dispatch(CellVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record LinkedCall(Symbol.Linked function, List<Expr> arguments) implements AtCell {
        @Override
        public Type type() {
            return function.type();
        }

        @Override
        public List<Expr> children() {
            return arguments;
        }

        @Override
        public <R> R dispatch(CellVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** {@code random()} or {@code normal()}: a {@code double}, or in single precision a {@code float}. */
    record Sample(Type type, Distribution distribution, int site) implements AtCell, Leaf {
        @Override
        public <R> R dispatch(CellVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Evaluates only the member that it picks. The set is never empty. */
    record Choose(Type type, ValueSet set, int site) implements AtCell {
        @Override
        public List<Expr> children() {
            return set.children();
        }

        @Override
        public <R> R dispatch(CellVisitor<R> visitor) {
            return visitor.visit(this);
        }
    }
}

package dev.vitro.kernels.ir;

import java.util.List;

/** A typed expression of OpenCL C. Equal expressions compute the same thing. {@link C} makes the simplest ones. */
public sealed interface CExpr permits Variable, CExpr.Literal, CExpr.Call, CExpr.Member, CExpr.Operation {
    CType type();

    List<CExpr> operands();

    <T> T accept(Visitor<T> visitor);

    interface Visitor<T> {
        T variable(Variable variable);

        T literal(Literal literal);

        T call(Call call);

        T member(Member member);

        T operation(Operation operation);
    }

    /** A number, as its value or a real one's bits; or else a constant that OpenCL or a {@code .cl} file names. */
    record Literal(CType type, long bits, String name) implements CExpr {
        @Override
        public List<CExpr> operands() {
            return List.of();
        }

        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.literal(this);
        }
    }

    /** Of a function or a macro. */
    record Call(CType type, String function, List<CExpr> operands) implements CExpr {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.call(this);
        }
    }

    /** Of a struct or a pointer to one, or some lanes of a vector. */
    record Member(CType type, String name, List<CExpr> operands) implements CExpr {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.member(this);
        }
    }

    record Operation(CType type, Operator operator, List<CExpr> operands) implements CExpr {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.operation(this);
        }
    }

    /** Whether it is this integer. */
    default boolean is(long number) {
        return this instanceof Literal literal
                && literal.name.isEmpty()
                && !literal.type.scalar().isReal()
                && literal.bits == number;
    }

    /** How many operations and leaves it has. */
    default int size() {
        int size = 1;
        for (CExpr operand : operands()) {
            size += operand.size();
        }
        return size;
    }

    /** A number to combine with this value: a vector or a real of its type, and else an int or, if need be, a long. */
    default CExpr constant(long number) {
        return type().lanes() > 1 || type() == Scalar.FLOAT || type() == Scalar.DOUBLE
                ? C.literal(type(), number)
                : C.literal(number == (int) number ? Scalar.INT : Scalar.LONG, number);
    }

    /** A binary operation. One that changes nothing, such as adding 0 to an int, is left out. */
    default CExpr apply(Operator operator, CExpr other) {
        CType type = operator.resultOf(type(), other.type());
        boolean keeps =
                switch (operator) {
                    case ADD, SUBTRACT, SHIFT_LEFT, SHIFT_RIGHT, BIT_OR, BIT_XOR -> other.is(0);
                    case MULTIPLY, DIVIDE -> other.is(1);
                    default -> false;
                };
        if (keeps && type.equals(type()) && (type.isAddress() || !type.scalar().isReal())) {
            return this;
        }
        return new Operation(type, operator, List.of(this, other));
    }

    default CExpr plus(CExpr other) {
        return apply(Operator.ADD, other);
    }

    default CExpr plus(long other) {
        return plus(constant(other));
    }

    default CExpr minus(CExpr other) {
        return apply(Operator.SUBTRACT, other);
    }

    default CExpr minus(long other) {
        return minus(constant(other));
    }

    default CExpr times(CExpr other) {
        return apply(Operator.MULTIPLY, other);
    }

    default CExpr times(long other) {
        return times(constant(other));
    }

    default CExpr dividedBy(CExpr other) {
        return apply(Operator.DIVIDE, other);
    }

    default CExpr dividedBy(long other) {
        return dividedBy(constant(other));
    }

    default CExpr modulo(CExpr other) {
        return apply(Operator.REMAINDER, other);
    }

    default CExpr modulo(long other) {
        return modulo(constant(other));
    }

    default CExpr shiftLeft(CExpr other) {
        return apply(Operator.SHIFT_LEFT, other);
    }

    default CExpr shiftLeft(long other) {
        return shiftLeft(constant(other));
    }

    default CExpr shiftRight(CExpr other) {
        return apply(Operator.SHIFT_RIGHT, other);
    }

    default CExpr shiftRight(long other) {
        return shiftRight(constant(other));
    }

    default CExpr bitAnd(CExpr other) {
        return apply(Operator.BIT_AND, other);
    }

    default CExpr bitAnd(long other) {
        return bitAnd(constant(other));
    }

    default CExpr bitOr(CExpr other) {
        return apply(Operator.BIT_OR, other);
    }

    default CExpr bitXor(CExpr other) {
        return apply(Operator.BIT_XOR, other);
    }

    default CExpr lt(CExpr other) {
        return apply(Operator.LESS, other);
    }

    default CExpr lt(long other) {
        return lt(constant(other));
    }

    default CExpr le(CExpr other) {
        return apply(Operator.LESS_EQUAL, other);
    }

    default CExpr gt(CExpr other) {
        return apply(Operator.GREATER, other);
    }

    default CExpr gt(long other) {
        return gt(constant(other));
    }

    default CExpr ge(CExpr other) {
        return apply(Operator.GREATER_EQUAL, other);
    }

    default CExpr ge(long other) {
        return ge(constant(other));
    }

    default CExpr eq(CExpr other) {
        return apply(Operator.EQUAL, other);
    }

    default CExpr eq(long other) {
        return eq(constant(other));
    }

    default CExpr ne(CExpr other) {
        return apply(Operator.NOT_EQUAL, other);
    }

    default CExpr ne(long other) {
        return ne(constant(other));
    }

    default CExpr and(CExpr other) {
        return apply(Operator.AND, other);
    }

    default CExpr or(CExpr other) {
        return apply(Operator.OR, other);
    }

    default CExpr negated() {
        return unary(Operator.NEGATE);
    }

    default CExpr complement() {
        return unary(Operator.COMPLEMENT);
    }

    default CExpr not() {
        return new Operation(Operator.EQUAL.resultOf(type(), type()), Operator.NOT, List.of(this));
    }

    /** {@code this ? then : otherwise}. A vector selects lane by lane, and needs lanes as wide as theirs. */
    default CExpr select(CExpr then, CExpr otherwise) {
        CType type = then.type().equals(otherwise.type())
                ? then.type()
                : Operator.ADD.resultOf(then.type(), otherwise.type());
        if (type().lanes() > 1
                && (type().lanes() != type.lanes()
                        || type().scalar().bytes() != type.scalar().bytes())) {
            throw new IllegalArgumentException(type() + " cannot select " + type);
        }
        return new Operation(type, Operator.SELECT, List.of(this, then, otherwise));
    }

    /** A cast of a scalar or a pointer, a conversion of each lane, or a scalar in every lane of a vector. */
    default CExpr to(CType type) {
        if (type.equals(type())) {
            return this;
        } else if (type.lanes() == 1 || type().lanes() == 1) {
            return new Operation(type, type.lanes() > 1 ? Operator.COMPOUND : Operator.CONVERT, List.of(this));
        } else if (type.lanes() != type().lanes()) {
            throw new IllegalArgumentException("no conversion of " + type() + " to " + type);
        }
        return !type.scalar().isReal()
                        && !type().scalar().isReal()
                        && type.scalar().bytes() == type().scalar().bytes()
                ? bitsAs(type)
                : new Operation(type, Operator.CONVERT, List.of(this));
    }

    /** The same lanes as another type; an integer keeps its low bits. */
    default CExpr lanesTo(Scalar scalar) {
        return to(scalar.of(type().lanes()));
    }

    /** The same bits as another type of the same size. */
    default CExpr bitsAs(CType type) {
        if (type.lanes() * type.scalar().bytes()
                != type().lanes() * type().scalar().bytes()) {
            throw new IllegalArgumentException(type() + " is not of the size of " + type);
        }
        // A narrow scalar's expression may be an int to C, which `as_` refuses.
        if (type().lanes() == 1 && type.lanes() == 1 && type.scalar().bytes() < Integer.BYTES) {
            return to(type);
        }
        return C.call(type, "as_" + Printer.spelling(type), this);
    }

    /** A lane of a vector, or a scalar itself. */
    default CExpr lane(int lane) {
        return type().lanes() == 1 ? this : member("s" + Integer.toHexString(lane), type().scalar());
    }

    default CExpr member(String name, CType type) {
        return new Member(type, name, List.of(this));
    }

    default CExpr member(Variable member) {
        return member(member.name(), member.type());
    }

    /** An element of an array, or one that a pointer leads to. */
    default CExpr at(CExpr index) {
        return new Operation(type().asPointer().target(), Operator.INDEX, List.of(this, index));
    }

    default CExpr at(long index) {
        return at(constant(index));
    }

    default CExpr dereferenced() {
        return new Operation(type().asPointer().target(), Operator.DEREFERENCE, List.of(this));
    }

    default CExpr address() {
        return new Operation(new CType.Pointer(space(), type()), Operator.ADDRESS, List.of(this));
    }

    /** The vector that starts at this element, which need not be aligned, to read or to assign. */
    default CExpr vector(int lanes) {
        CType type = type().scalar().of(lanes);
        return lanes == 1
                ? this
                : C.call(type, "AT", C.named(CType.VOID, Printer.keyword(space())), C.type(type), this);
    }

    /** {@code this = value}. */
    default CExpr assign(CExpr value) {
        if (this instanceof Literal || !type().accepts(value.type())) {
            throw new IllegalArgumentException("cannot assign " + value.type() + " to " + this);
        }
        return new Operation(type(), Operator.ASSIGN, List.of(this, value));
    }

    /** {@code this++}. */
    default CExpr incremented() {
        return new Operation(type(), Operator.POST_INCREMENT, List.of(this));
    }

    /** {@code this--}. */
    default CExpr decremented() {
        return new Operation(type(), Operator.POST_DECREMENT, List.of(this));
    }

    /** {@code this, next}. */
    default CExpr then(CExpr next) {
        return new Operation(next.type(), Operator.SEQUENCE, List.of(this, next));
    }

    private CExpr unary(Operator operator) {
        return new Operation(Operator.ADD.resultOf(type(), type()), operator, List.of(this));
    }

    /** Where this place lies. */
    private CType.Space space() {
        if (operands().isEmpty()) {
            return CType.Space.PRIVATE;
        }
        CExpr owner = operands().get(0);
        return owner.type().isAddress() ? owner.type().asPointer().space() : owner.space();
    }
}

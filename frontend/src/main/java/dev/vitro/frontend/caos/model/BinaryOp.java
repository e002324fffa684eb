package dev.vitro.frontend.caos.model;

/** An operator with two operands of one type. {@code &&} and {@code ||} are conditionals, and {@code a^b} on directions is {@link #ADD}. */
public enum BinaryOp {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    REMAINDER("%"),
    SHIFT_LEFT("<<"),
    SHIFT_RIGHT(">>"),
    AND("&"),
    OR("|"),
    XOR("^"),
    EQUAL("=="),
    NOT_EQUAL("!="),
    LESS("<"),
    LESS_EQUAL("<="),
    GREATER(">"),
    GREATER_EQUAL(">=");

    private final String symbol;

    BinaryOp(String symbol) {
        this.symbol = symbol;
    }

    public String symbol() {
        return symbol;
    }

    public boolean compares() {
        return compareTo(EQUAL) >= 0;
    }

    public boolean divides() {
        return this == DIVIDE || this == REMAINDER;
    }

    /** The result for operands of the given type. The caller rules out an integer division by zero. */
    public Value apply(Type type, Value left, Value right) {
        if (left instanceof Value.Direction direction) {
            return this == ADD
                    ? direction.plus((Value.Direction) right)
                    : Value.of(left.equals(right) == (this == EQUAL));
        }
        // A double holds more than twice a float's digits, so rounding twice gives the float operation's result.
        Value exact = type.isReal()
                ? onReals(left.asDouble(), right.asDouble())
                : onIntegers(left.asLong(), right.asLong(), type == Type.Basic.LONG ? 63 : 31);
        return compares() ? exact : exact.convertedTo(type);
    }

    private Value onReals(double a, double b) {
        return switch (this) {
            case ADD -> new Value.Real(a + b);
            case SUBTRACT -> new Value.Real(a - b);
            case MULTIPLY -> new Value.Real(a * b);
            case DIVIDE -> new Value.Real(a / b);
            case EQUAL -> Value.of(a == b);
            case NOT_EQUAL -> Value.of(a != b);
            case LESS -> Value.of(a < b);
            case LESS_EQUAL -> Value.of(a <= b);
            case GREATER -> Value.of(a > b);
            case GREATER_EQUAL -> Value.of(a >= b);
            case REMAINDER, SHIFT_LEFT, SHIFT_RIGHT, AND, OR, XOR ->
                throw new IllegalStateException(this + " needs integers");
        };
    }

    private Value onIntegers(long a, long b, int shiftMask) {
        return switch (this) {
            case ADD -> new Value.Int(a + b);
            case SUBTRACT -> new Value.Int(a - b);
            case MULTIPLY -> new Value.Int(a * b);
            case DIVIDE -> new Value.Int(a / b);
            case REMAINDER -> new Value.Int(a % b);
            case SHIFT_LEFT -> new Value.Int(a << (b & shiftMask));
            case SHIFT_RIGHT -> new Value.Int(a >> (b & shiftMask));
            case AND -> new Value.Int(a & b);
            case OR -> new Value.Int(a | b);
            case XOR -> new Value.Int(a ^ b);
            case EQUAL, NOT_EQUAL, LESS, LESS_EQUAL, GREATER, GREATER_EQUAL -> onReals(Long.compare(a, b), 0);
        };
    }
}

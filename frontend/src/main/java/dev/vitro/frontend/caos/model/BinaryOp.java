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
        if (compares()) {
            return Value.of(
                    type.isReal()
                            ? holds(left.asDouble(), right.asDouble())
                            : holds(Long.compare(left.asLong(), right.asLong()), 0));
        }
        // A double holds more than twice a float's digits, so rounding twice gives the float operation's result.
        Value exact = type.isReal()
                ? new Value.Real(onReals(left.asDouble(), right.asDouble()))
                : new Value.Int(onIntegers(left.asLong(), right.asLong(), type == Type.Basic.LONG ? 63 : 31));
        return exact.convertedTo(type);
    }

    private boolean holds(double a, double b) {
        return switch (this) {
            case EQUAL -> a == b;
            case NOT_EQUAL -> a != b;
            case LESS -> a < b;
            case LESS_EQUAL -> a <= b;
            case GREATER -> a > b;
            default -> a >= b;
        };
    }

    private double onReals(double a, double b) {
        return switch (this) {
            case ADD -> a + b;
            case SUBTRACT -> a - b;
            case MULTIPLY -> a * b;
            case DIVIDE -> a / b;
            default -> throw new IllegalStateException(this + " needs integers");
        };
    }

    private long onIntegers(long a, long b, int shiftMask) {
        return switch (this) {
            case ADD -> a + b;
            case SUBTRACT -> a - b;
            case MULTIPLY -> a * b;
            case DIVIDE -> a / b;
            case REMAINDER -> a % b;
            case SHIFT_LEFT -> a << (b & shiftMask);
            case SHIFT_RIGHT -> a >> (b & shiftMask);
            case AND -> a & b;
            case OR -> a | b;
            default -> a ^ b;
        };
    }
}

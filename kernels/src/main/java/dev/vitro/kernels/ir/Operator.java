package dev.vitro.kernels.ir;

/** An operator of OpenCL C. One of greater precedence binds more tightly. */
public enum Operator {
    INDEX("[]", 15),
    POST_INCREMENT("++", 15),
    POST_DECREMENT("--", 15),
    /** A vector from its lanes or from one scalar, or the initialiser of an array or a struct. */
    COMPOUND("{}", 14),
    CONVERT("()", 14),
    NEGATE("-", 14),
    NOT("!", 14),
    COMPLEMENT("~", 14),
    ADDRESS("&", 14),
    DEREFERENCE("*", 14),
    MULTIPLY("*", 13),
    DIVIDE("/", 13),
    REMAINDER("%", 13),
    ADD("+", 12),
    SUBTRACT("-", 12),
    SHIFT_LEFT("<<", 11),
    SHIFT_RIGHT(">>", 11),
    LESS("<", 10),
    LESS_EQUAL("<=", 10),
    GREATER(">", 10),
    GREATER_EQUAL(">=", 10),
    EQUAL("==", 9),
    NOT_EQUAL("!=", 9),
    BIT_AND("&", 8),
    BIT_XOR("^", 7),
    BIT_OR("|", 6),
    AND("&&", 5),
    OR("||", 4),
    SELECT("?:", 3),
    ASSIGN("=", 2),
    SEQUENCE(",", 1);

    final String symbol;
    final int precedence;

    Operator(String symbol, int precedence) {
        this.symbol = symbol;
        this.precedence = precedence;
    }

    boolean isBinary() {
        return precedence <= MULTIPLY.precedence && precedence >= OR.precedence;
    }

    boolean isShift() {
        return precedence == SHIFT_LEFT.precedence;
    }

    boolean isBitwise() {
        return isShift() || this == BIT_AND || this == BIT_XOR || this == BIT_OR;
    }

    boolean isLogical() {
        return this == AND || this == OR;
    }

    boolean compares() {
        return precedence == LESS.precedence || precedence == EQUAL.precedence;
    }

    /** The type of a binary operation. OpenCL converts scalars as C does, but never one vector to another. */
    CType resultOf(CType a, CType b) {
        if (a.isAddress()) {
            return compares() || isLogical() ? Scalar.INT : b.isAddress() ? Scalar.LONG : a.asPointer();
        }
        boolean isReal = a.scalar().isReal() || b.scalar().isReal();
        boolean mismatched = a.lanes() > 1 && b.lanes() > 1 && (isShift() ? a.lanes() != b.lanes() : !a.equals(b));
        if (mismatched || isReal && (isBitwise() || this == REMAINDER)) {
            throw new IllegalArgumentException("no such operation: " + a + " " + symbol + " " + b);
        }
        CType result =
                a.lanes() > 1 ? a : b.lanes() > 1 ? b : a.scalar().promotedWith(isShift() ? Scalar.INT : b.scalar());
        if (compares() || isLogical()) {
            return result.lanes() > 1 ? result.scalar().signed().of(result.lanes()) : Scalar.INT;
        }
        return result;
    }
}

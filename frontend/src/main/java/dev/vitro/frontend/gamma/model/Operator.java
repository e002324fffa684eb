package dev.vitro.frontend.gamma.model;

/** The operators and functions, which print as a program writes them. */
public enum Operator {
    ADD("+", 2),
    SUBTRACT("-", 2),
    MULTIPLY("*", 2),
    DIVIDE("/", 2),
    DIV("div", 2),
    MOD("mod", 2),
    NEGATE("-", 1),
    ABS("abs", 1),
    MIN("min", 2),
    MAX("max", 2),
    SQRT("sqrt", 1),
    FLOOR("floor", 1),
    EXP("exp", 1),
    LOG("log", 1),
    POW("pow", 2),
    LESS("<", 2),
    AT_MOST("<=", 2),
    GREATER(">", 2),
    AT_LEAST(">=", 2),
    EQUAL("=", 2),
    UNEQUAL("!=", 2),
    AND("and", 2),
    OR("or", 2),
    NOT("not", 1);

    private final String spelling;
    private final int arity;

    Operator(String spelling, int arity) {
        this.spelling = spelling;
        this.arity = arity;
    }

    public int arity() {
        return arity;
    }

    public boolean isFunction() {
        return compareTo(ABS) >= 0 && compareTo(POW) <= 0;
    }

    public boolean isComparison() {
        return compareTo(LESS) >= 0 && compareTo(UNEQUAL) <= 0;
    }

    /** Whether it gives a truth, not a value. */
    public boolean isTest() {
        return compareTo(LESS) >= 0;
    }

    /** Whether it always gives a double. */
    public boolean isReal() {
        return this == SQRT || this == EXP || this == LOG || this == POW;
    }

    @Override
    public String toString() {
        return spelling;
    }
}

package dev.vitro.frontend.gamma.model;

/** The operators and functions, which print as a program writes them. */
public enum Operator {
    ADD("+", 2, Category.ARITHMETIC),
    SUBTRACT("-", 2, Category.ARITHMETIC),
    MULTIPLY("*", 2, Category.ARITHMETIC),
    DIVIDE("/", 2, Category.ARITHMETIC),
    DIV("div", 2, Category.INTEGER),
    MOD("mod", 2, Category.INTEGER),
    BIT_AND("&", 2, Category.INTEGER),
    BIT_OR("|", 2, Category.INTEGER),
    BIT_XOR("^", 2, Category.INTEGER),
    SHIFT_LEFT("<<", 2, Category.INTEGER),
    SHIFT_RIGHT(">>", 2, Category.INTEGER),
    NEGATE("-", 1, Category.ARITHMETIC),
    ABS("abs", 1, Category.FUNCTION),
    MIN("min", 2, Category.FUNCTION),
    MAX("max", 2, Category.FUNCTION),
    SQRT("sqrt", 1, Category.REAL_FUNCTION),
    FLOOR("floor", 1, Category.FUNCTION),
    EXP("exp", 1, Category.REAL_FUNCTION),
    LOG("log", 1, Category.REAL_FUNCTION),
    POW("pow", 2, Category.REAL_FUNCTION),
    LESS("<", 2, Category.COMPARISON),
    AT_MOST("<=", 2, Category.COMPARISON),
    GREATER(">", 2, Category.COMPARISON),
    AT_LEAST(">=", 2, Category.COMPARISON),
    EQUAL("=", 2, Category.COMPARISON),
    UNEQUAL("!=", 2, Category.COMPARISON),
    AND("and", 2, Category.CONNECTIVE),
    OR("or", 2, Category.CONNECTIVE),
    NOT("not", 1, Category.CONNECTIVE);

    private enum Category {
        ARITHMETIC,
        INTEGER,
        FUNCTION,
        REAL_FUNCTION,
        COMPARISON,
        CONNECTIVE
    }

    private final String spelling;
    private final int arity;
    private final Category category;

    Operator(String spelling, int arity, Category category) {
        this.spelling = spelling;
        this.arity = arity;
        this.category = category;
    }

    public int arity() {
        return arity;
    }

    public boolean isFunction() {
        return category == Category.FUNCTION || isReal();
    }

    public boolean isComparison() {
        return category == Category.COMPARISON;
    }

    /** Whether it gives a truth, not a value. */
    public boolean isTest() {
        return isComparison() || category == Category.CONNECTIVE;
    }

    public boolean needsIntegers() {
        return category == Category.INTEGER;
    }

    /** Whether it always gives a double. */
    public boolean isReal() {
        return category == Category.REAL_FUNCTION;
    }

    @Override
    public String toString() {
        return spelling;
    }
}

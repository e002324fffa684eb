package dev.vitro.frontend.caos.model;

/** Finds what a condition asks of the time, so that an observer's reductions are made only when they may be needed. */
final class TimeConditions {
    private static final Expr ALWAYS = new Expr.Literal(Type.Basic.BOOL, Value.of(true));
    private static final Expr NEVER = new Expr.Literal(Type.Basic.BOOL, Value.of(false));

    private TimeConditions() {}

    static Expr necessaryFor(Expr condition) {
        if (readsOnlyTime(condition)) {
            return condition;
        } else if (condition instanceof Expr.Conditional choice) {
            Expr then = choice.then();
            if (readsOnlyTime(choice.condition())) {
                return new Expr.Conditional(
                        Type.Basic.BOOL, choice.condition(), necessaryFor(then), necessaryFor(choice.otherwise()));
            } else if (choice.otherwise().equals(NEVER)) {
                // The second operand of `&&` is now evaluated even where the first is false.
                return new Expr.Conditional(
                        Type.Basic.BOOL,
                        necessaryFor(choice.condition()),
                        cannotFail(then) ? necessaryFor(then) : ALWAYS,
                        NEVER);
            }
        }
        return ALWAYS;
    }

    private static boolean readsOnlyTime(Expr condition) {
        return !condition.contains(Expr.GlobalValue.class) && !condition.contains(Expr.Total.class);
    }

    private static boolean cannotFail(Construct code) {
        boolean isSafe = code instanceof Expr.Binary binary
                ? !binary.op().divides()
                        || binary.right() instanceof Expr.Literal divisor
                                && divisor.value().asDouble() != 0
                : code instanceof Expr.Leaf || code instanceof Expr.Conditional || code instanceof Expr.Unary;
        return isSafe && code.children().stream().allMatch(TimeConditions::cannotFail);
    }
}

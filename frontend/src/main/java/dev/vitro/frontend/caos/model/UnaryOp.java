package dev.vitro.frontend.caos.model;

/** An operator with one operand, whose type the result has. */
public enum UnaryOp {
    NEGATE,
    NOT,
    COMPLEMENT;

    public Value apply(Type type, Value operand) {
        if (operand instanceof Value.Direction direction) {
            return direction.opposite();
        }
        if (operand instanceof Value.Real real) {
            return new Value.Real(-real.value());
        }
        return switch (this) {
            case NEGATE -> new Value.Int(-operand.asLong()).convertedTo(type);
            case NOT -> Value.of(!operand.isTrue());
            case COMPLEMENT -> new Value.Int(~operand.asLong());
        };
    }
}

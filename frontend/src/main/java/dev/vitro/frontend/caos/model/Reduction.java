package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Span;

/**
 * A value combined over all cells. The operand is a {@code bool} for {@code cnt}, {@code all} and {@code any}, and
 * otherwise an {@code int}, {@code float} or {@code double}.
 */
public record Reduction(Kind kind, Expr operand, Span span) {
    public enum Kind {
        AVG,
        MIN,
        MAX,
        SUM,
        PROD,
        ALL,
        ANY,
        CNT
    }

    public Type type() {
        return switch (kind) {
            case AVG -> Type.Basic.DOUBLE;
            case MIN, MAX, ALL, ANY -> operand.type();
            case SUM, PROD, CNT -> operand.type().isReal() ? Type.Basic.DOUBLE : Type.Basic.LONG;
        };
    }

    /** Whether a global section must add it up as an {@link OrderlessSum}. */
    public boolean addsReals() {
        return (kind == Kind.SUM || kind == Kind.AVG) && operand.type().isReal();
    }

    /** Whether it has no result over no agents. */
    public boolean needsMembers() {
        return kind == Kind.AVG || kind == Kind.MIN || kind == Kind.MAX;
    }
}

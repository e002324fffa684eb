package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;

/** How the cells' values combine into one total of 64 bits, in any order. */
public enum Fold {
    ADD,
    LEAST,
    GREATEST,
    /** The product of magnitudes, unsigned; it sticks at its greatest value unless a factor is zero. */
    MAGNITUDE,
    REAL_ADD,
    REAL_LEAST,
    REAL_GREATEST,
    REAL_MULTIPLY;

    /** Whether sums of such values fit 32 bits along a tile's rows. */
    public static boolean addsInInts(Range range) {
        return range.magnitude() <= 255;
    }

    public boolean isReal() {
        return compareTo(REAL_ADD) >= 0;
    }

    /** Whether the order of the values decides the total's last bits. */
    public boolean rounds() {
        return this == REAL_ADD || this == REAL_MULTIPLY;
    }

    public Value identity() {
        return switch (this) {
            case ADD -> new Value.Int(0);
            case LEAST -> new Value.Int(Integer.MAX_VALUE);
            case GREATEST -> new Value.Int(Integer.MIN_VALUE);
            case MAGNITUDE -> new Value.Int(1);
            case REAL_ADD -> new Value.Real(0);
            case REAL_LEAST -> new Value.Real(Double.POSITIVE_INFINITY);
            case REAL_GREATEST -> new Value.Real(Double.NEGATIVE_INFINITY);
            case REAL_MULTIPLY -> new Value.Real(1);
        };
    }

    /** In a kernel, for scalars or vectors. */
    public CExpr combine(CExpr a, CExpr b) {
        return switch (this) {
            case ADD, REAL_ADD -> a.plus(b);
            case LEAST -> b.lt(a).select(b, a);
            case GREATEST -> b.gt(a).select(b, a);
            case MAGNITUDE -> C.call(a.type(), "mul_hi", a, b).ne(0).select(a.bitOr(a.complement()), a.times(b));
            case REAL_LEAST -> b.lt(a).bitOr(b.ne(b)).select(b, a);
            case REAL_GREATEST -> b.gt(a).bitOr(b.ne(b)).select(b, a);
            case REAL_MULTIPLY -> a.times(b);
        };
    }

    public Value combine(Value a, Value b) {
        return switch (this) {
            case ADD -> new Value.Int(a.asLong() + b.asLong());
            case LEAST -> new Value.Int(Math.min(a.asLong(), b.asLong()));
            case GREATEST -> new Value.Int(Math.max(a.asLong(), b.asLong()));
            case MAGNITUDE ->
                new Value.Int(
                        b.asLong() != 0 && Long.compareUnsigned(a.asLong(), Long.divideUnsigned(-1, b.asLong())) > 0
                                ? -1
                                : a.asLong() * b.asLong());
            case REAL_ADD -> new Value.Real(a.asDouble() + b.asDouble());
            case REAL_LEAST -> new Value.Real(Math.min(a.asDouble(), b.asDouble()));
            case REAL_GREATEST -> new Value.Real(Math.max(a.asDouble(), b.asDouble()));
            case REAL_MULTIPLY -> new Value.Real(a.asDouble() * b.asDouble());
        };
    }
}

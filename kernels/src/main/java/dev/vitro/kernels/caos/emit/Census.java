package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.ir.CExpr;

/** The layout of the longs in which a block's kernels keep the numbers of its agents, so that the host need not know them. */
public enum Census {
    COUNT,
    /** What the last section would have made of the count, whether or not there was room. */
    WANTED,
    /** The children of the last section, and the identity of the first. */
    BORN,
    FIRST_CHILD,
    /** The cells that were noted when the kind's count was filled. */
    REMEMBERED,
    /** Tells when a prefix sum of births would overflow; see {@code vitro_bound_tally}. */
    BIRTHS_BOUND;

    public static final int ZERO = 0;

    /** Is set when a section's outcome does not fit a table. The kernels then leave all agents alone. */
    public static final int FULL = 1;

    public static final int NEXT_IDENTITY = 2;

    /** The entries of the list of gifts, whether or not it has room for them, and the gifts for other blocks. */
    public static final int GIFTS = 3;

    public static final int FOREIGN_GIFTS = 4;

    /** The agents that claim any empty cell. */
    public static final int CLAIMANTS = 5;

    /** As {@link #BIRTHS_BOUND}. */
    static final int GIFTS_BOUND = 6;

    private static final int SHARED = 7;

    public static int length(int kinds) {
        return SHARED + kinds * values().length;
    }

    /** Its index. */
    public int of(Symbol.Kind kind) {
        return length(kind.number()) + ordinal();
    }

    CExpr at(Symbol.Kind kind) {
        return Variables.CENSUS.at(of(kind));
    }
}

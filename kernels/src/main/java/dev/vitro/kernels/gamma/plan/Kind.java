package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Constant;

/** What a value's 64 bits mean: the integer, the double's bits, or the name's number. The ordinal is its tag. */
public enum Kind {
    INTEGER,
    REAL,
    NAME;

    private static final Kind[] BY_TAG = values();

    public static Kind ofTag(int tag) {
        return BY_TAG[tag];
    }

    public static Kind of(Constant constant) {
        return constant instanceof Constant.Int ? INTEGER : constant instanceof Constant.Real ? REAL : NAME;
    }
}

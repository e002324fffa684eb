package dev.vitro.kernels.caos.plan;

import java.util.Locale;

/** How a grid is stored. */
public enum Representation {
    /** An array for each field, of the narrowest type that its range allows. */
    ARRAYS(0),
    /** An array for each bit of each field, with 32 neighbouring cells in a word, the first in the lowest bit. */
    PLANES(5);

    private final int shift;

    Representation(int shift) {
        this.shift = shift;
    }

    /** Takes a position along the first axis to the index of its element. */
    public int shift() {
        return shift;
    }

    public int cellsPerElement() {
        return 1 << shift;
    }

    /** The elements that this many cells, starting at a whole element, lie in. */
    public int elements(int cells) {
        return cells + cellsPerElement() - 1 >> shift;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

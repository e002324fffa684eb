package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.caos.plan.Plane;
import java.util.List;

/** Where a kernel keeps the elements around the one at index {@code i} of its first row. */
interface Cells {
    /** An old element, at an offset in elements along the first axis and in cells along the others. */
    String old(Plane plane, List<Integer> offset);

    /** Stores the new elements of one of the rows that are updated together. */
    void store(Body body, Plane plane, int row, int lanes, String value);
}

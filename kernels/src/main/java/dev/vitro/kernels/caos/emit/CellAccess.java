package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.ir.CExpr;
import java.util.List;

/** Where a kernel keeps the elements around the first cell of a {@link Body}. */
interface CellAccess {
    /** An old element, at an offset in elements along the first axis and in cells along the others. */
    CExpr old(Plane plane, List<Integer> offset);

    /** Stores the new elements of one of the rows that are updated together. */
    void store(Body body, Plane plane, int row, CExpr value);

    /** Whether one cell has nothing to do with the last, as with agents, so that a branch cannot be predicted. */
    default boolean isScattered() {
        return false;
    }

    /** For the code of a sequential section. */
    default TurnFrame turn() {
        throw new IllegalArgumentException("only a sequential section takes turns");
    }
}

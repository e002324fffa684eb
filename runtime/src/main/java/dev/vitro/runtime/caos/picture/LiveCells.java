package dev.vitro.runtime.caos.picture;

import dev.vitro.kernels.caos.Box;
import java.util.List;

/** A field of a running engine, until that next advances. */
public interface LiveCells extends Cells {
    /** Whether the engine can hold a value of the field's type. Kernels are built for the range that a run can reach. */
    boolean holds(double value);

    /** Gives a value that the engine holds to the cells of boxes that are each part of one row. */
    void paint(List<Box> runs, double value);
}

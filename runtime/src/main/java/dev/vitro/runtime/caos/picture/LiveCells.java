package dev.vitro.runtime.caos.picture;

import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.graph.Range;
import java.util.List;

/** A field of a running engine, until that next advances. */
public interface LiveCells extends Cells {
    /** What the engine can hold, unless the type is real. Kernels are built for the values that a run can reach. */
    Range range();

    default boolean holds(double value) {
        return type().isReal() || range().join(Range.exactly((long) value)).equals(range());
    }

    /** Gives a value that the engine holds to the cells of boxes that are each part of one row. */
    void paint(List<Box> runs, double value);
}

package dev.vitro.runtime.caos.picture;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import java.util.stream.LongStream;

/** One field of a grid, wherever it is kept. Boxes have at least two axes. */
public interface Cells {
    /** The most cells that are read at a time. */
    int RUN = 1 << 14;

    /** A box's rows in order, the long ones in parts. */
    static Iterable<Box> runs(Box box) {
        return () -> LongStream.range(0, box.cells() / box.extent(0))
                .mapToObj(number -> row(box, number))
                .flatMap(row -> row.slabs(RUN).stream())
                .iterator();
    }

    private static Box row(Box box, long number) {
        Box row = box;
        long rest = number;
        for (int axis = 1; axis < box.rank(); axis++) {
            row = row.along(axis, box.start(axis) + (int) (rest % box.extent(axis)), 1);
            rest /= box.extent(axis);
        }
        return row;
    }

    Type type();

    /** Whether each value is a colour, as {@code 0xRRGGBB}. */
    default boolean isColour() {
        return false;
    }

    /** Reads a box that is part of one row, or is one of {@link #parts}. */
    void read(Box run, double[] into);

    /** A box's cells in order, in the parts in which they are best read. */
    default Iterable<Box> parts(Box box) {
        return runs(box);
    }

    /** The field at a region's resolution. */
    default Raster view(Region region) {
        return isColour() && region.shift() > 0 ? Pooling.ofColours(this, region) : Pooling.of(this, region);
    }
}

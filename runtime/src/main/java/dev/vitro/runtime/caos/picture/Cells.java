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

    /** Reads a box that is part of one row. */
    void read(Box run, double[] into);

    /** The field at a region's resolution. */
    default Raster view(Region region) {
        Pooling pooling = new Pooling(region);
        Box box = region.box();
        double[] values = new double[Math.min(RUN, box.extent(0))];
        int shift = region.shift();
        for (Box run : runs(box)) {
            int row = (run.start(1) - box.start(1) >> shift) * region.width();
            read(run, values);
            int first = run.start(0) - box.start(0);
            int count = run.extent(0);
            for (int i = 0; i < count; i++) {
                float value = (float) values[i];
                pooling.add(row + (first + i >> shift), value, value, value);
            }
        }
        return pooling.finish(type());
    }
}

package dev.vitro.viewer.play;

import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.picture.Lattice;
import dev.vitro.runtime.plot.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A line drawn with a round brush.
 *
 * @param width in cells
 * @param value as the user wrote it
 */
public record Stroke(String field, Box slice, Lattice.Spot from, Lattice.Spot to, int width, String value) {
    /** The cells that it covers, a run for each row. */
    List<Box> runs(Lattice tiling) {
        SortedMap<Integer, Interval> rows = new TreeMap<>();
        int length = Math.max(Math.abs(to.x() - from.x()), Math.abs(to.y() - from.y()));
        int radius = (int) (width / 2.0 / tiling.rowHeight());
        int dabs = length / Math.max(1, radius / 4);
        for (int dab = 0; dab <= dabs; dab++) {
            double along = dabs == 0 ? 1 : dab / (double) dabs;
            long x = Math.round(from.x() + along * (to.x() - from.x()));
            int y = (int) Math.round(from.y() + along * (to.y() - from.y()));
            for (int row = -radius; row <= radius; row++) {
                double reach = Math.sqrt(width * (width / 4.0) - Math.pow(row * tiling.rowHeight(), 2));
                double middle = x + row * tiling.shear();
                Interval span = new Interval(Math.ceil(middle - reach), Math.floor(middle + reach));
                if (span.least() <= span.greatest()) {
                    rows.merge(y + row, span, Interval::join);
                }
            }
        }
        List<Box> runs = new ArrayList<>();
        rows.forEach((y, span) -> slice.meet(
                        slice.along(1, y, 1).along(0, (int) span.least(), (int) (span.greatest() - span.least() + 1)))
                .ifPresent(runs::add));
        return runs;
    }
}

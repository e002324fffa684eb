package dev.vitro.viewer.play;

import dev.vitro.kernels.caos.Box;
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
public record Stroke(String field, Box slice, Projection.Spot from, Projection.Spot to, int width, String value) {
    /** The cells that it covers, a run for each row. */
    List<Box> runs() {
        SortedMap<Integer, Interval> rows = new TreeMap<>();
        int length = Math.max(Math.abs(to.x() - from.x()), Math.abs(to.y() - from.y()));
        int radius = width / 2;
        int dabs = length / Math.max(1, radius / 4);
        for (int dab = 0; dab <= dabs; dab++) {
            double along = dabs == 0 ? 1 : dab / (double) dabs;
            long x = Math.round(from.x() + along * (to.x() - from.x()));
            int y = (int) Math.round(from.y() + along * (to.y() - from.y()));
            for (int row = -radius; row <= radius; row++) {
                long reach = (long) Math.sqrt(width * (width / 4.0) - (double) row * row);
                rows.merge(y + row, new Interval(x - reach, x + reach), Interval::join);
            }
        }
        List<Box> runs = new ArrayList<>();
        rows.forEach((y, span) -> slice.meet(
                        slice.along(1, y, 1).along(0, (int) span.least(), (int) (span.greatest() - span.least() + 1)))
                .ifPresent(runs::add));
        return runs;
    }
}

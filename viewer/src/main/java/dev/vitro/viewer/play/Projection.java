package dev.vitro.viewer.play;

import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.picture.Lattice;
import dev.vitro.runtime.plot.Area;
import java.util.Optional;

/** Where cells lie in the window: the corner of the grid's picture, and the width of a cell. */
public record Projection(double left, double top, double scale, Lattice tiling) {
    public Lattice.Spot spotAt(double x, double y) {
        return tiling.spotAt((x - left) / scale, (y - top) / scale);
    }

    public float x(double column, double row) {
        return (float) (left + tiling.x(column, row) * scale);
    }

    public float y(double row) {
        return (float) (top + tiling.y(row) * scale);
    }

    /** The cells of a slice that show in an area. */
    Optional<Box> visible(Box slice, Area area) {
        Lattice.Spot first = spotAt(area.x(), area.y());
        Lattice.Spot last = spotAt(area.right(), area.bottom());
        // Hexagons reach into the rows and columns beside theirs.
        int margin = tiling.hexagonal() ? 1 : 0;
        int x = Math.max(0, first.x() - margin);
        int y = Math.max(0, first.y() - margin);
        return slice.meet(slice.along(0, x, Math.min(last.x(), slice.end(0)) + margin - x + 1)
                .along(1, y, Math.min(last.y(), slice.end(1)) + margin - y + 1));
    }
}

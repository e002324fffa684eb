package dev.vitro.viewer.play;

import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.plot.Area;
import java.util.Optional;

/** Where cells lie in the window: the grid's corner, and the side of a cell. */
public record Projection(double left, double top, double scale) {
    /** The positions of a cell along the first two axes. It may lie outside the grid. */
    public record Spot(int x, int y) {}

    public Spot spotAt(double x, double y) {
        return new Spot((int) Math.floor((x - left) / scale), (int) Math.floor((y - top) / scale));
    }

    public Area areaOf(double x, double y, double width, double height) {
        return new Area((float) (left + x * scale), (float) (top + y * scale), (float) (width * scale), (float)
                (height * scale));
    }

    /** The cells of a slice that show in an area. */
    Optional<Box> visible(Box slice, Area area) {
        Spot first = spotAt(area.x(), area.y());
        Spot last = spotAt(area.right(), area.bottom());
        int x = Math.max(0, first.x);
        int y = Math.max(0, first.y);
        return slice.meet(slice.along(0, x, Math.min(last.x, slice.end(0)) - x + 1)
                .along(1, y, Math.min(last.y, slice.end(1)) - y + 1));
    }
}

package dev.vitro.viewer.window;

import dev.vitro.runtime.plot.Area;
import dev.vitro.runtime.plot.Colours;
import dev.vitro.runtime.plot.Surface;
import java.util.ArrayList;
import java.util.List;

/** Hands out the rows of a panel, from its top down. */
final class PanelLayout {
    static final float ROW = 26;
    static final float GAP = 6;

    private final Widgets widgets;
    private final Area area;
    private float y;

    PanelLayout(Widgets widgets, Area area) {
        this.widgets = widgets;
        this.area = area;
        y = area.y();
    }

    /** One of several equal parts of a row. */
    static Area part(Area row, int nth, int parts) {
        float pitch = (row.width() + GAP) / parts;
        return new Area(Math.round(row.x() + nth * pitch), row.y(), Math.round(pitch - GAP), row.height());
    }

    float used() {
        return y - area.y();
    }

    Area next(float height) {
        Area row = new Area(area.x(), y, area.width(), height);
        y += height + GAP;
        return row;
    }

    void heading(String text) {
        if (used() > 0) {
            y += GAP;
            widgets.fill(next(1), Colours.RULE);
            y += GAP / 2;
        }
        widgets.inFace(Fonts.Face.BOLD, () -> widgets.label(next(Surface.LINE + 2), text, Colours.TEXT));
    }

    /** Writes a name at the left of a row, and gives the rest of it. */
    Area labelled(String name) {
        Area row = next(ROW);
        float split = Math.round(row.width() * 0.42f);
        widgets.label(row.inset(0, 0, row.width() - split + GAP, 0), name, Colours.FAINT);
        return row.inset(split, 0, 0, 0);
    }

    /** The areas of {@code count} items, {@code across} to a row. */
    List<Area> grid(int count, int across, float height) {
        List<Area> cells = new ArrayList<>();
        while (cells.size() < count) {
            Area row = next(height);
            for (int nth = 0; nth < across && cells.size() < count; nth++) {
                cells.add(part(row, nth, across));
            }
        }
        return cells;
    }
}

package dev.vitro.viewer.window;

import dev.vitro.runtime.plot.Area;

/** How the window is divided. The stage is the main area, which holds the grid or Gamma's charts. The timeline has a height only in a replay. */
public record Regions(Area toolbar, Area saving, Area stage, Area timeline, Area sidebar, Area footer) {
    private static final float TOOLBAR = 46;
    private static final float FOOTER = 28;
    private static final float SIDEBAR = 318;
    private static final float TIMELINE = 32;

    public static Regions of(Area window, boolean replay, boolean grid) {
        float split = Math.round(window.width() - SIDEBAR);
        float bottom = Math.round(window.height() - FOOTER);
        float timeline = replay ? TIMELINE : 0;
        float saving = grid ? TOOLBAR : 0;
        return new Regions(
                new Area(0, 0, split, TOOLBAR),
                new Area(split, bottom - saving, SIDEBAR + 1, saving),
                new Area(0, TOOLBAR + timeline, split, bottom - TOOLBAR - timeline),
                new Area(0, TOOLBAR, split, timeline),
                new Area(split, 0, SIDEBAR + 1, bottom - saving),
                new Area(0, bottom, window.width(), FOOTER + 1));
    }
}

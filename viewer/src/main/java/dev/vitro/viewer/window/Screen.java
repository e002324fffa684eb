package dev.vitro.viewer.window;

import dev.vitro.runtime.plot.Area;
import org.lwjgl.opengl.GL33C;

/** The pixels that are drawn on, {@code density} of them to one of the window's units. */
record Screen(int width, int height, float density) {
    Area area() {
        return new Area(0, 0, width / density, height / density);
    }

    /** Confines drawing to an area. */
    void clip(Area area) {
        int left = Math.round(Math.max(0, area.x()) * density);
        int top = Math.round(Math.max(0, area.y()) * density);
        int right = Math.min(width, Math.round(area.right() * density));
        int bottom = Math.min(height, Math.round(area.bottom() * density));
        GL33C.glEnable(GL33C.GL_SCISSOR_TEST);
        GL33C.glScissor(left, height - bottom, Math.max(0, right - left), Math.max(0, bottom - top));
    }

    void clear(int colour) {
        GL33C.glViewport(0, 0, width, height);
        clip(area());
        GL33C.glClearColor((colour >> 16 & 0xff) / 255f, (colour >> 8 & 0xff) / 255f, (colour & 0xff) / 255f, 1);
        GL33C.glClear(GL33C.GL_COLOR_BUFFER_BIT);
    }
}

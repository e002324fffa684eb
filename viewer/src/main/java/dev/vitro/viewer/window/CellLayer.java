package dev.vitro.viewer.window;

import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.picture.Palette;
import dev.vitro.runtime.caos.picture.Raster;
import dev.vitro.runtime.caos.picture.Region;
import dev.vitro.runtime.plot.Area;
import dev.vitro.runtime.plot.Interval;
import dev.vitro.viewer.play.Projection;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.lwjgl.BufferUtils;
import org.lwjgl.opengl.GL33C;

/** Draws a raster where its cells now lie, so the view moves smoothly while the next raster is on its way. */
final class CellLayer {
    /** The side of a cell from which lines between cells fade in. */
    private static final double GRID_LINES_FROM = 8;

    private final Shader shader = new Shader("cells");
    private ByteBuffer pixels = BufferUtils.createByteBuffer(0);
    private Raster loaded;
    private Interval loadedRange;

    void draw(Raster raster, Palette palette, Projection projection, Area area, Screen screen) {
        Region region = raster.region();
        if (raster != loaded || !palette.range().equals(loadedRange)) {
            load(raster, palette);
        }
        Box box = region.box();
        Area place = projection.areaOf(box.start(0), box.start(1), box.extent(0), box.extent(1));
        Area window = screen.area();
        float side = 1 << region.shift();
        screen.clip(area);
        shader.use();
        GL33C.glDisable(GL33C.GL_BLEND);
        GL33C.glUniform4f(
                shader.uniform("place"),
                2 * place.x() / window.width() - 1,
                1 - 2 * place.y() / window.height(),
                2 * place.right() / window.width() - 1,
                1 - 2 * place.bottom() / window.height());
        GL33C.glUniform2f(shader.uniform("extent"), box.extent(0) / side, box.extent(1) / side);
        GL33C.glUniform1f(shader.uniform("magnification"), (float) projection.scale() * side * screen.density());
        // Lines help in counting cells, but hide a smooth field's shape.
        double strongest = side > 1 ? 0 : palette.states().isEmpty() ? 0.1 : 0.7;
        GL33C.glUniform1f(shader.uniform("lines"), (float)
                Math.max(0, Math.min(strongest, projection.scale() / GRID_LINES_FROM - 1)));
        GL33C.glDrawArrays(GL33C.GL_TRIANGLE_STRIP, 0, 4);
    }

    private void load(Raster raster, Palette palette) {
        int count = raster.values().limit();
        if (pixels.capacity() < count * Integer.BYTES) {
            pixels = BufferUtils.createByteBuffer(2 * count * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        }
        palette.paint(raster, pixels.asIntBuffer());
        shader.load(raster.region().width(), raster.region().height(), GL33C.GL_BGRA, pixels);
        loaded = raster;
        loadedRange = palette.range();
    }
}

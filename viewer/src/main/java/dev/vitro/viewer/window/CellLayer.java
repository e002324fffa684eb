package dev.vitro.viewer.window;

import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.picture.Lattice;
import dev.vitro.runtime.caos.picture.Palette;
import dev.vitro.runtime.caos.picture.Picture;
import dev.vitro.runtime.caos.picture.Raster;
import dev.vitro.runtime.caos.picture.Region;
import dev.vitro.runtime.caos.picture.Swatch;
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

    /** The pixels across a hexagon from which its shape is drawn. A smaller one blends with its neighbours. */
    private static final double HEXAGONS_FROM = 2.5;

    private final Shader shader = new Shader("cells");
    private ByteBuffer pixels = BufferUtils.createByteBuffer(0);
    private Raster loaded;
    private Interval loadedRange;
    private boolean loadedRims;

    void draw(Raster raster, Palette palette, Projection projection, Area area, Screen screen) {
        Region region = raster.region();
        boolean rims = region.shift() == 0 && projection.scale() * screen.density() >= Picture.ROOM_FOR_RIM;
        if (raster != loaded || !palette.range().equals(loadedRange) || rims != loadedRims) {
            load(raster, palette, rims);
        }
        Box box = region.box();
        Lattice tiling = projection.tiling();
        Area window = screen.area();
        float side = 1 << region.shift();
        screen.clip(area);
        shader.use();
        GL33C.glDisable(GL33C.GL_BLEND);
        GL33C.glUniform2f(
                shader.uniform("origin"),
                2 * projection.x(box.start(0), box.start(1)) / window.width() - 1,
                1 - 2 * projection.y(box.start(1)) / window.height());
        float step = 2 * (float) projection.scale() * side;
        GL33C.glUniform2f(shader.uniform("scale"), step / window.width(), -step / window.height());
        GL33C.glUniform2f(shader.uniform("down"), (float) -tiling.shear(), (float) tiling.rowHeight());
        boolean hexagons = tiling.hexagonal() && side == 1 && projection.scale() * screen.density() >= HEXAGONS_FROM;
        GL33C.glUniform1i(shader.uniform("hexagons"), hexagons ? 1 : 0);
        GL33C.glUniform2f(shader.uniform("extent"), box.extent(0) / side, box.extent(1) / side);
        GL33C.glUniform1f(shader.uniform("magnification"), (float) projection.scale() * side * screen.density());
        // Lines help in counting cells, but hide a smooth field's shape.
        double strongest = side > 1 ? 0 : palette.states().isEmpty() ? 0.1 : 0.7;
        GL33C.glUniform1f(shader.uniform("lines"), (float)
                Math.max(0, Math.min(strongest, projection.scale() / GRID_LINES_FROM - 1)));
        GL33C.glDrawArrays(GL33C.GL_TRIANGLE_STRIP, 0, 4);
    }

    private void load(Raster raster, Palette palette, boolean rims) {
        int count = raster.values().limit();
        if (pixels.capacity() < count * Integer.BYTES) {
            pixels = BufferUtils.createByteBuffer(2 * count * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        }
        palette.paint(raster, rims, pixels.asIntBuffer());
        shader.load(raster.region().width(), raster.region().height(), GL33C.GL_BGRA, pixels);
        GL33C.glUniform1iv(
                shader.uniform("kinds"),
                palette.kinds().stream()
                        .limit(Byte.MAX_VALUE)
                        .mapToInt(Swatch::colour)
                        .toArray());
        loadedRims = rims;
        loaded = raster;
        loadedRange = palette.range();
    }
}

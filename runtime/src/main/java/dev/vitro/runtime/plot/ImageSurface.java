package dev.vitro.runtime.plot;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.function.Consumer;

/** Draws with no display. */
public final class ImageSurface implements Surface {
    private static final float WIDTH = 640;
    private static final float MARGIN = 18;

    private final Graphics2D graphics;

    private ImageSurface(Graphics2D graphics) {
        this.graphics = graphics;
    }

    /** Charts, one under another. */
    static BufferedImage of(List<Chart> charts, String timeName, int pixelsWide) {
        float each = Math.max(150, 340f / charts.size());
        float height = each * charts.size() + MARGIN + LINE;
        float scale = pixelsWide / WIDTH;
        return draw(pixelsWide, (int) Math.ceil(height * scale), scale, surface -> {
            for (int i = 0; i < charts.size(); i++) {
                charts.get(i).draw(surface, new Area(0, i * each, WIDTH, each).inset(MARGIN, MARGIN, MARGIN, 0));
            }
            surface.text((WIDTH - surface.widthOf(timeName)) / 2, each * charts.size() + 4, timeName, Colours.FAINT);
        });
    }

    /** An image of a size in pixels, {@code scale} of which make a unit of the surface. */
    public static BufferedImage draw(int width, int height, float scale, Consumer<Surface> drawing) {
        try {
            return drawOn(new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB), scale, drawing);
        } catch (InternalError | LinkageError noFonts) {
            throw VitroException.failed(Diagnostic.error("Java finds no font for the picture's labels")
                    .withHelp(
                            "on Debian or Ubuntu, `sudo apt-get install fontconfig libharfbuzz0b fonts-dejavu-core`"));
        }
    }

    private static BufferedImage drawOn(BufferedImage image, float scale, Consumer<Surface> drawing) {
        Graphics2D graphics = image.createGraphics();
        graphics.setBackground(new Color(Colours.BACKGROUND));
        graphics.clearRect(0, 0, image.getWidth(), image.getHeight());
        graphics.scale(scale, scale);
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
        graphics.setFont(new Font(Font.SANS_SERIF, Font.PLAIN, 12));
        graphics.setStroke(new BasicStroke(1.5f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
        drawing.accept(new ImageSurface(graphics));
        graphics.dispose();
        return image;
    }

    @Override
    public void fill(Area area, int colour) {
        graphics.setColor(new Color(colour));
        graphics.fill(new Rectangle2D.Float(area.x(), area.y(), area.width(), area.height()));
    }

    @Override
    public void stroke(float[] points, int colour) {
        Path2D.Float path = new Path2D.Float();
        path.moveTo(points[0], points[1]);
        for (int i = 2; i < points.length; i += 2) {
            path.lineTo(points[i], points[i + 1]);
        }
        graphics.setColor(new Color(colour));
        graphics.draw(path);
    }

    @Override
    public void text(float x, float y, String text, int colour) {
        graphics.setColor(new Color(colour));
        graphics.drawString(text, x, y + LINE * 0.77f);
    }

    @Override
    public float widthOf(String text) {
        return (float) graphics.getFontMetrics().getStringBounds(text, graphics).getWidth();
    }
}

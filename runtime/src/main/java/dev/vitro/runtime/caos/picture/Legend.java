package dev.vitro.runtime.caos.picture;

import dev.vitro.runtime.plot.Area;
import dev.vitro.runtime.plot.Colours;
import dev.vitro.runtime.plot.ImageSurface;
import dev.vitro.runtime.plot.Numbers;
import dev.vitro.runtime.plot.Surface;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.stream.Stream;

/** Says what colours stand for, in the window and beside an exported picture. */
public final class Legend {
    /** The height of a swatch's row. */
    public static final float ROW = 20;

    /** The height of a colour map with its numbers. */
    public static final float MAP = 36;

    private static final int MOST_STATES = 256;

    private static final float SQUARE = 14;
    private static final float WIDTH = 150;
    private static final float MARGIN = 12;
    private static final int MOST_ROWS = 24;

    /** The height of a picture from which its legend is magnified with it. */
    private static final float PLAIN_HEIGHT = 512;

    private Legend() {}

    public static void swatch(Surface surface, Area row, Swatch swatch, int frame) {
        surface.fill(new Area(row.x(), row.y() + 2, SQUARE + 2, SQUARE + 2), frame);
        surface.fill(new Area(row.x() + 1, row.y() + 3, SQUARE, SQUARE), swatch.colour());
        Area name = row.inset(SQUARE + 8, 2, 0, 0);
        surface.text(name.x(), name.y(), surface.shortened(swatch.name(), name.width()), Colours.TEXT);
    }

    public static void colourMap(Surface surface, Area area, Palette palette) {
        for (float x = 0; x < area.width(); x += 2) {
            surface.fill(
                    new Area(area.x() + x, area.y(), Math.min(3, area.width() - x), SQUARE),
                    Colours.magnitude(x / area.width()));
        }
        String greatest = Numbers.brief(palette.range().greatest());
        float y = area.bottom() - Surface.LINE;
        surface.text(area.x(), y, Numbers.brief(palette.range().least()), Colours.FAINT);
        surface.text(area.right() - surface.widthOf(greatest) - 1, y, greatest, Colours.FAINT);
    }

    /** A picture with a panel on its right, which has a title, the field's colours and then the kinds'. */
    public static BufferedImage beside(BufferedImage picture, String title, Palette palette) {
        List<Swatch> swatches = Stream.concat(palette.states().stream().limit(MOST_STATES), palette.kinds().stream())
                .toList();
        float scale = Math.max(1, picture.getHeight() / PLAIN_HEIGHT);
        boolean hasMap = palette.scale() == Palette.Scale.NUMBERS;
        float top = MARGIN + ROW + (hasMap ? MAP : 0);
        int rows = Math.min(swatches.size(), MOST_ROWS);
        int columns = Math.max(1, (swatches.size() + MOST_ROWS - 1) / MOST_ROWS);
        float left = picture.getWidth() / scale + MARGIN;
        BufferedImage image = ImageSurface.draw(
                picture.getWidth() + (int) ((MARGIN + columns * WIDTH) * scale),
                Math.max(picture.getHeight(), (int) ((top + rows * ROW + MARGIN) * scale)),
                scale,
                surface -> {
                    surface.text(left, MARGIN, surface.shortened(title, WIDTH - MARGIN), Colours.FAINT);
                    if (hasMap) {
                        colourMap(surface, new Area(left, MARGIN + ROW, WIDTH - MARGIN, MAP - 2), palette);
                    }
                    for (int i = 0; i < swatches.size(); i++) {
                        Area row = new Area(left + i / rows * WIDTH, top + i % rows * ROW, WIDTH - MARGIN, ROW);
                        swatch(surface, row, swatches.get(i), Colours.FAINT);
                    }
                });
        image.createGraphics().drawImage(picture, 0, 0, null);
        return image;
    }
}

package dev.vitro.runtime.caos.picture;

import dev.vitro.kernels.caos.Box;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.util.Arrays;

/** Draws a raster for a file. The image has the palette's table, where that holds every colour in 256 entries. */
public final class Picture {
    /** The pixels across a cell from which it shows around its agent. */
    public static final int ROOM_FOR_RIM = 5;

    /** The pixels across a hexagon at which each still covers one, and at which its shape shows well. */
    private static final double LEAST_HEXAGON = 1.5;

    private static final int CLEAR_HEXAGON = 16;
    private static final int USUAL_SIDE = 2048;
    private static final int TABLE = 256;

    /** The radius of an agent in a hexagon. */
    private static final double AGENT = 0.36;

    private final Palette palette;
    private final Raster raster;
    private final Lattice tiling;
    private final boolean indexed;

    public Picture(Palette palette, Raster raster, boolean hexagonal) {
        this.palette = palette;
        this.raster = raster;
        tiling = new Lattice(hexagonal, raster.region().width(), raster.region().height());
        indexed = palette.scale() != Palette.Scale.COLOURS && palette.table().length <= TABLE;
    }

    /** The region around a box whose picture needs no more pixels along a side than this. */
    public static Region regionOf(Box box, boolean hexagonal, int mostPixels) {
        Region region = Region.covering(box, mostPixels);
        while (hexagonal && LEAST_HEXAGON * new Lattice(true, region.width(), region.height()).side() > mostPixels) {
            region = Region.around(box, region.shift() + 1);
        }
        return region;
    }

    /** The side at which nothing is lost: a pixel for each square, and more for a hexagon. */
    public int naturalSide() {
        double side = tiling.side();
        return (int) Math.ceil(
                tiling.hexagonal() ? Math.max(LEAST_HEXAGON * side, Math.min(CLEAR_HEXAGON * side, USUAL_SIDE)) : side);
    }

    /** With at most so many pixels along a side, of which {@link #regionOf} was told. Squares take whole pixels. */
    public BufferedImage draw(int side) {
        double scale = tiling.hexagonal() ? side / tiling.side() : Math.floor(side / tiling.side());
        int width = Math.min(side, (int) Math.ceil(tiling.width() * scale));
        int height = Math.min(side, (int) Math.ceil(tiling.height() * scale));
        int[] table = palette.table();
        BufferedImage image = indexed
                ? new BufferedImage(
                        width,
                        height,
                        BufferedImage.TYPE_BYTE_INDEXED,
                        new IndexColorModel(Byte.SIZE, table.length, table, 0, false, -1, 0))
                : new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        int[] row = new int[width];
        for (int y = 0; y < height; y++) {
            if (tiling.hexagonal()) {
                hexagons(row, y, scale);
            } else {
                squares(row, y, (int) scale);
            }
            if (indexed) {
                image.getRaster().setPixels(0, y, width, 1, row);
            } else {
                image.getRaster().setDataElements(0, y, width, 1, row);
            }
        }
        return image;
    }

    private void squares(int[] row, int y, int side) {
        int rim = side / ROOM_FOR_RIM;
        boolean crossesAgents = y % side >= rim && y % side < side - rim;
        for (int x = 0, cell = y / side * tiling.columns(); x < row.length; x += side, cell++) {
            Arrays.fill(row, x, x + side, ofValue(cell));
            if (crossesAgents && hasAgent(cell)) {
                Arrays.fill(row, x + rim, x + side - rim, ofAgent(cell));
            }
        }
    }

    private void hexagons(int[] row, int y, double scale) {
        double down = (y + 0.5) / scale;
        for (int x = 0; x < row.length; x++) {
            double across = (x + 0.5) / scale;
            Lattice.Spot spot = tiling.spotAt(across, down);
            int cell = spot.y() * tiling.columns() + spot.x();
            if (!tiling.has(spot)) {
                row[x] = ofEntry(palette.background());
            } else if (hasAgent(cell)
                    && (scale < ROOM_FOR_RIM || tiling.squaredDistance(spot, across, down) < AGENT * AGENT)) {
                row[x] = ofAgent(cell);
            } else {
                row[x] = ofValue(cell);
            }
        }
    }

    private boolean hasAgent(int cell) {
        return raster.marks().length > 0 && raster.marks()[cell] != 0;
    }

    private int ofValue(int cell) {
        float value = raster.values().get(cell);
        return indexed ? palette.shade(value) : palette.colour(value);
    }

    private int ofAgent(int cell) {
        return ofEntry(palette.entryOf(raster.marks()[cell]));
    }

    private int ofEntry(int entry) {
        return indexed ? entry : palette.table()[entry];
    }
}

package dev.vitro.runtime.caos.picture;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.runtime.plot.Colours;
import dev.vitro.runtime.plot.Interval;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.awt.image.IndexColorModel;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;

/** The colours of a field's values, few enough for a GIF. */
public final class Palette {
    static final int AGENT_COLOURS = 6;

    private static final int[] AGENTS = {0x00e05a, 0x2979ff, 0xff2d55, 0xd500f9, 0xffc400, 0xffffff};

    /** The entries that values take. The one after them is for what is not a number, and the rest are for agents. */
    private static final int SHADES = 255 - AGENT_COLOURS;

    private static final int NOT_A_NUMBER = 0x33e0ff;

    private final List<String> states;
    private final Interval range;
    private final int[] colours = new int[SHADES + 1 + AGENT_COLOURS];
    private final boolean distinct;
    private final double least;
    private final double shadesPerUnit;

    /** @param numbers what the colour map spans, if the type is a number */
    public Palette(Type type, Interval numbers) {
        states = type.states();
        range = states.isEmpty() ? numbers.withLength() : new Interval(0, 1);
        distinct = states.size() > 2;
        least = range.least();
        shadesPerUnit = (SHADES - 1) / (range.greatest() - least);
        for (int shade = 0; shade < SHADES; shade++) {
            double fraction = shade / (SHADES - 1.0);
            if (distinct) {
                colours[shade] = shade == 0 ? Colours.EMPTY : Colours.distinct(shade - 1);
            } else {
                colours[shade] = states.isEmpty() ? Colours.magnitude(fraction) : Colours.share(fraction);
            }
        }
        colours[SHADES] = NOT_A_NUMBER;
        System.arraycopy(AGENTS, 0, colours, SHADES + 1, AGENT_COLOURS);
    }

    /** The colour of the nth kind of agent. */
    public static int ofKind(int kind) {
        return AGENTS[AgentMarks.mark(kind) - 1];
    }

    public List<String> states() {
        return states;
    }

    public Interval range() {
        return range;
    }

    public int colour(float value) {
        return colours[shade(value)];
    }

    /** Stores each pixel's colour: its agent's, if it has one. */
    public void paint(Raster raster, IntBuffer pixels) {
        float[] values = raster.values().array();
        int[] row = new int[raster.region().width()];
        for (int first = 0; first < values.length; first += row.length) {
            for (int x = 0; x < row.length; x++) {
                row[x] = colour(values[first + x]);
            }
            pixels.put(first, row);
        }
        byte[] marks = raster.marks();
        for (int pixel = 0; pixel < marks.length; pixel++) {
            if (marks[pixel] != 0) {
                pixels.put(pixel, colours[SHADES + marks[pixel]]);
            }
        }
    }

    /** The raster, each of its pixels a square of {@code magnification}. */
    public BufferedImage image(Raster raster, int magnification) {
        int width = raster.region().width() * magnification;
        BufferedImage image = new BufferedImage(
                width,
                raster.region().height() * magnification,
                BufferedImage.TYPE_BYTE_INDEXED,
                new IndexColorModel(Byte.SIZE, colours.length, colours, 0, false, -1, 0));
        byte[] shades = ((DataBufferByte) image.getRaster().getDataBuffer()).getData();
        FloatBuffer values = raster.values().duplicate();
        for (int row = 0; row < shades.length; row += width * magnification) {
            for (int x = 0; x < width; x += magnification) {
                Arrays.fill(shades, row + x, row + x + magnification, (byte) shade(values.get()));
            }
            for (int copy = 1; copy < magnification; copy++) {
                System.arraycopy(shades, row, shades, row + copy * width, width);
            }
        }
        drawAgents(raster, magnification, shades);
        return image;
    }

    /** Where there is room, a rim of the cell shows around its agent. */
    private static void drawAgents(Raster raster, int magnification, byte[] shades) {
        int across = raster.region().width();
        int rim = magnification / 5;
        for (int pixel = 0; pixel < raster.marks().length; pixel++) {
            for (int y = rim; raster.marks()[pixel] != 0 && y < magnification - rim; y++) {
                int left = ((pixel / across * magnification + y) * across + pixel % across) * magnification;
                Arrays.fill(shades, left + rim, left + magnification - rim, (byte) (SHADES + raster.marks()[pixel]));
            }
        }
    }

    private int shade(float value) {
        if (distinct) {
            return value < 1 ? 0 : ((int) value - 1) % (SHADES - 1) + 1;
        }
        return Float.isNaN(value)
                ? SHADES
                : Math.max(0, Math.min(SHADES - 1, (int) ((value - least) * shadesPerUnit + 0.5)));
    }
}

package dev.vitro.runtime.plot;

import java.awt.Color;

/** The colours of the window and of exported pictures, as {@code 0xRRGGBB}. */
public final class Colours {
    public static final int BACKGROUND = 0x14171f;
    public static final int PANEL = 0x1d212c;
    public static final int RULE = 0x303748;
    public static final int FAINT = 0x939db4;
    public static final int TEXT = 0xe6e9f0;
    public static final int ACCENT = 0x5ab0f0;
    /** The first state of a cell. */
    public static final int EMPTY = 0x090c16;

    private static final int[] DISTINCT = {
        0x2fae84, 0xff9a3c, 0x5ab0f0, 0xf4e35c, 0xd880c0, 0xe5533d, 0x7f7ff5, 0xe6e9f0, 0xa8d861, 0xa9795a
    };
    /** Nine evenly spaced colours of Inferno, Smith and van der Walt's perceptually uniform map (CC0). */
    private static final int[] MAGNITUDES = {
        0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35, 0xfcffa4
    };
    /** Brightens early, since a pixel with a single live cell is a quarter of the way along. */
    private static final int[] SHARES = {EMPTY, 0x2f6fbe, 0x7cd0f2, 0xc6eefa, 0xf4fbff};

    private static final int[] AGENTS = {0x00e05a, 0x2979ff, 0xff2d55, 0xd500f9, 0xffc400, 0xffffff};

    /** The sum of the channels below which a line is lost on a panel. */
    private static final int DIMMEST_LINE = 240;

    private static final double GOLDEN_TURN = 0.618034;

    private Colours() {}

    /** The colour of the nth of several things that have no order. */
    public static int distinct(int nth) {
        return nth < DISTINCT.length
                ? DISTINCT[nth]
                : Color.HSBtoRGB((float) (nth * GOLDEN_TURN), 0.45f + nth % 3 * 0.2f, 0.95f - nth % 2 * 0.2f)
                        & 0xffffff;
    }

    /** The colour of the nth kind of agent. */
    public static int agent(int nth) {
        return AGENTS[nth % AGENTS.length];
    }

    /** The colour, lightened if it would not show on a panel. */
    public static int legible(int colour) {
        return (colour >> 16) + (colour >> 8 & 0xff) + (colour & 0xff) < DIMMEST_LINE
                ? between(colour, TEXT, 0.3)
                : colour;
    }

    /** For a number that lies a fraction of the way through its range. */
    public static int magnitude(double fraction) {
        return along(MAGNITUDES, fraction);
    }

    /** From the first of two states to the second. */
    public static int share(double fraction) {
        return along(SHARES, fraction);
    }

    private static int along(int[] stops, double fraction) {
        double position = fraction * (stops.length - 1);
        int stop = Math.min((int) position, stops.length - 2);
        return between(stops[stop], stops[stop + 1], position - stop);
    }

    public static int between(int first, int second, double fraction) {
        int colour = 0;
        for (int shift = 0; shift < 24; shift += 8) {
            int from = first >> shift & 0xff;
            int to = second >> shift & 0xff;
            colour |= (int) Math.round(from + (to - from) * fraction) << shift;
        }
        return colour;
    }
}

package dev.vitro.runtime.caos.picture;

import dev.vitro.runtime.plot.Colours;
import dev.vitro.runtime.plot.Interval;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The colours of a field's values and of the agents over it. They are entries of a table, which is as a rule short enough
 * for a GIF: the values' shades, then one for what is not a number, the background, and the kinds.
 */
public final class Palette {
    /** How values become colours. */
    public enum Scale {
        /** Along a colour map. */
        NUMBERS,
        /** Between the colours of two states, by the share of the second. */
        SHARES,
        /** Each state has its own entry. */
        STATES,
        /** The values are colours, and the table has no shades. */
        COLOURS
    }

    private static final int SHADES = 241;
    private static final int NOT_A_NUMBER = 0x33e0ff;

    private final Scale scale;
    private final List<Swatch> states;
    private final List<Swatch> kinds;
    private final Interval range;
    private final int shades;
    private final int[] colours;
    private final double least;
    private final double shadesPerUnit;

    /** @param numbers what the colour map spans, if the cells hold numbers */
    public Palette(Cells cells, Interval numbers, List<Swatch> kinds) {
        this.kinds = kinds;
        scale = scaleOf(cells);
        states = Swatch.ofStates(cells.type());
        range = scale == Scale.NUMBERS ? numbers.withLength() : new Interval(0, 1);
        least = range.least();
        shadesPerUnit = (SHADES - 1) / (range.greatest() - least);
        shades = scale == Scale.COLOURS ? 0 : scale == Scale.STATES ? states.size() : SHADES;
        boolean declared = !Swatch.declared(cells.type()).isEmpty();
        IntStream ofValues = IntStream.range(0, shades).map(shade -> switch (scale) {
            case STATES -> states.get(shade).colour();
            case SHARES ->
                declared
                        ? Colours.between(states.get(0).colour(), states.get(1).colour(), shade / (SHADES - 1.0))
                        : Colours.share(shade / (SHADES - 1.0));
            default -> Colours.magnitude(shade / (SHADES - 1.0));
        });
        colours = IntStream.concat(
                        ofValues,
                        IntStream.concat(
                                IntStream.of(NOT_A_NUMBER, Colours.BACKGROUND),
                                kinds.stream().mapToInt(Swatch::colour)))
                .toArray();
    }

    public static Scale scaleOf(Cells cells) {
        int count = cells.type().states().size();
        return cells.isColour() ? Scale.COLOURS : count == 0 ? Scale.NUMBERS : count == 2 ? Scale.SHARES : Scale.STATES;
    }

    public Scale scale() {
        return scale;
    }

    public List<Swatch> states() {
        return states;
    }

    public List<Swatch> kinds() {
        return kinds;
    }

    public Interval range() {
        return range;
    }

    public int colour(float value) {
        return scale == Scale.COLOURS ? (int) value & 0xffffff : colours[shade(value)];
    }

    /**
     * Stores each pixel's colour: its agent's, if it has one.
     *
     * @param rims whether the cell's colour stays, with the agent's mark in the highest byte
     */
    public void paint(Raster raster, boolean rims, IntBuffer pixels) {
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
                pixels.put(pixel, rims ? marks[pixel] << 24 | pixels.get(pixel) : colours[entryOf(marks[pixel])]);
            }
        }
    }

    int[] table() {
        return colours;
    }

    int shade(float value) {
        if (scale == Scale.STATES) {
            return value >= 0 && value < shades ? (int) value : shades;
        }
        return Float.isNaN(value)
                ? shades
                : Math.max(0, Math.min(shades - 1, (int) ((value - least) * shadesPerUnit + 0.5)));
    }

    int background() {
        return shades + 1;
    }

    int entryOf(byte mark) {
        return background() + mark;
    }
}

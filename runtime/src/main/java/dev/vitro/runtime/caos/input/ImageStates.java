package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.Colour;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.caos.picture.Swatch;
import dev.vitro.runtime.format.PngImage;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds an enum's values in an image: by their colours or, if the program gives none, by the index in its palette. */
final class ImageStates {
    private static final int SEVERAL = -1;
    private static final int MOST_LISTED = 8;

    private final Path file;
    private final Field field;
    private final List<Swatch> states;
    private final boolean isColoured;
    private final Map<Integer, Integer> byColour = new HashMap<>();

    ImageStates(Path file, Field field) {
        this.file = file;
        this.field = field;
        states = Swatch.ofStates(field.type());
        isColoured = !Swatch.declared(field.type()).isEmpty();
        for (int state = 0; state < states.size(); state++) {
            byColour.merge(states.get(state).colour(), state, (first, second) -> SEVERAL);
        }
        if (!isColoured) {
            // A mask in black and white gives the first two values, as it does to a type of two.
            byColour.putAll(Map.of(0x000000, 0, 0xffffff, 1));
        }
    }

    /** Any other type takes an image's grey levels. */
    static boolean suits(Type type) {
        return type.states().size() > 2 || !Swatch.declared(type).isEmpty();
    }

    /** Replaces a row's {@link PngImage.Reading#COLOURS} by states. */
    void convert(double[] pixels, int row) {
        double last = -1;
        int state = 0;
        for (int x = 0; x < pixels.length; x++) {
            if (pixels[x] != last) {
                last = pixels[x];
                state = stateOf((long) last, row, x);
            }
            pixels[x] = state;
        }
    }

    private int stateOf(long pixel, int row, int column) {
        int colour = PngImage.colourOf(pixel);
        int index = PngImage.indexOf(pixel);
        // An export's indices also tell apart the values that share a colour.
        if (index >= 0
                && index < states.size()
                && (!isColoured || states.get(index).colour() == colour)) {
            return index;
        }
        if (index >= 0 && !isColoured) {
            throw refusal(
                    row,
                    column,
                    "has the palette's index " + index + ", but `" + field.type() + "` has " + states.size()
                            + " values",
                    "give the enum's values the image's colours, as in `"
                            + states.get(0).name() + " " + new Colour(colour) + "`");
        }
        Integer state = byColour.get(colour);
        if (state == null) {
            throw refusal(
                    row,
                    column,
                    "is " + new Colour(colour) + ", the colour of no value of `" + field.type() + "`",
                    "its colours are " + listed() + "; draw without smoothing, and export without agents or a legend");
        }
        if (state == SEVERAL) {
            throw refusal(
                    row,
                    column,
                    "is " + new Colour(colour) + ", the colour of several values of `" + field.type() + "`",
                    "give each value a colour of its own");
        }
        return state;
    }

    private String listed() {
        return states.stream()
                        .limit(MOST_LISTED)
                        .map(state -> state.name() + " " + new Colour(state.colour()))
                        .collect(Collectors.joining(", "))
                + (states.size() > MOST_LISTED ? " and so on" : "");
    }

    private VitroException refusal(int row, int column, String problem, String remedy) {
        return VitroException.refused(
                Diagnostic.error(file + ": the pixel in row " + (row + 1) + ", column " + (column + 1) + " " + problem)
                        .withHelp(remedy));
    }
}

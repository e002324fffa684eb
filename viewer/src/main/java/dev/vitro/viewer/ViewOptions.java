package dev.vitro.viewer;

import dev.vitro.runtime.cli.Option;
import dev.vitro.runtime.cli.PictureOptions;
import dev.vitro.viewer.play.Speed;
import dev.vitro.viewer.window.Window;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The options of {@code vitro view}, beside those of {@code run}. */
final class ViewOptions {
    private static final int LARGEST_SIDE = 4096;

    static final Option<Path> SCREENSHOT =
            Option.of("--screenshot", "FILE.png", "Run to the last step, save the window, and exit.", text -> {
                require(text.toLowerCase(Locale.ROOT).endsWith(".png"), "a name that ends in .png");
                return Path.of(text);
            });
    static final Option<Boolean> PAUSED = Option.flag("--paused", "Open the window without playing.");
    static final Option<Speed> SPEED = Option.of(
            "--play-speed",
            "N",
            "Steps, reactions or frames a second, or `full` (default: slow enough to follow).",
            text -> {
                require(text.equals("full") || isNumber(text, 0.01, 1e12), "a positive number, or `full`");
                return text.equals("full") ? Speed.FULL : new Speed(Double.parseDouble(text));
            });
    static final Option<Window.Size> WINDOW =
            Option.of("--window", "1280x800", "The window's size, in points.", ViewOptions::size);
    static final Option<Float> DENSITY = Option.of(
            "--ui-scale", "FACTOR", "The pixels in a point, for larger text (default: the screen's).", text -> {
                require(isNumber(text, 1, 4), "a number from 1 to 4");
                return Float.parseFloat(text);
            });
    static final List<Option<?>> OWN = List.of(
            SCREENSHOT,
            PAUSED,
            SPEED,
            PictureOptions.FIELD,
            PictureOptions.SLICE,
            PictureOptions.RANGE,
            WINDOW,
            DENSITY);

    /** A CAOS program has this option from its language. */
    static final Option<Path> OUT =
            Option.path("--out", "FOLDER", "Where pictures are saved (default: a new folder under runs/).");

    /** The window would not honour these, and one that is ignored could cost someone their results. */
    static final List<String> OF_RUN_ONLY =
            List.of("--stats", "--checkpoint", "--checkpoint-every", "--trace", "--only", "--sweep", "--seeds");

    private ViewOptions() {}

    private static Window.Size size(String text) {
        String[] sides = text.split("[xX×]");
        Window.Size least = Window.SMALLEST;
        require(
                sides.length == 2
                        && isNumber(sides[0], least.width(), LARGEST_SIDE)
                        && isNumber(sides[1], least.height(), LARGEST_SIDE),
                "a size from " + least.width() + "x" + least.height() + " to " + LARGEST_SIDE + "x" + LARGEST_SIDE);
        return new Window.Size((int) Double.parseDouble(sides[0]), (int) Double.parseDouble(sides[1]));
    }

    private static boolean isNumber(String text, double least, double most) {
        return text.matches("\\d*\\.?\\d+([eE]\\d+)?")
                && Double.parseDouble(text) >= least
                && Double.parseDouble(text) <= most;
    }

    private static void require(boolean met, String expected) {
        if (!met) {
            throw new IllegalArgumentException("expected " + expected);
        }
    }
}

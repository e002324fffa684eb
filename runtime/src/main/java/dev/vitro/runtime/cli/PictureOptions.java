package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.runtime.plot.Interval;
import java.util.List;

/** The options that choose what a picture of a grid shows, in a file or in the window. */
public final class PictureOptions {
    public static final Option<String> FIELD = Option.text(
            "--field", "NAME", "The attribute or entry to show (default: the program's `show`, or the first).");
    public static final Option<String> SLICE = Option.text(
            "--slice", "Z=N", "Where to cut each axis past the second, as in Z=5,W=0 (default: in the middle).");
    public static final Option<Interval> RANGE = Option.of(
            "--range",
            "FROM:TO",
            "The numbers that the colour map spans (default: those shown).",
            PictureOptions::range);

    private PictureOptions() {}

    /** The position of the name that {@link #FIELD} gives. */
    public static int field(String name, List<String> names) {
        return Suggestions.positionOf(
                name,
                names,
                () -> Diagnostic.error("--field cannot be `" + name + "`")
                        .withHelp("it takes " + String.join(", ", names)));
    }

    private static Interval range(String text) {
        String number = "[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?";
        if (text.matches(number + ":" + number)) {
            String[] ends = text.split(":");
            Interval range = new Interval(Double.parseDouble(ends[0]), Double.parseDouble(ends[1]));
            if (range.least() < range.greatest() && Double.isFinite(range.greatest() - range.least())) {
                return range;
            }
        }
        throw new IllegalArgumentException("expected a number and a greater one, as in 0:1.5");
    }
}

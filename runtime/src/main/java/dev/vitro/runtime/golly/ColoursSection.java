package dev.vitro.runtime.golly;

import dev.vitro.frontend.caos.model.Colour;
import dev.vitro.runtime.plot.Colours;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A rule file's {@code @COLORS}. As in Golly, a line that gives no colour to a state of the rule is passed over. */
final class ColoursSection {
    private static final String NUMBER = "(\\d{1,9}+)(?!\\d)";
    private static final Pattern STATE = Pattern.compile(NUMBER + ("\\s++" + NUMBER).repeat(3));
    private static final Pattern GRADIENT = Pattern.compile(NUMBER + ("\\s++" + NUMBER).repeat(5));

    private ColoursSection() {}

    /** By state. A gradient runs over all but state 0. */
    static Map<Integer, Colour> read(List<Line> lines, int states) {
        Map<Integer, Colour> colours = new HashMap<>();
        for (Line line : lines) {
            Matcher gradient = GRADIENT.matcher(line.text());
            Matcher one = STATE.matcher(line.text());
            if (gradient.lookingAt()) {
                for (int state = 1; state < states; state++) {
                    double fraction = (state - 1.0) / Math.max(1, states - 2);
                    colours.put(state, new Colour(Colours.between(rgb(gradient, 1), rgb(gradient, 4), fraction)));
                }
            } else if (one.lookingAt() && Integer.parseInt(one.group(1)) < states) {
                colours.put(Integer.parseInt(one.group(1)), new Colour(rgb(one, 2)));
            }
        }
        return colours;
    }

    private static int rgb(Matcher numbers, int first) {
        int rgb = 0;
        for (int group = first; group < first + 3; group++) {
            rgb = rgb << Byte.SIZE | Integer.parseInt(numbers.group(group)) & 0xff;
        }
        return rgb;
    }
}

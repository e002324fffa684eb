package dev.vitro.runtime.golly;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The grid that a rule's suffix gives, such as {@code :T30,20}. An extent of 0 is unbounded. */
record Universe(int width, int height, boolean wraps) {
    static final Universe UNBOUNDED = new Universe(0, 0, false);
    static final int MOST_EXTENT = 1 << 30;

    private static final Pattern PLAIN = Pattern.compile("([PT])(\\d*+)(?:,(\\d++))?");

    /** Reads what follows the colon. */
    static Universe parse(String suffix, RulePosition place) {
        String text = suffix.toUpperCase(Locale.ROOT);
        Matcher parts = PLAIN.matcher(text);
        if (text.isEmpty()) {
            return UNBOUNDED;
        }
        if (!parts.matches()) {
            String problem =
                    switch (text.charAt(0)) {
                        case 'K' -> "is a Klein bottle, which a CAOS grid cannot be";
                        case 'C' -> "is a cross-surface, which a CAOS grid cannot be";
                        case 'S' -> "is a sphere, which a CAOS grid cannot be";
                        default ->
                            text.matches("T.*[-+].*")
                                    ? "is a torus with a shift, which a CAOS grid cannot be"
                                    : "is not a bounded grid";
                    };
            throw place.error(
                    RulePosition.quoted(":" + suffix) + " " + problem,
                    "use a plane as in :P30,20 or a torus as in :T30,20");
        }
        int width = parts.group(2).isEmpty() ? 0 : place.number(parts.group(2), 0, MOST_EXTENT, "the grid's width");
        int height = parts.group(3) == null ? width : place.number(parts.group(3), 0, MOST_EXTENT, "the grid's height");
        return new Universe(width, height, parts.group(1).equals("T"));
    }

    /** The grid on which Golly runs a rule. That of Larger than Life is unbounded, or twice the range along both axes. */
    Universe fitted(TransitionRule rule, RulePosition place) {
        if (!(rule instanceof LargerThanLife larger)) {
            return this;
        }
        if (!equals(UNBOUNDED)) {
            return new Universe(Math.max(width, 2 * rule.reach()), Math.max(height, 2 * rule.reach()), wraps);
        }
        if (larger.birth().least() == 0) {
            throw place.error("a Larger than Life rule with B0 needs a bounded grid", "add one, as in :T100,100");
        }
        return this;
    }
}

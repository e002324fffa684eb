package dev.vitro.runtime.golly;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the notations in which a rule is written out in a line, without its grid. */
final class RuleString {
    private static final int MOST_RANGE = 500;

    private static final String COUNTS = "((?:\\d[-\\dcekainyqjrtwz]*+)?)";
    private static final Pattern BIRTH_SURVIVAL =
            Pattern.compile("([bs]?)" + COUNTS + "([/_]?)([bs]?)" + COUNTS + "([hv]?)(?:[/_][cg]?(\\d++)([hv]?))?");
    private static final Pattern COUNT = Pattern.compile("(\\d)(-?)(\\D*)");
    private static final Pattern MAP =
            Pattern.compile("(?i:map)([A-Za-z\\d+/]{86}|[A-Za-z\\d+/]{22}|[A-Za-z\\d+/]{6})(?:==)?(?:/(\\d++))?");
    private static final Pattern WOLFRAM = Pattern.compile("w(\\d++)");
    private static final Pattern MCELL_RANGE =
            Pattern.compile("r(\\d++),c(\\d++),m(\\d++),s(\\d++)\\.\\.(\\d++),b(\\d++)\\.\\.(\\d++),n([mnc])");
    private static final Pattern EVANS_RANGE = Pattern.compile("(\\d++),(\\d++),(\\d++),(\\d++),(\\d++)");

    private final RulePosition place;
    private final boolean oddStart;

    /** @param oddStart whether the pattern was saved at an odd generation */
    RuleString(RulePosition place, boolean oddStart) {
        this.place = place;
        this.oddStart = oddStart;
    }

    /** Gives nothing if the text is in none of the notations, and so may be a name. */
    Optional<TransitionRule> parse(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        return matched(BIRTH_SURVIVAL, lower)
                .filter(parts -> !(parts.group(1) + parts.group(3) + parts.group(4)).isEmpty())
                .map(this::birthAndSurvival)
                .or(() -> matched(MAP, text).map(this::map))
                .or(() -> matched(WOLFRAM, lower).map(this::wolfram))
                .or(() -> matched(MCELL_RANGE, lower).map(this::mcellRange))
                .or(() -> matched(EVANS_RANGE, lower).map(this::evansRange));
    }

    private static Optional<Matcher> matched(Pattern notation, String text) {
        return Optional.of(notation.matcher(text)).filter(Matcher::matches);
    }

    private TransitionRule birthAndSurvival(Matcher parts) {
        if (!parts.group(1).isEmpty() && parts.group(1).equals(parts.group(4))) {
            throw place.error("the rule has `" + parts.group(1).toUpperCase(Locale.ROOT) + "` twice");
        }
        Neighbourhood neighbourhood =
                switch (parts.group(6) + (parts.group(8) == null ? "" : parts.group(8))) {
                    case "" -> Neighbourhood.MOORE;
                    case "v" -> Neighbourhood.VON_NEUMANN;
                    case "h" -> Neighbourhood.HEXAGONAL;
                    default -> throw place.error("the rule has two neighbourhoods");
                };
        boolean birthFirst = parts.group(1).equals("b") || parts.group(4).equals("s");
        Predicate<List<Compass>> birth = counts(parts.group(birthFirst ? 2 : 5), neighbourhood);
        Predicate<List<Compass>> survival = counts(parts.group(birthFirst ? 5 : 2), neighbourhood);
        return lifeLike(parts.group(7), LifeMap.of(neighbourhood, configuration -> {
            List<Compass> live = new ArrayList<>(LifeMap.live(neighbourhood, configuration));
            return (live.remove(Compass.C) ? survival : birth).test(live);
        }));
    }

    /** Which sets of live neighbours a list such as {@code 2-a34ce} takes in. */
    private Predicate<List<Compass>> counts(String text, Neighbourhood neighbourhood) {
        List<Predicate<List<Compass>>> terms = new ArrayList<>();
        for (Matcher term = COUNT.matcher(text); term.find(); ) {
            int count = place.number(term.group(1), 0, neighbourhood.ring().size(), "a count of neighbours");
            boolean except = !term.group(2).isEmpty();
            String letters = term.group(3);
            if (neighbourhood != Neighbourhood.MOORE && !letters.isEmpty()) {
                throw place.error(
                        "only the Moore neighbourhood takes letters after a count", "write the rule as a MAP rule");
            }
            String allowed = Hensel.letters(count);
            if (letters.chars().anyMatch(letter -> allowed.indexOf(letter) < 0)) {
                throw place.error(
                        RulePosition.quoted(term.group()) + " names no arrangement of neighbours",
                        count + " takes " + (allowed.isEmpty() ? "no letters" : "the letters " + allowed));
            }
            terms.add(live -> live.size() == count
                    && (letters.isEmpty()
                            || except
                                    != letters.chars()
                                            .distinct()
                                            .anyMatch(letter -> Hensel.names((char) letter, live))));
        }
        return live -> terms.stream().anyMatch(term -> term.test(live));
    }

    private TransitionRule map(Matcher parts) {
        Neighbourhood neighbourhood =
                switch (parts.group(1).length()) {
                    case 6 -> Neighbourhood.VON_NEUMANN;
                    case 22 -> Neighbourhood.HEXAGONAL;
                    default -> Neighbourhood.MOORE;
                };
        byte[] bits = Base64.getDecoder().decode(parts.group(1));
        // Golly's QuickLife and HashLife read the rows of a hexagonal map from the bottom up, unlike its Generations.
        boolean upwards = neighbourhood == Neighbourhood.HEXAGONAL && parts.group(2) == null;
        return lifeLike(parts.group(2), LifeMap.of(neighbourhood, cells -> {
            int i = upwards ? (cells & 0b11) << 5 | cells & 0b11100 | cells >> 5 : cells;
            return (bits[i / 8] >> (7 - i % 8) & 1) != 0;
        }));
    }

    /** Each row grows from the row above it, and live cells stay, so the plane shows the line's history. */
    private TransitionRule wolfram(Matcher parts) {
        int code = place.number(parts.group(1), 0, 254, "the number of an elementary rule");
        if (code % 2 != 0) {
            throw place.error("an elementary rule with an odd number fills empty space, and Golly has none");
        }
        return lifeLike(null, LifeMap.of(Neighbourhood.MOORE, i -> (i & 16) != 0 || (code >> (i >> 6) & 1) != 0));
    }

    /** @param states null if the rule does not give their number */
    private TransitionRule lifeLike(String states, LifeMap map) {
        if (states != null && map.fillsEmptySpace()) {
            throw place.error("a Generations rule cannot have B0");
        }
        return LifeLike.of(
                states == null ? 2 : place.number(states, 2, TransitionRule.MOST_STATES, "the number of states"),
                map,
                oddStart);
    }

    private TransitionRule mcellRange(Matcher parts) {
        return new LargerThanLife(
                States.ageing(Math.max(
                        2, place.number(parts.group(2), 0, TransitionRule.MOST_STATES, "the number of states"))),
                range(parts.group(1)),
                LargerThanLife.Shape.values()["mnc".indexOf(parts.group(8))],
                place.number(parts.group(3), 0, 1, "M") == 1,
                limits(parts.group(4), parts.group(5)),
                limits(parts.group(6), parts.group(7)));
    }

    private TransitionRule evansRange(Matcher parts) {
        return new LargerThanLife(
                States.ageing(2),
                range(parts.group(1)),
                LargerThanLife.Shape.SQUARE,
                true,
                limits(parts.group(4), parts.group(5)),
                limits(parts.group(2), parts.group(3)));
    }

    private int range(String text) {
        return place.number(text, 1, MOST_RANGE, "the range");
    }

    private LargerThanLife.Counts limits(String least, String most) {
        return new LargerThanLife.Counts(
                place.number(least, 0, Integer.MAX_VALUE, "a count of neighbours"),
                place.number(most, 0, Integer.MAX_VALUE, "a count of neighbours"));
    }
}

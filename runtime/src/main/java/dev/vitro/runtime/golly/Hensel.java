package dev.vitro.runtime.golly;

import java.util.Arrays;
import java.util.List;

/** Alan Hensel's letters for the arrangements of live cells in a Moore neighbourhood. */
final class Hensel {
    private static final String LETTERS = "cekainyqjrtwz";

    /** One arrangement for each letter, for 0 to 4 cells. Those of 5 to 8 take the letter of their dead cells. */
    private static final List<List<String>> ARRANGEMENTS = List.of(
            List.of(),
            List.of("NW", "N"),
            List.of("NW NE", "N W", "NW E", "NW N", "N S", "NW SE"),
            List.of(
                    "NW NE SW",
                    "N W E",
                    "NW E S",
                    "NW N W",
                    "NW N NE",
                    "NW NE E",
                    "NW NE S",
                    "NW N SE",
                    "NW N E",
                    "NW N S"),
            List.of(
                    "NW NE SW SE",
                    "N W E S",
                    "NW NE W S",
                    "NW N NE E",
                    "NW NE W E",
                    "NW N NE SW",
                    "NW NE E SW",
                    "NW N W SE",
                    "NW N E S",
                    "NW N W E",
                    "NW N NE S",
                    "NW N E SE",
                    "NW N S SE"));

    private static final List<Compass> RING = Neighbourhood.MOORE.ring();

    private Hensel() {}

    /** The letters that may follow a count. */
    static String letters(int count) {
        return LETTERS.substring(0, ARRANGEMENTS.get(Math.min(count, 8 - count)).size());
    }

    /** Whether the live neighbours are a rotation or a reflection of the letter's arrangement. */
    static boolean names(char letter, List<Compass> live) {
        List<Compass> fewer = live.size() <= 4
                ? live
                : RING.stream().filter(cell -> !live.contains(cell)).toList();
        List<Compass> arrangement = Arrays.stream(ARRANGEMENTS
                        .get(fewer.size())
                        .get(LETTERS.indexOf(letter))
                        .split(" "))
                .map(Compass::valueOf)
                .toList();
        return RingSymmetry.ROTATE4_REFLECT
                .images(RING.stream().map(arrangement::contains).toList())
                .stream()
                .anyMatch(RING.stream().map(fewer::contains).toList()::equals);
    }
}

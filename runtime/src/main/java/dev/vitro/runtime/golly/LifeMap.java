package dev.vitro.runtime.golly;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Whether a cell lives, for each configuration of itself and its neighbours. A configuration has a bit for each of
 * {@link Neighbourhood#cells}, of which the first is the highest.
 */
record LifeMap(Neighbourhood neighbourhood, BitSet lives) {
    static LifeMap of(Neighbourhood neighbourhood, IntPredicate lives) {
        BitSet bits = new BitSet();
        IntStream.range(0, configurations(neighbourhood)).filter(lives).forEach(bits::set);
        return new LifeMap(neighbourhood, bits);
    }

    static int configurations(Neighbourhood neighbourhood) {
        return 2 << neighbourhood.ring().size();
    }

    /** The live cells of a configuration. */
    static List<Compass> live(Neighbourhood neighbourhood, int configuration) {
        List<Compass> cells = neighbourhood.cells();
        return IntStream.range(0, cells.size())
                .filter(i -> (configuration >> (cells.size() - 1 - i) & 1) != 0)
                .mapToObj(cells::get)
                .toList();
    }

    /** Whether a cell is born among dead ones, as with B0. */
    boolean fillsEmptySpace() {
        return lives.get(0);
    }

    /** Whether a cell survives among live ones. */
    boolean keepsFullSpace() {
        return lives.get(full());
    }

    /** With life and death swapped in its results. */
    LifeMap invertedOutput() {
        return of(neighbourhood, configuration -> !lives.get(configuration));
    }

    /** With life and death swapped in what it reads. */
    LifeMap invertedInput() {
        return of(neighbourhood, configuration -> lives.get(full() - configuration));
    }

    /** Whether only the number of live neighbours matters, and not their places. */
    boolean isTotalistic() {
        return IntStream.rangeClosed(0, full())
                .allMatch(c -> lives.get(c) == lives((c & centre()) != 0, Integer.bitCount(c & ~centre())));
    }

    /** For a totalistic map, the CAOS condition on {@code state} and the count {@code n}. */
    String condition() {
        return "state == dead ? " + counts(false) + " : " + counts(true);
    }

    /** The map as a CAOS table. */
    String table(String name) {
        return CaosText.table(
                "int",
                name,
                IntStream.rangeClosed(0, full())
                        .mapToObj(configuration -> lives.get(configuration) ? 1 : 0)
                        .toList(),
                32);
    }

    private String counts(boolean alive) {
        List<String> runs = new ArrayList<>();
        int most = neighbourhood.ring().size();
        BitSet counts = new BitSet();
        IntStream.rangeClosed(0, most).filter(n -> lives(alive, n)).forEach(counts::set);
        for (int first = counts.nextSetBit(0); first >= 0; first = counts.nextSetBit(counts.nextClearBit(first))) {
            int last = counts.nextClearBit(first) - 1;
            runs.add(
                    last - first > 1
                            ? "n >= " + first + " && n <= " + last
                            : IntStream.rangeClosed(first, last)
                                    .mapToObj(n -> "n == " + n)
                                    .collect(Collectors.joining(" || ")));
        }
        return runs.isEmpty() ? "false" : String.join(" || ", runs);
    }

    private boolean lives(boolean alive, int count) {
        int lowest = (1 << count) - 1;
        int below = centre() - 1;
        return lives.get((lowest & ~below) << 1 | lowest & below | (alive ? centre() : 0));
    }

    private int centre() {
        return 1 << neighbourhood.ring().size() / 2;
    }

    private int full() {
        return configurations(neighbourhood) - 1;
    }
}

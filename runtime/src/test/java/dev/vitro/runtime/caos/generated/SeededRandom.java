package dev.vitro.runtime.caos.generated;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The generator's seeded choices. */
final class SeededRandom {
    private final SplittableRandom random;
    private int names;

    SeededRandom(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Both ends are included. */
    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    String word(String spaced) {
        return pick(List.of(spaced.split(" ")));
    }

    String fresh(String stem) {
        return stem + names++;
    }

    String several(int least, int most, String separator, Supplier<String> part) {
        return Stream.generate(part).limit(between(least, most)).collect(Collectors.joining(separator));
    }
}

package dev.vitro.kernels.caos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each statistic must lie within five standard errors of its expectation. */
class RandomStreamTest {
    private static final int SIDE = 256;
    private static final int CELLS = SIDE * SIDE;
    private static final double FIVE_ERRORS = 5.0 / SIDE;
    private static final int TIME = 3;
    private static final long PLACE = RandomStream.place(4, List.of(1, 2));
    private static final RandomStream STREAM = new RandomStream(11);

    /** All that decides a draw. */
    private record Draw(RandomStream stream, long place, int[] cell, int timestep) {
        Draw moved(int axis, int distance) {
            int[] other = cell.clone();
            other[axis] += distance;
            return new Draw(stream, place, other, timestep);
        }

        Draw at(int site, Integer... turns) {
            return new Draw(stream, RandomStream.place(site, List.of(turns)), cell, timestep);
        }

        /** Each kind of draw, scaled to a mean of 0 and a variance of 1. */
        double standard(int kind) {
            return switch (kind) {
                case 0 -> stream.chance(place, cell, timestep, 0.5) ? 1 : -1;
                case 1 -> (stream.uniform(place, cell, timestep) - 0.5) * Math.sqrt(12);
                default -> stream.normal(place, cell, timestep);
            };
        }
    }

    /** The cells include some beyond a static edge. */
    private static double mean(ToDoubleFunction<Draw> statistic) {
        return IntStream.range(0, CELLS)
                .mapToObj(i -> new Draw(STREAM, PLACE, new int[] {i % SIDE - 40, i / SIDE - 3, 2, 1}, TIME))
                .mapToDouble(statistic)
                .average()
                .orElseThrow();
    }

    private static int[] words(String hexadecimal) {
        return Stream.of(hexadecimal.split(" "))
                .mapToInt(word -> Integer.parseUnsignedInt(word, 16))
                .toArray();
    }

    /** The known answers for seven rounds that come with Random123. */
    @ParameterizedTest
    @CsvSource({
        "0 0 0 0, 0, 5f6fb709 0d893f64 4f121f81 4f730a48",
        "ffffffff ffffffff ffffffff ffffffff, ffffffffffffffff, 5207ddc2 45165e59 4d8ee751 8c52f662",
        "243f6a88 85a308d3 13198a2e 03707344, 299f31d0a4093822, 4dfccaba 190a87f0 c47362ba b6b5242a"
    })
    void philoxGivesThePublishedAnswers(String counter, String key, String expected) {
        assertThat(RandomStream.philox(words(counter), Long.parseUnsignedLong(key, 16)))
                .containsExactly(words(expected));
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.NaN, -1e30, 0, 0.001, 0.3, 0.999, 1, 1e30})
    void aChanceHoldsAsOftenAsAsked(double asked) {
        double p = asked > 0 ? Math.min(asked, 1) : 0;

        assertThat(mean(draw -> STREAM.chance(PLACE, draw.cell(), TIME, asked) ? 1 : 0))
                .isCloseTo(p, within(FIVE_ERRORS * Math.sqrt(p * (1 - p))));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 4, 7})
    void aPickFavoursNoMember(int count) {
        double p = 1.0 / count;
        for (int member : List.of(0, count / 2, count - 1)) {
            assertThat(mean(draw -> STREAM.pick(PLACE, draw.cell(), TIME, count) == member ? 1 : 0))
                    .isCloseTo(p, within(FIVE_ERRORS * Math.sqrt(p * (1 - p))));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1, -1.7320508, 0",
        "1, -0.8660254, 0.25",
        "1, 1.3856406, 0.9",
        "2, -3, 0.00135",
        "2, -1, 0.158655",
        "2, 0, 0.5",
        "2, 2, 0.97725"
    })
    void samplesFollowTheirDistributions(int kind, double bound, double p) {
        assertThat(mean(draw -> draw.standard(kind) < bound ? 1 : 0))
                .isCloseTo(p, within(FIVE_ERRORS * Math.sqrt(p * (1 - p))));
    }

    static Stream<Named<UnaryOperator<Draw>>> drawsThatDifferInOneThingAreUncorrelated() {
        RandomStream nextSeed = new RandomStream(12);
        return Stream.of(
                Named.of("the next cell", draw -> draw.moved(0, 1)),
                Named.of("the next word of a counter", draw -> draw.moved(0, 4)),
                Named.of("the next 32 cells", draw -> draw.moved(0, 32)),
                Named.of("the second axis", draw -> draw.moved(1, 1)),
                Named.of("the third axis", draw -> draw.moved(2, 1)),
                Named.of("the fourth axis", draw -> draw.moved(3, 1)),
                Named.of("the time", draw -> new Draw(STREAM, PLACE, draw.cell(), TIME + 1)),
                Named.of("the seed", draw -> new Draw(nextSeed, PLACE, draw.cell(), TIME)),
                Named.of("the site", draw -> draw.at(5, 1, 2)),
                Named.of("the order of turns", draw -> draw.at(4, 2, 1)));
    }

    @ParameterizedTest
    @MethodSource
    void drawsThatDifferInOneThingAreUncorrelated(UnaryOperator<Draw> change) {
        for (int kind : List.of(0, 1, 2)) {
            assertThat(mean(draw -> draw.standard(kind) * change.apply(draw).standard(kind)))
                    .isCloseTo(0, within(FIVE_ERRORS));
        }
    }

    @Test
    void everyPlaceIsDistinct() {
        Set<Long> places = new HashSet<>();
        for (int site = 0; site < 50; site++) {
            places.add(RandomStream.place(site, List.of()));
            for (int outer = 0; outer < 30; outer++) {
                places.add(RandomStream.place(site, List.of(outer)));
                for (int inner = 0; inner < 30; inner++) {
                    places.add(RandomStream.place(site, List.of(outer, inner)));
                }
            }
        }

        assertThat(places).hasSize(50 * (1 + 30 + 30 * 30));
    }
}

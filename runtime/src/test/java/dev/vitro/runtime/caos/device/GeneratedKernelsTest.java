package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.runtime.caos.generated.EngineComparison;
import dev.vitro.runtime.caos.generated.Family;
import dev.vitro.runtime.caos.generated.GeneratedProgram;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Generated programs give the reference engine's results under every representation, schedule and partition.
 *
 * <p>{@code -Dvitro.caos.fresh=50} is the long mode: 50 programs of each {@link Family}, from fresh seeds. A failure
 * names its program, as in {@code LOOPS:1234}, and {@code -Dvitro.caos.programs=LOOPS:1234} runs that again. It also
 * takes ranges and lists, as in {@code FINITE:1..12,SINGLE:7}.
 */
class GeneratedKernelsTest {
    private static final String QUICK = "FINITE:1..10,GENERAL:1..10,GLOBALS:1..3";

    static Stream<Arguments> agreeWithTheReferenceEngine() {
        Integer fresh = Integer.getInteger("vitro.caos.fresh");
        if (fresh != null) {
            return new SplittableRandom()
                    .longs(fresh, 0, 1_000_000_000)
                    .boxed()
                    .flatMap(seed -> Stream.of(Family.values()).map(family -> Arguments.of(family, seed)));
        }
        return Stream.of(System.getProperty("vitro.caos.programs", QUICK).split(","))
                .flatMap(group -> {
                    String[] parts = group.split(":|\\.\\.");
                    return LongStream.rangeClosed(Long.parseLong(parts[1]), Long.parseLong(parts[parts.length - 1]))
                            .mapToObj(seed -> Arguments.of(Family.valueOf(parts[0]), seed));
                });
    }

    /** The seed also decides the depth of fusion, the rows and the partition. */
    @ParameterizedTest(name = "{0}:{1}")
    @MethodSource
    void agreeWithTheReferenceEngine(Family family, long seed) {
        GeneratedProgram program = GeneratedProgram.of(family, seed);
        SplittableRandom random = new SplittableRandom(seed);
        Setup setup = program.setup();
        EngineComparison comparison = new EngineComparison(program);
        // Only some programs with loops are finite, so the planner chooses for half of them.
        String representation =
                family == Family.FINITE ? "planes," : family == Family.LOOPS && random.nextBoolean() ? "" : "arrays,";
        for (String style : List.of("cpu", "gpu")) {
            String schedule = representation + style
                    + (style.equals("cpu") && random.nextInt(3) == 0 ? ",lockstep" : ",steps=" + random.nextInt(6))
                    + ",rows=" + (1 << random.nextInt(3)) + ",columns=" + (1 << seed % 3) + ",overlap"
                    + (seed % 4 == 0 ? ",sparse" : "");
            int devices = random.nextInt(4) == 0 ? 2 : 1;
            Optional<List<Integer>> parts = random.nextInt(3) == 0
                    ? Optional.of(setup.extents().stream()
                            .map(extent -> 1 + random.nextInt(Math.min(extent, 3)))
                            .toList())
                    : Optional.empty();
            comparison.assertAgrees(
                    schedule + " on " + devices + " devices in parts " + parts,
                    same -> Engines.open(same, schedule, devices, parts));
        }
    }
}

package dev.vitro.runtime.gamma.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.gamma.GammaKernels;
import dev.vitro.runtime.gamma.distributed.Spreads;
import dev.vitro.runtime.gamma.engine.EngineFactory;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random programs, replayed on the reference engine. {@code -Dvitro.gamma.fresh=N} takes N programs from fresh seeds.
 * A failure names its seed, and {@code -Dvitro.gamma.programs=FIRST..LAST} chooses programs by their seeds.
 * Those with a negative seed have sets, best values, absence and {@code @once}.
 */
class GeneratedProgramsTest {
    private static final int RUNS_OF_A_BUILD = 3;

    /** Both tests on devices take the same ones, so that the driver's cache serves the second. */
    private static final List<Integer> SEEDS = chosenSeeds().boxed().toList();

    static List<Integer> seeds() {
        return SEEDS;
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void everyReactionIsLegalAndNoneIsLeft(int seed) {
        String program = ProgramWriter.write(seed);
        for (int run = 0; run < RUNS_OF_A_BUILD; run++) {
            long runSeed = run;
            long limit = run == 0 ? 150 : 20_000;
            check(seed, program, () -> Replay.check(program, Replay.cramped(kind(seed)), runSeed, limit, 2000));
        }
    }

    /** The replay hears each device directly, as a fault would lose the reactions that the shards hold back. */
    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theSameHoldsAcrossDevices(int seed) {
        String program = ProgramWriter.write(seed);
        PreparedRun job = Replay.job(program, seed);
        GammaKernels kernels = new GammaKernels(job.plan(), Replay.cramped(kind(seed)), true);
        check(
                seed,
                program,
                () -> Replay.check(program, seed, trace -> {
                    EngineFactory devices = new EngineFactory(
                            "",
                            "",
                            (unmade, own, unused) -> new DeviceEngine(kernels, Replay.device(), unmade, own, trace));
                    return Replay.run(
                            job,
                            Spreads.open(job, 2 + Math.abs(seed) / 2 % 2, devices, 0, room(seed), Optional.empty()),
                            2000,
                            300,
                            trace);
                }));
    }

    /** These need no builds, so they can be many. None of them meets a fault. */
    @Property(tries = 30, seed = "1", shrinking = ShrinkingMode.OFF)
    void theSameHoldsAcrossReferenceEngines(@ForAll @IntRange(min = 1, max = 1000) int seed) {
        String program = ProgramWriter.write(seed);
        PreparedRun job = Replay.job(program, seed);
        Replay.check(
                program,
                seed,
                trace -> Replay.run(
                        job, Spreads.open(job, 2 + Math.floorMod(seed, 2), 0, room(seed), trace), 300, 150, trace));
    }

    private static IntStream chosenSeeds() {
        Integer fresh = Integer.getInteger("vitro.gamma.fresh");
        String[] ends = System.getProperty("vitro.gamma.programs", "-2..6").split("\\.\\.");
        return fresh != null
                ? new SplittableRandom().ints(fresh, -1_000_000_000, 1_000_000_000)
                : IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .filter(seed -> seed != 0);
    }

    private static DeviceInfo.Kind kind(int seed) {
        return DeviceInfo.Kind.values()[Math.floorMod(seed, 2)];
    }

    /** The terms that a shard is told it has room for. */
    private static long room(int seed) {
        return List.of(1, 40, 100_000).get(Math.floorMod(seed, 3));
    }

    private static void check(int seed, String program, Runnable replay) {
        try {
            replay.run();
        } catch (VitroException confirmed) {
            assertThat(confirmed).as(program).hasMessageContaining("overflows");
        } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError("seed " + seed + ", on the " + kind(seed) + " schedule:\n" + program, failure);
        }
    }
}

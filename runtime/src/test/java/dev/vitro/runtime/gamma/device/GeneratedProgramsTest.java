package dev.vitro.runtime.gamma.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.gamma.distributed.Spreads;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;

/** {@code -Dvitro.gamma.programs=FIRST..LAST} chooses other programs, by their seeds. */
class GeneratedProgramsTest {
    private static final int RUNS_OF_A_BUILD = 3;

    @Provide
    Arbitrary<Integer> seeds() {
        String[] ends = System.getProperty("vitro.gamma.programs", "1..6").split("\\.\\.");
        return Arbitraries.integers().between(Integer.parseInt(ends[0]), Integer.parseInt(ends[1]));
    }

    @Property(tries = 100_000, shrinking = ShrinkingMode.OFF)
    void everyReactionIsLegalAndNoneIsLeft(@ForAll("seeds") int seed) {
        String program = ProgramWriter.write(seed);
        DeviceInfo.Kind kind = DeviceInfo.Kind.values()[seed % 2];
        for (int run = 0; run < RUNS_OF_A_BUILD; run++) {
            try {
                Replay.check(program, Replay.cramped(kind), run, run == 0 ? 150 : 20_000, 2000);
            } catch (VitroException fault) {
                assertThat(fault).as(program).hasMessageContaining("overflows");
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("run " + run + " on the " + kind + " schedule of\n" + program, failure);
            }
        }
    }

    @Property(tries = 30, seed = "1", shrinking = ShrinkingMode.OFF)
    void theSameHoldsAcrossDevices(@ForAll @IntRange(min = 1, max = 1000) int seed) {
        String program = ProgramWriter.write(seed);
        PreparedRun job = Replay.job(program, seed);
        long room = List.of(1, 40, 100_000).get(seed % 3);
        try {
            Replay.check(
                    program,
                    seed,
                    trace -> Replay.run(job, Spreads.open(job, 2 + seed % 2, 0, room, trace), 300, 150, trace));
        } catch (VitroException fault) {
            assertThat(fault).as(program).hasMessageContaining("overflows");
        } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError("seed " + seed + " of\n" + program, failure);
        }
    }
}

package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.cluster.Communicator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FusionTunerTest {
    private static final long SECOND = 1_000_000_000L;

    @TempDir
    Path folder;

    @Test
    void aShortRunKeepsThePlannedSteps() {
        assertThat(stepsUsed(19, steps -> SECOND / 10)).containsOnly(16);
    }

    @Test
    void aLongRunSettlesOnTheFastestAndTheNextOneRecallsIt() {
        IntToLongFunction fastestAtEight = steps -> SECOND + Math.abs(steps - 8) * SECOND / 10;

        assertThat(stepsUsed(12, fastestAtEight)).containsExactly(16, 16, 16, 16, 12, 12, 8, 8, 4, 4, 8, 8);
        assertThat(stepsUsed(4, fastestAtEight)).containsExactly(16, 16, 8, 8);
    }

    @Test
    void aDifferenceWithinTheNoiseChangesNothing() {
        assertThat(stepsUsed(12, steps -> SECOND + steps * SECOND / 1000)).endsWith(16, 16);
    }

    @Test
    void aDamagedCacheIsReplaced() throws IOException {
        Files.writeString(cache().file().get(), "not a number");

        assertThat(stepsUsed(12, steps -> SECOND + steps * SECOND / 10)).endsWith(4, 4, 4, 4);
        assertThat(cache().read(1).orElseThrow()).containsExactly(4);
    }

    private TuningCache cache() {
        return new TuningCache(() -> folder.resolve("steps"));
    }

    /** The steps of each batch, where batches of 48 steps take the given time. */
    private List<Integer> stepsUsed(int batches, IntToLongFunction nanoseconds) {
        FusionTuner tuner = new FusionTuner(16, Communicator.ALONE, cache());
        List<Integer> used = new ArrayList<>();
        for (int batch = 0; batch < batches; batch++) {
            used.add(tuner.steps());
            tuner.note(48, nanoseconds.applyAsLong(tuner.steps()));
        }
        return used;
    }
}

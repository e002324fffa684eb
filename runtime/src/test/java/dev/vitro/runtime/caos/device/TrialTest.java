package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.cluster.Communicator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrialTest {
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
        cache().remember(8);
        try (Stream<Path> files = Files.list(folder)) {
            Files.writeString(files.findFirst().orElseThrow(), "not a number");
        }

        assertThat(stepsUsed(12, steps -> SECOND + steps * SECOND / 10)).endsWith(4, 4, 4, 4);
        assertThat(cache().recall()).hasValue(4);
    }

    private TrialCache cache() {
        return new TrialCache(folder, Engines.cpu().info(), "source");
    }

    /** The steps of each batch, where batches of 48 steps take the given time. */
    private List<Integer> stepsUsed(int batches, IntToLongFunction nanoseconds) {
        Trial trial = new Trial(16, Communicator.ALONE, cache());
        List<Integer> used = new ArrayList<>();
        for (int batch = 0; batch < batches; batch++) {
            used.add(trial.steps());
            trial.note(48, nanoseconds.applyAsLong(trial.steps()));
        }
        return used;
    }
}

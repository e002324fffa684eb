package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GammaCheckpointTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"reference | 0,0 | 100", "cpu | reference | 0", "0,0,0 | cpu | 7000"})
    void aResumedRunNeedsNoInputAndEndsAsAnUnbrokenOne(String first, String second, int reactions) throws IOException {
        Files.writeString(folder.resolve("p.gamma"), """
                @param $n = 1
                @init k[I mod 3] for I in 1..$n
                when k[X] then occ[X, 1]
                when occ[X, N] occ[X, M] then occ[X, N+M]
                """);
        Files.writeString(folder.resolve("in.txt"), "k[apple] k[0.5] k[apple] other[1, 2, 3]");
        run(
                ExitCode.STOPPED,
                "--n=6000 --infile=@/in.txt --checkpoint=@/saved --max-reactions=" + reactions + " --device=" + first);
        Files.delete(folder.resolve("in.txt"));
        assertThat(run(ExitCode.DONE, "--resume=@/saved --stats=@/stats.json --device=" + second)
                        .lines())
                .containsExactly(
                        "occ[0, 2000]",
                        "occ[0.5, 1]",
                        "occ[1, 2000]",
                        "occ[2, 2000]",
                        "occ[apple, 2]",
                        "other[1, 2, 3]");
        assertThat(folder.resolve("stats.json")).content().contains("\"reactions\" : 12001");
    }

    /** Version 0.1.0 saved both on two ranks: one before its {@code @init} was made, and one after 100 reactions. */
    @ParameterizedTest
    @ValueSource(strings = {"start", "midway"})
    void aCheckpointOfTheFirstReleaseOpens(String name) throws IOException, URISyntaxException {
        CommandLines.copyFixture("gamma-0.1.0", folder);
        String line = "run @/p.gamma --device=reference --resume=@/" + name;
        CommandLines.Printed printed = CommandLines.expect(ExitCode.DONE, line, folder);
        assertThat(printed.out().lines())
                .containsExactly("occ[0.5, 1]", "occ[1, 6000]", "occ[apple, 2]", "other[1, 2, 3]");
        assertThat(printed.err()).contains("12,003 reactions");
    }

    @Test
    void aTraceHasEachReactionOnce() throws IOException {
        Files.writeString(folder.resolve("p.gamma"), "@init n[9] when n[X] if X > 0 then n[X - 1]");
        String traced = " --device=reference --trace=@/trace.txt";
        run(ExitCode.DONE, "--quiet" + traced);
        String unbroken = Files.readString(folder.resolve("trace.txt"));
        run(ExitCode.STOPPED, "--checkpoint=@/saved --checkpoint-every=1 --max-reactions=4" + traced);
        run(ExitCode.STOPPED, "--resume=@/saved --max-reactions=7" + traced);
        assertThat(run(ExitCode.DONE, "--resume=@/saved" + traced)).isEqualTo("n[0]\n");
        assertThat(folder.resolve("trace.txt")).hasContent(unbroken);
    }

    private String run(ExitCode code, String options) {
        return CommandLines.expect(code, "run @/p.gamma " + options, folder).out();
    }
}

package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Vitro 0.1.0 wrote these files, in another folder, and they must never be written afresh. The CAOS run was saved at
 * time step 4, and then resumed to 7, which that release did not save.
 */
class ReleasedFilesTest {
    private static final String CAOS = "run @/p.caos --device=reference ";
    private static final String GAMMA = "run @/p.gamma --device=reference ";

    @TempDir
    private Path folder;

    @BeforeEach
    void copyFiles() throws IOException, URISyntaxException {
        CommandLines.copyFixture("release-0.1.0", folder);
    }

    @Test
    void aCheckpointGoesOnInTheOutputBesideItAndCutsNothingOff() throws IOException {
        Map<String, String> before = files("out");
        assertThat(run(ExitCode.REFUSED, CAOS + "--resume=@/saved").err()).contains("up to time step 7");
        assertThat(files("out")).isEqualTo(before);
        run(ExitCode.DONE, CAOS + "--resume=@/saved --timesteps=10");
        run(ExitCode.DONE, CAOS + "--seed=5 --timesteps=10 --out=@/whole");
        for (String name : List.of("o.csv", "ants.csv", "s/n.npy", "s/timestep.npy")) {
            assertThat(folder.resolve("out").resolve(name))
                    .hasSameBinaryContentAs(folder.resolve("whole").resolve(name));
        }
    }

    @Test
    void aSnapshotGoesOnButCannotTellOfAgentsThatAreNotListed() throws IOException {
        String next = CAOS + "--seed=5 --timesteps=30 --out=@/next --infile=@/out/s";
        assertThat(run(ExitCode.REFUSED, next + " --infile=ant=@/out/ants.csv").err())
                .contains("cannot tell");
        run(ExitCode.DONE, next);
        run(ExitCode.DONE, CAOS + "--seed=5 --timesteps=36 --out=@/whole");
        String frames = files("next").get("s/n.npy");
        assertThat(files("whole").get("s/n.npy")).endsWith(frames.substring(128));
    }

    @Test
    void aStudyKeepsItsWholeRunsAndMakesADamagedOneAgain() throws IOException {
        String study = CAOS + "--out=@/study --sweep=p=0.5 --seeds=2 --timesteps=2 --dimsizes=3 --fast-math";
        String table = Files.readString(folder.resolve("study/o.csv"));
        assertThat(run(ExitCode.DONE, study).err()).startsWith("0 runs, beside 2 from before");
        Files.writeString(folder.resolve("study/runs/p=0.5,seed=1/o.csv"), "timestep,n\n0,");
        assertThat(run(ExitCode.DONE, study).err()).startsWith("1 run, beside 1 from before");
        assertThat(folder.resolve("study/o.csv")).hasContent(table);
        String sums = "--out=@/sums --sweep=n=3 --infile=w=@/w.csv --header --only=w --max-reactions=99";
        assertThat(run(ExitCode.DONE, GAMMA + sums).err()).startsWith("0 runs, beside 1 from before");
    }

    @Test
    void aGammaCheckpointAddsToItsTrace() throws IOException {
        String first = Files.readString(folder.resolve("trace.txt"));
        assertThat(run(ExitCode.DONE, GAMMA + "--resume=@/sum --trace=@/trace.txt")
                        .out())
                .isEqualTo("10\n");
        assertThat(folder.resolve("trace.txt")).content().startsWith(first).hasLineCount(3);
    }

    private CommandLines.Printed run(ExitCode code, String line) {
        return CommandLines.expect(code, line, folder);
    }

    private Map<String, String> files(String name) throws IOException {
        return CommandLines.files(folder.resolve(name));
    }
}

package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CaosCheckpointTest {
    private static final String PROGRAM = """
            param "Chance" double p = 0.5;
            timesteps 9;
            grid X:13:left<.>right:cyclic, Y:7:up<.>down:static;
            cell { int spin; bool b[2]; float f; double u; int fixed; }
            init { spin = X % 2 * 2 - 1; b[1] = X > Y; f = X; fixed = 3; }
            init[up] { u = 5.0; spin = 1; }
            behaviour {
              with (p) spin = -spin[up^left];
              b[0] = b[1][right]; b[1] = b[0] != (spin > 0);
              f = f[left]; u = (u[up] + u[down] + fixed * timestep) / 3.0;
            }
            observe ("o", timestep % 2 == 0 || timestep == timesteps) { int "spin" = sum(spin); double "u" = max(u); }
            observeall ("s", timestep % 4 == 1) { bool "b" = b[0]; double "u" = u + f; }
            """;
    private static final String FIRST = "run @/p.caos --out=@/out --seed=3 --p=0.3 --checkpoint=@/saved";
    private static final String RESUME = "run @/p.caos --resume=@/saved --device=reference";

    @TempDir
    private Path folder;

    @BeforeEach
    void writeProgram() throws IOException {
        Files.writeString(folder.resolve("p.caos"), PROGRAM);
    }

    @ParameterizedTest
    @CsvSource({"reference, reference", "reference, cpu --psizes=2x2", "cpu --psizes=3x2, reference"})
    void aResumedRunGivesTheFilesOfAnUnbrokenOne(String first, String second) throws IOException {
        run(ExitCode.DONE, FIRST + " --timesteps=5 --device=" + first);
        run(ExitCode.DONE, RESUME + " --timesteps=20 --device=" + second);
        assertThat(files("out")).isEqualTo(unbroken(20));
    }

    /** By the checkpoint {@code fuel} is 0 everywhere, which must not give the resumed run other kernels. */
    @Test
    void sumsKeepTheirLastBitsWhereverTheCheckpointsFall() throws IOException {
        Files.writeString(folder.resolve("p.caos"), """
                grid X:150:left<.>right:cyclic, Y:67:up<.>down:static;
                cell { double u; int fuel; } init { u = 1.0 / (1 + X * X + Y); fuel = X % 5; }
                behaviour {
                  u = (u[up] + u[down] + u[left] + u[right] + (fuel[up] + fuel[down] + fuel[left] + 3 * fuel) % 7) / 4.01;
                  if (fuel > 0) fuel = fuel - 1;
                }
                observe ("o", true) { double "sum" = sum(u); }
                """);
        String run = "run @/p.caos --device=cpu --schedule=steps=5 --psizes=1x2 --timesteps=";
        run(ExitCode.DONE, run + "40 --out=@/whole");
        run(ExitCode.DONE, run + "13 --out=@/out --checkpoint=@/saved --checkpoint-every=3");
        run(ExitCode.DONE, run + "40 --resume=@/saved --checkpoint-every=7");
        assertThat(files("out")).isEqualTo(files("whole"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1x1", "2x1"})
    void soDoSumsOverAgents(String parts) throws IOException {
        Files.writeString(folder.resolve("p.caos"), """
                grid X:20:left<.>right:cyclic, Y:20:up<.>down:cyclic; cell { int unused; }
                agent ant { double e; } init { with (0.4) spawn ant { e = 1.0 / (3 + X + Y * Y); } }
                behaviour ant { with (0.1) spawn ant { e = 0.1 / (1 + X); } with (0.1) die; move choose (dir d in neumann(1)); }
                observe ant ("o", true) { double "e" = sum(e); }
                """);
        String run = "run @/p.caos --device=cpu --psizes=" + parts + " --timesteps=";
        run(ExitCode.DONE, run + "40 --out=@/whole");
        run(ExitCode.DONE, run + "13 --out=@/out --checkpoint=@/saved");
        run(ExitCode.DONE, run + "40 --resume=@/saved");
        assertThat(files("out")).isEqualTo(files("whole"));
    }

    /** Two ranks of version 0.1.0 wrote these files. They must never be written afresh. */
    @ParameterizedTest
    @ValueSource(strings = {"reference", "cpu"})
    void theFirstReleasesCheckpointAndSnapshotOpen(String device) throws IOException, URISyntaxException {
        CommandLines.copyFixture("caos-0.1.0", folder);
        String run = "run @/model.caos --device=" + device;

        run(ExitCode.DONE, run + " --infile=@/out/frames --timesteps=0 --out=@/again");
        for (String entry : List.of("m", "b[0]", "b[1]", "n", "f", "u")) {
            String name = "frames/" + entry + ".npy";
            String frame = files("again").get(name).substring(128);
            assertThat(files("out").get(name)).hasSize(128 + 2 * frame.length()).endsWith(frame);
        }

        String index = files("out").get("frames/index.json");
        run(ExitCode.DONE, run + " --resume=@/checkpoint --timesteps=9 --out=@/out");
        run(ExitCode.DONE, "run @/model.caos --device=reference --seed=7 --p=0.3 --timesteps=9 --out=@/whole");
        Map<String, String> whole = files("whole");
        // The snapshot keeps that release's format, which counted no agents.
        whole.remove("frames/@agents.npy");
        whole.put("frames/index.json", index);
        assertThat(files("out")).isEqualTo(whole);
    }

    @Test
    void aResumeSavesSoThatTheNextCutsNothingOff() throws IOException {
        save();
        run(ExitCode.DONE, RESUME + " --timesteps=30");
        assertThat(run(ExitCode.REFUSED, RESUME + " --timesteps=12")).contains("at time step 30");
        run(ExitCode.DONE, RESUME);
        assertThat(files("out")).isEqualTo(unbroken(30));
    }

    @Test
    void anotherFolderGetsTheEarlierOutputToo() throws IOException {
        save();
        run(ExitCode.DONE, RESUME + " --timesteps=12 --out=@/other");
        assertThat(files("other")).isEqualTo(unbroken(12));
        assertThat(files("out")).isEqualTo(unbroken(9));
    }

    @Test
    void aRunThatEndedBeforeItsFirstStateStartsAgain() throws IOException {
        run(ExitCode.REFUSED, FIRST + " --device=999");
        run(ExitCode.DONE, RESUME);
        assertThat(files("out")).isEqualTo(unbroken(9));
    }

    @Test
    void aCopiedPairLeavesTheOriginalAlone(@TempDir Path copy) throws IOException {
        save();
        CommandLines.copy(folder, copy);
        CommandLines.expect(ExitCode.DONE, RESUME + " --timesteps=12", copy);
        assertThat(files("out")).isEqualTo(unbroken(9));
        assertThat(CommandLines.files(copy.resolve("out"))).isEqualTo(unbroken(12));
    }

    /** A plain run with the same seed starts with the same bytes. */
    @ParameterizedTest
    @ValueSource(strings = {"--resume=@/saved", "--out=@/out --seed=3 --p=0.3"})
    void aBackupCutsNothingOffButMayGoOnElsewhere(String longer) throws IOException {
        save();
        CommandLines.copy(folder.resolve("saved"), folder.resolve("backup"));
        run(ExitCode.DONE, "run @/p.caos --device=reference --timesteps=20 " + longer);
        String backup = RESUME + " --resume=@/backup --timesteps=12";
        assertThat(run(ExitCode.REFUSED, backup)).contains("newer than this checkpoint", "--out");
        run(ExitCode.DONE, backup + " --out=@/other");
        assertThat(files("out")).isEqualTo(unbroken(20));
        assertThat(files("other")).isEqualTo(unbroken(12));
    }

    @Test
    void theArithmeticIsKept() throws IOException {
        run(ExitCode.DONE, FIRST + " --device=reference --precision=single --timesteps=5");
        assertThat(run(ExitCode.REFUSED, RESUME + " --precision=double")).contains("the checkpoint has single");
        run(ExitCode.DONE, RESUME + " --timesteps=9");
        run(ExitCode.DONE, "run @/p.caos --out=@/single --seed=3 --p=0.3 --device=reference --precision=single");
        assertThat(files("out")).isEqualTo(files("single")).isNotEqualTo(unbroken(9));
    }

    @Test
    void noOptionWritesOverACheckpoint() throws IOException {
        save();
        Map<String, String> before = files("saved");
        Files.createSymbolicLink(folder.resolve("link"), folder.resolve("saved/checkpoint.index"));
        Files.writeString(folder.resolve("p.gamma"), "@init 1");
        for (String name : Stream.concat(before.keySet().stream().map(own -> "saved/" + own), Stream.of("link"))
                .toList()) {
            for (String option : List.of("p.caos --stats", "p.gamma --out", "p.gamma --trace")) {
                assertThat(run(ExitCode.REFUSED, "run @/" + option + "=@/" + name))
                        .contains("a checkpoint's file");
            }
        }
        assertThat(files("saved")).isEqualTo(before);
    }

    @Test
    void aFolderKeepsOneCheckpoint() throws IOException {
        save();
        assertThat(files("saved")).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "--seed=4, the checkpoint has 3",
        "--p=0.5, the checkpoint has 0.3",
        "--dimsizes=8x8, the checkpoint has 13x7",
        "--timesteps=8, at time step 9"
    })
    void otherSettingsAreRefused(String option, String reason) {
        save();
        assertThat(run(ExitCode.REFUSED, RESUME + " " + option)).contains(reason);
    }

    @Test
    void anotherProgramAndANewRunAreRefused() throws IOException {
        save();
        assertThat(run(ExitCode.REFUSED, FIRST)).contains("already holds a checkpoint");
        Files.writeString(folder.resolve("q.caos"), PROGRAM.replace("3.0", "4.0"));
        assertThat(run(ExitCode.REFUSED, "run @/q.caos --resume=@/saved")).contains("from another program: p.caos");
        assertThat(run(ExitCode.REFUSED, "run @/q.caos --resume=@/out")).contains("no checkpoint");
    }

    @Test
    void anyDamageIsRefusedByNameAndLosesNoOutput() throws IOException {
        save();
        Map<String, String> before = files("out");
        for (String name : files("saved").keySet()) {
            Path file = folder.resolve("saved").resolve(name);
            byte[] whole = Files.readAllBytes(file);
            for (int at = 0; at < whole.length; at += whole.length / 9) {
                byte[] flipped = whole.clone();
                flipped[at] ^= 4;
                for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, at))) {
                    Files.write(file, damaged);
                    assertThat(run(ExitCode.REFUSED, RESUME)).contains(name, "damaged");
                }
            }
            Files.write(file, whole);
        }
        assertThat(files("out")).isEqualTo(before);
    }

    @Test
    void outputThatAnotherRunHasReplacedIsLeftAlone() throws IOException {
        save();
        run(ExitCode.DONE, "run @/p.caos --out=@/out --timesteps=20 --device=reference");
        Map<String, String> before = files("out");
        assertThat(run(ExitCode.REFUSED, RESUME)).contains("no longer holds");
        assertThat(files("out")).isEqualTo(before);
    }

    private void save() {
        run(ExitCode.DONE, FIRST + " --checkpoint-every=4 --device=reference");
    }

    private Map<String, String> unbroken(int timesteps) throws IOException {
        run(ExitCode.DONE, "run @/p.caos --out=@/whole --seed=3 --p=0.3 --device=reference --timesteps=" + timesteps);
        return files("whole");
    }

    private String run(ExitCode code, String line) {
        return CommandLines.expect(code, line, folder).err();
    }

    private Map<String, String> files(String name) throws IOException {
        return CommandLines.files(folder.resolve(name));
    }
}

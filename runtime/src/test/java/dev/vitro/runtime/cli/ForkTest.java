package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.api.CaosProgram;
import dev.vitro.runtime.api.Settings;
import dev.vitro.runtime.api.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs that start from another's checkpoint. */
class ForkTest {
    private static final String PROGRAM = """
            param int gain = 1;
            param int loss = 0;
            param int half = 4;
            param int first = 0;
            param int fork = 0;
            timesteps 6;
            grid X:first..first+2*half-1:left<.>right:cyclic;
            cell { int v; int noise; }
            agent ant { int age; }
            init { spawn ant; }
            behaviour { v += gain - loss + fork; with (0.5) noise = noise[left] + count(ant); }
            behaviour ant { age++; move choose (dir d in [left, right]); }
            observe ("o", true) { int "v" = max(v); }
            observe ("noise", timestep >= 4) { int "noise" = sum(noise * (X + 1)); }
            observeall ant ("ants", timestep >= 4) { int "age" = age; }
            """;
    private static final String BURN_IN = "--timesteps=4 --seed=5 --gain=3 --loss=1 --out=@/burn --checkpoint=@/saved";

    @TempDir
    private Path folder;

    @BeforeEach
    void burnIn() throws IOException {
        Files.writeString(folder.resolve("p.caos"), PROGRAM);
        run(ExitCode.DONE, BURN_IN);
    }

    @Test
    void anUnchangedForkIsTheRestOfAnUnbrokenRunAndAnotherSeedIsNot() throws IOException {
        Map<String, String> before = CommandLines.files(folder);
        run(ExitCode.DONE, "--fork=@/saved --timesteps=20 --out=@/same");
        run(ExitCode.DONE, "--fork=@/saved --timesteps=20 --seed=6 --out=@/other");
        run(ExitCode.DONE, "--timesteps=20 --seed=5 --gain=3 --loss=1 --out=@/whole");
        for (String table : List.of("noise.csv", "ants.csv")) {
            assertThat(read("same/" + table)).isEqualTo(read("whole/" + table)).isNotEqualTo(read("other/" + table));
        }
        assertThat(CommandLines.files(folder)).containsAllEntriesOf(before);
    }

    @Test
    void aParameterMayDifferAndTheLengthIsTheProgramsByDefault() throws IOException {
        run(ExitCode.DONE, "--fork=@/saved --gain=101 --out=@/fork");
        assertThat(read("fork/o.csv")).isEqualTo("timestep,v\n4,8\n5,108\n6,208\n");
    }

    @Test
    void aDeviceWidensTheRangesThatWereSaved() throws IOException {
        Files.writeString(folder.resolve("p.caos"), """
                param int top = 2;
                grid X:64:left<.>right:cyclic;
                cell { int v; }
                behaviour { v = (v[left] * 7 + X + 1) % top; }
                observe ("o", true) { int "v" = sum(v); }
                """);
        run(ExitCode.DONE, "--timesteps=3 --out=@/narrow --checkpoint=@/bits --device=cpu");
        run(ExitCode.DONE, "--fork=@/bits --timesteps=9 --top=1000 --out=@/device --device=cpu");
        run(ExitCode.DONE, "--fork=@/bits --timesteps=9 --top=1000 --out=@/reference");
        assertThat(read("device/o.csv")).isEqualTo(read("reference/o.csv")).hasLineCount(8);
    }

    @Test
    void aForkIsSavedAndResumedAsARunOfItsOwn() throws IOException {
        run(ExitCode.DONE, "--fork=@/saved --gain=11 --seed=2 --timesteps=5 --out=@/fork --checkpoint=@/second");
        run(ExitCode.DONE, "--resume=@/second --timesteps=9");
        run(ExitCode.DONE, "--fork=@/saved --gain=11 --seed=2 --timesteps=9 --out=@/whole");
        assertThat(CommandLines.files(folder.resolve("fork"))).isEqualTo(CommandLines.files(folder.resolve("whole")));
    }

    @Test
    void aStudyGoesOnOnlyFromItsOwnCheckpoint() throws IOException {
        String study = "--fork=@/saved --timesteps=5 --sweep=gain=2,11 --out=@/study --seeds=";
        run(ExitCode.DONE, study + 1);
        assertThat(run(ExitCode.DONE, study + 2)).contains("beside 2 from before");
        assertThat(read("study/o.csv"))
                .contains("2,5,5,9\n", "11,6,4,8\n11,6,5,18\n")
                .hasLineCount(9);
        run(ExitCode.DONE, "--resume=@/saved --timesteps=5");
        assertThat(run(ExitCode.REFUSED, study + 2)).contains("another --fork");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--half=5|change the axis `X`",
                "--first=1|change the axis `X`",
                "--sweep=half=4,5|change the axis `X`",
                "--dimsizes=9|--dimsizes is 9",
                "--precision=single|--precision is single",
                "--timesteps=3|at time step 4",
                "--seeds=2 --timesteps=3|at time step 4",
                "--out=@/burn|output of the run that is forked",
                "--out=@/burn --seeds=2|output of the run that is forked",
                "--stats=@/burn/o.csv|would overwrite",
                "--checkpoint=@/saved|already holds a checkpoint",
                "--resume=@/saved|cannot go with --resume",
                "--infile=v=@/burn/o.csv|cannot go with --infile"
            })
    void aRefusalChangesNothing(String options, String said) throws IOException {
        Map<String, String> before = CommandLines.files(folder);
        assertThat(run(ExitCode.REFUSED, "--fork=@/saved --out=@/fork " + options))
                .contains(said);
        assertThat(CommandLines.files(folder)).isEqualTo(before);
    }

    @Test
    void aParameterOfTheOptionsNameKeepsItsValues() throws IOException {
        run(ExitCode.DONE, "--fork=@/saved --fork=10 --timesteps=5 --out=@/fork");
        assertThat(read("fork/o.csv")).endsWith("5,20\n");
    }

    @Test
    void aSimulationOpensAsAFork() {
        Settings settings =
                new Settings().device("reference").fork(folder.resolve("saved")).parameter("gain", 11);
        try (Simulation grid = CaosProgram.compile(folder.resolve("p.caos")).open(settings)) {
            grid.step(1);
            grid.set("loss", 0);
            grid.run();
            assertThat(grid.timestep()).isEqualTo(6);
            assertThat(grid.read("v")).containsOnly(29);
        }
    }

    private String read(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }

    private String run(ExitCode code, String options) {
        return CommandLines.expect(code, "run @/p.caos --device=reference " + options, folder)
                .err();
    }
}

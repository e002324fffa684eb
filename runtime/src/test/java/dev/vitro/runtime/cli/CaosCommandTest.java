package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.format.NpyReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaosCommandTest {
    private static final String GRID = "grid X:3:l<.>r:cyclic; ";

    @TempDir
    private Path folder;

    private String out;
    private String err;

    @BeforeEach
    void writeProgram() throws IOException {
        program("""
                \uFEFFparam "Width, 100% ${user.home}" int width = 4;
                param "Shares a name with an option" int seed = width + 1;
                grid X:width:l<.>r:cyclic, Y:2:u<.>d:cyclic;
                cell { int n; }
                behaviour { n = n[l] + seed; }
                observe ("o", timestep == timesteps) { int "n" = sum(n); }
                """);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--timesteps=1 | 1,40",
                "--timesteps 1e1 --width 1 | 10,40",
                "-timesteps=9 -timesteps=2 -dimsizes=3x1 | 2,24",
                "--timesteps=1 --seed=9 --param seed=-1 | 1,-8",
                "--width=1 | 100,400"
            })
    void optionsSetUpTheRun(String options, String row) {
        run(ExitCode.DONE, options);
        assertThat(folder.resolve("out/o.csv")).hasContent("timestep,n\n" + row);
        assertThat(out).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--widht=3 | did you mean `--width`?",
                "-timestep=3 | did you mean `--timesteps`?",
                "--param sed=3 | did you mean `seed`?",
                "--param seed | expected NAME=VALUE",
                "--width=many | `width` must be a whole number",
                "--timesteps=-1 | --timesteps cannot be `-1`",
                "--timesteps | --timesteps needs a value",
                "--dimsizes=4x | as in 128x64",
                "--dimsizes=4 | one extent for each",
                "--device=cpuu | did you mean `cpu`?",
                "--device=99 | there is no OpenCL device 99",
                "--schedule=gpu | does not apply",
                "--infile=absent.npy | cannot read absent.npy: no such file",
                "--link=absent.cl | cannot read absent.cl",
                "--stats=@ | it is a folder",
                "--stats=@/p.caos | would overwrite its own input",
                "--stats=@/out/o.csv | and an observer name the same file",
                "--out=@/p.caos | is in the way",
                "stray | unexpected argument `stray`"
            })
    void aWrongOptionIsRefusedBeforeAnythingIsWritten(String options, String message) {
        run(ExitCode.REFUSED, options);
        assertThat(err).contains(message);
        assertThat(folder.resolve("out/o.csv")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "rnu | did you mean `run`?",
                "p.caos | vitro run p.caos",
                "run | needs a program",
                "check p.txt | ends in .caos"
            })
    void aWrongCommandIsExplained(String line, String message) {
        vitro(ExitCode.REFUSED, line);
        assertThat(err).contains(message);
    }

    @Test
    void helpListsParametersAsTheProgramDescribesThem() {
        vitro(ExitCode.DONE, "run -help @/p.caos");
        assertThat(out)
                .contains(
                        "--width=int",
                        "Width, 100% ${user.home} (default 4)",
                        "--param seed=int",
                        "(default 5)",
                        "--timesteps=N");
    }

    @Test
    void quietSaysNothingAndStatisticsSayWhatRan() {
        run(ExitCode.DONE, "--quiet --timesteps=3 --stats @/new/stats.json");
        assertThat(err).isEmpty();
        assertThat(folder.resolve("new/stats.json"))
                .content()
                .contains("\"parts\" : 1", "\"ranks\" : 1", "\"timesteps\" : 3", "\"run\" : ", "\"rate\" : ");
    }

    @Test
    void progressShowsTheRateAndTheEnd() {
        run(ExitCode.DONE, "-show-progress");
        assertThat(err).contains("100/100", "steps/s");
    }

    @Test
    void aTableHoldsEveryTypeExactly() throws IOException {
        program("enum e { no, yes }; param e k = yes;" + GRID + """
                cell { double z; }
                observe ("deep/o.csv", true) {
                  e "k" = k; bool "a,b" = any(true); double "d" = max(0.1 + 0.2); float "f" = max(0.1f);
                  double "nan" = max(z / z); double "low" = min(-1.0 / z); int "wide" = sum(2000000000);
                }""");
        run(ExitCode.DONE, "--timesteps=0");
        assertThat(folder.resolve("out/deep/o.csv"))
                .hasContent(
                        "timestep,k,\"a,b\",d,f,nan,low,wide\n0,yes,true,0.30000000000000004,0.10000000149011612,nan,-inf,6000000000");
    }

    @Test
    void aSnapshotRestartsByNameOrInOrder() throws IOException {
        program("enum e { no, yes };" + GRID + """
                cell { int a; e b; } behaviour { a = a + X; b = yes; }
                observeall ("named", true) { e "b" = b; int "a" = a; }
                observeall ("ordered", true) { int "first" = a; e "second" = b; }""");
        run(ExitCode.DONE, "--timesteps=5");
        program("enum e { yes, no }; grid X:50:l<.>r:cyclic; cell { int a; e b; } init { a = 99; }"
                + "observe (\"o\", true) { int \"a\" = sum(a); int \"b\" = cnt(b == yes); }");
        for (String input : List.of("@/out/named", "@/out/ordered/", "a=@/out/named/a.npy")) {
            run(ExitCode.DONE, "--timesteps=0 --infile=" + input);
            assertThat(folder.resolve("out/o.csv")).hasContent("timestep,a,b\n0,15,3");
        }
        Files.writeString(folder.resolve("out/named/index.json"), "{\"version\": 3}");
        run(ExitCode.REFUSED, "--infile=@/out/named");
        assertThat(err).contains("newer Vitro");
    }

    @Test
    void anEarlierSnapshotIsReplacedUnlessItIsTheInput() throws IOException {
        program(GRID + "cell { int a; } observeall (\"s\", true) { int \"old\" = a; }");
        run(ExitCode.DONE, "--timesteps=1");
        Files.writeString(folder.resolve("out/s/notes.txt"), "mine");
        program(GRID + "cell { int a; } observeall (\"s\", true) { int \"new\" = a; }");
        for (String input : List.of("@/out/../out/s", "@/out/s/old.npy")) {
            run(ExitCode.REFUSED, "--infile=" + input);
            assertThat(err).contains("would overwrite its own input");
        }
        run(ExitCode.DONE, "--timesteps=1");
        assertThat(folder.resolve("out/s").toFile().list())
                .containsExactlyInAnyOrder("index.json", "timestep.npy", "new.npy", "notes.txt");
    }

    @Test
    void aFaultInsideAFrameLeavesTheFramesBeforeIt() throws IOException {
        program(GRID
                + "cell { int a; } observeall (\"s\", true) { int \"t\" = timestep; int \"q\" = 1 / (timestep - 2); }");
        run(ExitCode.FAILED, "--timesteps=9");
        try (NpyReader array = NpyReader.open(folder.resolve("out/s/t.npy"))) {
            long[] values = new long[6];
            array.read(0, values, 6);
            assertThat(array.shape()).containsExactly(2L, 3L);
            assertThat(values).containsExactly(0, 0, 0, 1, 1, 1);
        }
        assertThat(folder.resolve("out/s/t.npy")).hasSize(128 + 6 * Integer.BYTES);
    }

    private void program(String text) throws IOException {
        Files.writeString(folder.resolve("p.caos"), text);
    }

    private void run(ExitCode code, String options) {
        vitro(code, "run @/p.caos --out=@/out --device=reference " + options);
    }

    /** An {@code @} stands for the test's folder. */
    private void vitro(ExitCode code, String line) {
        CommandLines.Printed printed = CommandLines.expect(code, line, folder);
        out = printed.out();
        err = printed.err();
    }
}

package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.format.AtomicFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StudyTest {
    private static final String PROGRAM = """
            enum pace { slow, fast };
            param double rate = 0.5;
            param pace speed = slow;
            param int share = 1;
            timesteps 2;
            grid X:8:left<.>right:cyclic;
            cell { int hits; }
            behaviour { with (rate) hits += (speed + 1) / (share + X - X); }
            observe ("total", true) { int "hits" = sum(hits); }
            """;
    private static final String STUDY = "run @/p.caos --device reference --out @/study ";

    @TempDir
    Path folder;

    @BeforeEach
    void writeProgram() throws IOException {
        Files.writeString(folder.resolve("p.caos"), PROGRAM);
    }

    @Test
    void theCombinedTableHoldsEveryRunAsItWouldBeAlone() throws IOException {
        expect(ExitCode.DONE, STUDY + "--sweep rate=0.1:0.35:0.1 --sweep speed=slow,fast --seeds 2 --seed 7");

        List<String> expected = new ArrayList<>(List.of("rate,speed,seed,timestep,hits"));
        for (String rate : List.of("0.1", "0.2", "0.3")) {
            for (String speed : List.of("slow", "fast")) {
                for (int seed = 7; seed < 9; seed++) {
                    expect(
                            ExitCode.DONE,
                            "run @/p.caos --device reference --out @/one --rate=%s --speed=%s --seed=%d"
                                    .formatted(rate, speed, seed));
                    String prefix = rate + "," + speed + "," + seed + ",";
                    lines("one/total.csv").stream().skip(1).forEach(row -> expected.add(prefix + row));
                }
            }
        }
        assertThat(lines("study/total.csv")).hasSize(37).isEqualTo(expected);
        assertThat(folder.resolve("study/runs/rate=0.3,speed=fast,seed=8/total.csv"))
                .hasSameTextualContentAs(folder.resolve("one/total.csv"));
    }

    /** Alone, a run has a thread for each band. In a study, one thread makes all its bands. */
    @ParameterizedTest
    @CsvSource({"sum(u), lockstep", "cnt(u > 0.5), lockstep", "cnt(u > 0.5), sparse"})
    void runsThatShareTheCoresWriteWhatTheyWouldAlone(String total, String schedule) throws IOException {
        Files.writeString(folder.resolve("p.caos"), """
                param double rate = 0.5;
                timesteps 40;
                grid X:96:left<.>right:cyclic, Y:96:up<.>down:cyclic;
                cell { double u; }
                init { u = random(); }
                behaviour { u = (1 - rate) * u + rate * (u[left] + u[down]) / 2; }
                observe ("total", true) { double "u" = %s; }
                """.formatted(total));
        String run = "run @/p.caos --device cpu --schedule " + schedule;

        expect(ExitCode.DONE, run + " --out @/study --sweep rate=0.1,0.3 --seeds 4");

        for (int seed = 0; seed < 4; seed++) {
            expect(ExitCode.DONE, run + " --out @/one --rate=0.3 --seed=" + seed);
            assertThat(folder.resolve("study/runs/rate=0.3,seed=" + seed + "/total.csv"))
                    .hasSameTextualContentAs(folder.resolve("one/total.csv"));
        }
    }

    @Test
    void twoDevicesShareTheRuns() throws IOException {
        expect(ExitCode.DONE, STUDY + "--seeds 6");
        expect(ExitCode.DONE, "run @/p.caos --device 0,0 --out @/shared --seeds 6");

        assertThat(lines("shared/total.csv")).isEqualTo(lines("study/total.csv"));
    }

    @Test
    void onlyWhatIsMissingIsRunAgain() throws IOException {
        expect(ExitCode.DONE, STUDY + "--seeds 4");
        List<String> whole = lines("study/total.csv");
        Files.delete(folder.resolve("study/runs/seed=1.json"));
        Files.writeString(folder.resolve("study/runs/seed=1/total.csv"), "timestep,hits\n");
        Files.writeString(folder.resolve("study/runs/seed=2.json"), "{\"version\": 1, \"settings\": {\"program\": \"");

        assertThat(expect(ExitCode.DONE, STUDY + "--seeds 4")).contains("2 runs, beside 2 from before");
        assertThat(lines("study/total.csv")).isEqualTo(whole);
        assertThat(expect(ExitCode.DONE, STUDY + "--seeds 5")).contains("1 run, beside 4 from before");
    }

    @Test
    void theFirstReleasesStudyGoesOn() throws IOException, URISyntaxException {
        CommandLines.copyFixture("study-0.1.0", folder);

        assertThat(expect(ExitCode.DONE, STUDY + "--infile @/start.csv --timesteps 3 --sweep rate=0,1 --seeds 2"))
                .contains("2 runs, beside 2 from before");
        assertThat(lines("study/total.csv")).hasSize(17).contains("0,0,3,10", "1,0,3,22", "1,1,3,22");
    }

    @Test
    void whatAKillLeftOfACombinedTableIsRemoved() throws IOException {
        Path abandoned = Files.createDirectory(folder.resolve("study")).resolve(".vitro-new.total.csv");
        Files.writeString(abandoned, "seed,time");
        try (AtomicFile other = new AtomicFile(folder.resolve("study/plot.png"))) {
            expect(ExitCode.DONE, STUDY + "--seeds 2");
            assertThat(abandoned).doesNotExist();
            assertThat(other.path()).exists();
        }
    }

    @Test
    void aTableThatPandasHasSavedAgainPlotsAsBefore() throws IOException {
        Files.writeString(folder.resolve("own.csv"), "timestep,hits\n0,5\n10,7\n");
        Files.writeString(folder.resolve("saved.csv"), ",hits,timestep\n0,5,0\n1,7,10\n");
        expect(ExitCode.DONE, "export @/own.csv @/own.png");
        expect(ExitCode.DONE, "export @/saved.csv @/saved.png");

        assertThat(folder.resolve("saved.png")).hasSameBinaryContentAs(folder.resolve("own.png"));
    }

    @Test
    void anInterruptedStudyRecordsNoRunThatItHasNotMade() {
        Interrupt interrupt = new Interrupt();
        interrupt.request();
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
        List<String> words =
                List.of("run", folder + "/p.caos", "--device=reference", "--seeds=2", "--out=" + folder + "/study");

        assertThat(Main.execute(words, new Terminal(InputStream.nullInputStream(), nowhere, nowhere, false, interrupt)))
                .isEqualTo(ExitCode.STOPPED);
        assertThat(expect(ExitCode.DONE, STUDY + "--seeds 2")).startsWith("2 runs in");
    }

    @Test
    void aFolderNeverMixesTwoStudies() throws IOException {
        Files.writeString(folder.resolve("start.csv"), "1,2,3,4,5,6,7,8\n");
        String line = STUDY + "--seeds 2 --infile @/start.csv";
        expect(ExitCode.DONE, line);
        List<String> first = lines("study/total.csv");

        assertThat(expect(ExitCode.REFUSED, line + " --timesteps 3")).contains("another --timesteps");
        assertThat(expect(ExitCode.REFUSED, line + " --rate 1")).contains("another value of rate");
        assertThat(expect(ExitCode.REFUSED, line + " --sweep rate=1")).contains("another list of swept");
        Files.writeString(folder.resolve("start.csv"), "1,2,3,4,5,6,7,9\n");
        assertThat(expect(ExitCode.REFUSED, line)).contains("another input");
        Files.writeString(folder.resolve("p.caos"), PROGRAM.replace("+ 1", "+ 2"));
        assertThat(expect(ExitCode.REFUSED, line)).contains("another program");
        assertThat(lines("study/total.csv")).isEqualTo(first);
    }

    @Test
    void aRunThatFailsLeavesTheOthersToFinish() throws IOException {
        assertThat(expect(ExitCode.FAILED, STUDY + "--rate 1 --sweep share=0,1"))
                .contains("in the run share=0,seed=0", "1 of 2 runs failed");
        assertThat(lines("study/total.csv"))
                .containsExactly("share,seed,timestep,hits", "1,0,0,0", "1,0,1,8", "1,0,2,16");
    }

    @Test
    void aColumnGivesWayToAnEntryOfItsName() throws IOException {
        Files.writeString(folder.resolve("p.caos"), PROGRAM.replace("int \"hits\"", "int \"rate\" = 1; int \"seed\""));
        expect(ExitCode.DONE, STUDY + "--sweep rate=0,1");
        expect(ExitCode.DONE, "export @/study/total.csv @/plot.png --from 1");

        assertThat(lines("study/total.csv").get(0)).isEqualTo("rate_,seed_,timestep,rate,seed");
        assertThat(folder.resolve("plot.png")).isNotEmptyFile();
    }

    @Test
    void aGammaRunLeavesItsMemoryInItsFolder() throws IOException {
        expect(ExitCode.DONE, "run ../examples/gamma/primes.gamma --device reference --out @/study --sweep n=4,6");

        assertThat(lines("study/runs/n=4,seed=0/memory.txt")).hasSize(2);
        assertThat(lines("study/runs/n=6,seed=0/memory.txt")).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--sweep rat=1,2|did you mean `rate`",
                "--sweep rate|expected NAME=",
                "--sweep rate=1,,2|a value is missing",
                "--sweep rate=1,1|1 comes twice",
                "--sweep rate=0:1|a range is from:to:step",
                "--sweep rate=0:1:0|never reach",
                "--sweep rate=1:0:0.5|never reach",
                "--sweep rate=0:1:1e-9|at most 100000 runs",
                "--sweep rate=0:1e999999999:1|out of range",
                "--sweep rate=0:1:0.001 --seeds 1000|at most 100000 runs",
                "--sweep share=1,2,2.5|2.5",
                "--sweep rate=0,1 --rate 2|both swept and set",
                "--seeds 2 --checkpoint @/saved|does not apply to a study",
                "--seeds 2 --infile -|cannot be a pipe"
            })
    void aMistakeIsRefusedBeforeAnythingIsWritten(String options, String message) {
        assertThat(expect(ExitCode.REFUSED, STUDY + options)).contains(message);
        assertThat(folder.resolve("study")).doesNotExist();
    }

    private String expect(ExitCode code, String line) {
        return CommandLines.expect(code, line, folder).err();
    }

    private List<String> lines(String file) throws IOException {
        return Files.readAllLines(folder.resolve(file));
    }
}

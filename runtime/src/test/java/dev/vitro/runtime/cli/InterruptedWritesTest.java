package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.caos.snapshot.SnapshotFolder;
import dev.vitro.runtime.format.NpyReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kills each kind of command before each of its changes to a file, and makes each of those changes fail. */
@Timeout(120)
class InterruptedWritesTest {
    private static final String CAOS = "run @/p.caos --device=reference ";
    private static final String GAMMA = "run @/p.gamma --device=reference ";
    private static TracedProcess process;

    /** Looks at what a command has left in a folder. */
    private interface Check {
        void of(Path left) throws IOException;
    }

    @TempDir
    private Path folder;

    @TempDir
    private Path copies;

    private int copied;

    @BeforeAll
    static void start() throws Exception {
        process = new TracedProcess();
    }

    @AfterAll
    static void stop() {
        process.close();
    }

    @BeforeEach
    void writePrograms() throws IOException {
        Files.writeString(folder.resolve("p.caos"), """
                grid X:5:left<.>right:cyclic;
                cell { int n; }
                behaviour { with (0.5) n = n[left] + 1; }
                observe ("o", true) { int "n" = sum(n); }
                observeall ("s", timestep % 2 == 0 || timestep == timesteps) { int "n" = n; }
                """);
        Files.writeString(folder.resolve("p.gamma"), "@param $n = 3 @init n[$n] when n[X] if X > 0 then n[X - 1] m[X]");
    }

    @Test
    void aNewRunLeavesTheEarlierResultsOrCanBeResumed() throws Exception {
        expect(CAOS + "--timesteps=1 --seed=8 --out=@/out", folder);
        Map<String, String> earlier = CommandLines.files(folder.resolve("out"));
        Map<String, String> whole = unbroken(3);
        interrupt(CAOS + "--timesteps=3 --out=@/out --checkpoint=@/saved --checkpoint-every=2", left -> {
            requireReadable(left.resolve("out"));
            if (Files.exists(left.resolve("saved/checkpoint.index"))) {
                expect(CAOS + "--resume=@/saved", left);
                assertThat(CommandLines.files(left.resolve("out"))).isEqualTo(whole);
            } else {
                assertThat(CommandLines.files(left.resolve("out"))).isEqualTo(earlier);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"out", "other"})
    void aResumeCanBeRepeated(String out) throws Exception {
        expect(CAOS + "--timesteps=1 --out=@/out --checkpoint=@/saved", folder);
        Map<String, String> earlier = CommandLines.files(folder.resolve("out"));
        Map<String, String> whole = unbroken(3);
        String resume = CAOS + "--resume=@/saved --timesteps=3 --out=@/" + out;
        interrupt(resume, left -> {
            requireReadable(left.resolve("out"));
            expect(resume, left);
            assertThat(CommandLines.files(left.resolve(out))).isEqualTo(whole);
            assertThat(CommandLines.files(left.resolve("out"))).isEqualTo(out.equals("out") ? whole : earlier);
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                GAMMA + "--out=@/file.txt",
                GAMMA + "--only=m --out=@/file.csv",
                GAMMA + "--only=m --out=@/file.npy",
                "export @/out/s @/file.csv",
                "export @/out/s @/file.gif",
                "export @/out/s @/file.vti"
            })
    void aWholeFileIsTheEarlierOneOrComplete(String line) throws Exception {
        expect(CAOS + "--timesteps=3 --out=@/out", folder);
        String name = line.substring(line.lastIndexOf('/') + 1);
        expect(line, folder);
        String whole = CommandLines.files(folder).get(name);
        Files.writeString(folder.resolve(name), "earlier");
        interrupt(line, left -> assertThat(CommandLines.files(left).get(name)).isIn("earlier", whole));
    }

    @Test
    void statisticsAreTheEarlierOnesOrComplete() throws Exception {
        Files.writeString(folder.resolve("stats.json"), "{}\n");
        interrupt(
                GAMMA + "--stats=@/stats.json",
                left -> assertThat(left.resolve("stats.json")).content().endsWith("}\n"));
    }

    @Test
    void aGammaRunResumesWithEachReactionOnceInItsTrace() throws Exception {
        String traced = GAMMA + "--trace=@/trace.txt --out=@/result.txt ";
        expect(traced, folder);
        Map<String, String> whole = CommandLines.files(folder);
        Files.writeString(folder.resolve("trace.txt"), "earlier");
        Files.delete(folder.resolve("result.txt"));
        interrupt(traced + "--checkpoint=@/saved --checkpoint-every=1", left -> {
            if (Files.exists(left.resolve("saved/checkpoint.index"))) {
                expect(traced + "--resume=@/saved", left);
                assertThat(CommandLines.files(left)).containsAllEntriesOf(whole);
            } else {
                assertThat(left.resolve("trace.txt")).hasContent("earlier");
            }
        });
    }

    @Test
    void aStudyKeepsItsTableAndGoesOn() throws Exception {
        String study = CAOS + "--timesteps=1 --out=@/study --seeds=";
        expect(study + 1, folder);
        String earlier = Files.readString(folder.resolve("study/o.csv"));
        Path finished = copy(folder);
        expect(study + 2, finished);
        String whole = Files.readString(finished.resolve("study/o.csv"));
        interrupt(study + 2, left -> {
            assertThat(left.resolve("study/o.csv")).content().isIn(earlier, whole);
            expect(study + 2, left);
            assertThat(CommandLines.files(left)).isEqualTo(CommandLines.files(finished));
        });
    }

    /** Checks the folder as it is before each change, and as the command leaves it when that change fails. */
    private void interrupt(String line, Check check) throws Exception {
        Path running = copy(folder);
        List<Path> killed = new ArrayList<>();
        assertThat(process.run(line, running, change -> !killed.add(copy(running))))
                .isEqualTo(ExitCode.DONE);
        assertThat(killed).hasSizeGreaterThan(3);
        Map<String, String> complete = CommandLines.files(running);
        check.of(running);
        for (int number = 0; number < killed.size(); number++) {
            check.of(killed.get(number));
            int failing = number;
            Path failed = copy(folder);
            if (process.run(line, failed, change -> change == failing) == ExitCode.DONE) {
                assertThat(CommandLines.files(failed))
                        .as("a failure that was passed over")
                        .isEqualTo(complete);
            }
            try (Stream<Path> files = Files.walk(failed)) {
                assertThat(files)
                        .noneMatch(file -> file.getFileName().toString().matches("\\.vitro-(lock|new).*"));
            }
            check.of(failed);
        }
    }

    /** A table ends at a whole row, and each array of a snapshot has all of its frames. */
    private static void requireReadable(Path out) throws IOException {
        if (Files.exists(out.resolve("o.csv"))) {
            assertThat(out.resolve("o.csv")).content().matches("(?s)(.*\n)?");
        }
        if (Files.exists(out.resolve("s/index.json"))) {
            try (NpyReader frames = NpyReader.open(out.resolve("s/n.npy"))) {
                assertThat(frames.shape().get(0))
                        .isGreaterThanOrEqualTo(SnapshotFolder.timestepsOf(out.resolve("s")).length);
            }
        }
    }

    private Map<String, String> unbroken(int timesteps) throws IOException {
        Path apart = copy(folder);
        expect(CAOS + "--out=@/whole --timesteps=" + timesteps, apart);
        return CommandLines.files(apart.resolve("whole"));
    }

    private Path copy(Path original) throws IOException {
        return CommandLines.copy(original, copies.resolve(Integer.toString(copied++)));
    }

    private static void expect(String line, Path folder) {
        CommandLines.expect(ExitCode.DONE, line, folder);
    }
}

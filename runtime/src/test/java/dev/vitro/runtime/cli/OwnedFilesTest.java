package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.format.PathLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What keeps one run from harming the files of another. */
class OwnedFilesTest {
    private static final String CAOS = "run @/p.caos --device=reference ";
    private static final String GAMMA = "run @/p.gamma --device=reference ";

    @TempDir
    private Path folder;

    @BeforeEach
    void writePrograms() throws IOException {
        Files.writeString(folder.resolve("p.caos"), """
                param int fault = 99;
                timesteps 3;
                grid X:5:left<.>right:cyclic;
                cell { int n; }
                init { n = fault; }
                behaviour { n = 100 / (fault - timestep); }
                observe ("o", true) { int "n" = max(n); }
                observeall ("s", true) { int "n" = n; }
                """);
        Files.writeString(folder.resolve("p.gamma"), "@param $d = 1 @init n[$d] when n[X] then m[6 mod X]");
    }

    @ParameterizedTest
    @CsvSource({
        "--out=@/a --checkpoint=@/b, --out=@/a",
        "--out=@/a --checkpoint=@/a, --out=@/c --checkpoint=@/a",
        "--out=@/a --checkpoint=@/b, --out=@/c --resume=@/b",
        "--out=@/a --seeds=1, --out=@/a --seeds=2",
        "--out=@/a, --out=@/link --seeds=2"
    })
    void aSecondRunIsRefusedAndChangesNothing(String first, String second) throws Exception {
        Files.createSymbolicLink(folder.resolve("link"), Files.createDirectory(folder.resolve("a")));
        List<String> refusals = new ArrayList<>();
        try (TracedProcess other = new TracedProcess()) {
            ExitCode code = other.run(CAOS + first, folder, change -> {
                if (refusals.isEmpty()
                        && CommandLines.files(folder).keySet().stream().anyMatch(name -> name.endsWith("n.npy"))) {
                    Map<String, String> before = CommandLines.files(folder);
                    refusals.add(expect(ExitCode.REFUSED, CAOS + second));
                    assertThat(CommandLines.files(folder)).isEqualTo(before);
                }
                return false;
            });
            assertThat(code).isEqualTo(ExitCode.DONE);
        }
        assertThat(refusals).singleElement().asString().contains("another run is writing to");
        assertThat(folder.resolve("c")).doesNotExist();
    }

    @Test
    void anotherThreadIsRefusedToo() throws IOException {
        PathLock lock = PathLock.onFile(folder.resolve("result.txt")).orElseThrow();
        try (lock) {
            assertThat(CompletableFuture.supplyAsync(() -> expect(ExitCode.REFUSED, GAMMA + "--out=@/result.txt"))
                            .join())
                    .contains("another run");
        }
        expect(ExitCode.DONE, GAMMA + "--out=@/result.txt");
    }

    @Test
    void aPlaceThatCannotBeLockedIsStillWritten() throws IOException {
        Files.createDirectories(folder.resolve("out/.vitro-lock"));
        expect(ExitCode.DONE, CAOS + "--out=@/out");
        assertThat(folder.resolve("out/o.csv")).content().hasLineCount(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"reference", "cpu"})
    void aFaultInTheFirstStepLeavesEarlierResults(String device) throws IOException {
        String caos = CAOS + "--out=@/out --device=" + device;
        String gamma = GAMMA + "--out=@/result.txt --trace=@/trace.txt --stats=@/stats.json";
        expect(ExitCode.DONE, caos);
        expect(ExitCode.DONE, gamma);
        Map<String, String> before = CommandLines.files(folder);
        expect(ExitCode.FAILED, caos + " --fault=0");
        expect(ExitCode.FAILED, gamma + " --d=0");
        assertThat(CommandLines.files(folder)).isEqualTo(before);
        expect(ExitCode.FAILED, caos + " --fault=1");
        assertThat(folder.resolve("out/o.csv")).hasContent("timestep,n\n0,1\n1,100");
    }

    @Test
    void aPlainRunIsRefusedAStudysFolder() throws IOException {
        expect(ExitCode.DONE, CAOS + "--out=@/study --seeds=1");
        Map<String, String> before = CommandLines.files(folder);
        for (String line : List.of(
                CAOS + "--out=@/study", CAOS + "--out=@/study/runs/seed=0", GAMMA + "--only=m --out=@/study/o.csv")) {
            assertThat(expect(ExitCode.REFUSED, line)).contains("holds the results of a study");
        }
        assertThat(CommandLines.files(folder)).isEqualTo(before);
    }

    @Test
    void aStudyMakesAgainEachRunWithADamagedFile() throws IOException {
        expect(ExitCode.DONE, CAOS + "--out=@/study --seeds=4");
        Map<String, String> before = CommandLines.files(folder);
        Path runs = folder.resolve("study/runs");
        Files.writeString(runs.resolve("seed=0/o.csv"), "timestep,n\n0,99\n");
        byte[] array = Files.readAllBytes(runs.resolve("seed=1/s/n.npy"));
        array[array.length - 1] ^= 1;
        Files.write(runs.resolve("seed=1/s/n.npy"), array);
        Files.delete(runs.resolve("seed=2/s/index.json"));
        assertThat(expect(ExitCode.DONE, CAOS + "--out=@/study --seeds=4")).contains("3 runs, beside 1 from before");
        assertThat(CommandLines.files(folder)).isEqualTo(before);
    }

    @Test
    void aReplacedFileKeepsItsLinkAndItsPermissions() throws IOException {
        Path result = Files.writeString(folder.resolve("result.txt"), "earlier");
        Files.setPosixFilePermissions(result, PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(folder.resolve("link"), result.getFileName());
        expect(ExitCode.DONE, GAMMA + "--out=@/link");
        assertThat(link).isSymbolicLink();
        assertThat(result).hasContent("m[0]");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(result)))
                .isEqualTo("rw-------");
    }

    private String expect(ExitCode code, String line) {
        return CommandLines.expect(code, line, folder).err();
    }
}

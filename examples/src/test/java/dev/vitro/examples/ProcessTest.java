package dev.vitro.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a whole process shows: the launcher, signals, the environment and the file system's limits. */
class ProcessTest {
    private static final int SIDE = 24;
    private static final int HEADER_BYTES = 128;

    @TempDir
    private Path folder;

    private Vitro vitro;

    @BeforeEach
    void writeProgram() throws IOException {
        vitro = new Vitro(folder);
        Files.writeString(folder.resolve("count.caos"), """
                param "Frames are this far apart" int every = 100;
                grid X:24:left<.>right:cyclic, Y:24:up<.>down:cyclic;
                cell { int n; }
                behaviour { n = n[left] + 1; }
                observe ("o", true) { int "n" = max(n); }
                observeall ("s", timestep % every == 0) { int "n" = n; }
                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT", "TERM"})
    @Timeout(120)
    void aSignalStopsTheRunAndLeavesWholeFiles(String signal) throws Exception {
        // A shell's background job inherits an ignored SIGINT. An empty cache makes the driver's compiler run.
        Process run = vitro.under("env", "--default-signal=INT", "POCL_CACHE_DIR=" + folder.resolve("cache"))
                .start("run", "count.caos", "--timesteps=2e9", "--out=out", "--stats=stats.json");
        try {
            Path table = folder.resolve("out/o.csv");
            while (run.isAlive() && !(Files.exists(table) && Files.size(table) > 2000)) {
                Thread.sleep(20);
            }
            new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + run.pid())
                    .start()
                    .waitFor();
            String said = vitro.await(3, run).err();
            int last = wholeRows() - 1;
            assertThat(said).contains("interrupted at time step " + (last + 1) + " ");
            assertThat(wholeFrames()).isEqualTo(last / 100 + 1);
            assertThat(folder.resolve("stats.json")).content().contains("\"stopped\" : true");
        } finally {
            run.destroyForcibly();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1000000})
    void aFileThatCannotGrowEndsTheRunAndStaysReadable(int every) throws Exception {
        vitro.expect(0, "--version");
        String said = vitro.under("bash", "-c", "ulimit -f 10; exec \"$@\"", "-")
                .expect(
                        1,
                        "run",
                        "count.caos",
                        "--every=" + every,
                        "--timesteps=5000",
                        "--out=out",
                        "--device=reference")
                .err();
        assertThat(said).contains("error: cannot write out/" + (every == 1 ? "s/n.npy" : "o.csv"));
        assertThat(wholeRows()).isGreaterThan(3);
        assertThat(wholeFrames()).isEqualTo(every == 1 ? 4 : 1);
    }

    @Test
    void theViewerIsFoundAndExplainsAMissingDisplay() throws Exception {
        assertThat(vitro.under("env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY")
                        .expect(1, "view", "count.caos")
                        .err())
                .contains("there is no display", "`vitro run`", "`vitro export`");
    }

    @Test
    void withoutADriverAutoFallsBackButANamedDeviceIsRefused() throws Exception {
        Vitro bare = vitro.under("env", "OCL_ICD_VENDORS=" + Files.createDirectory(folder.resolve("none")));
        assertThat(bare.expect(0, "run", "count.caos", "--timesteps=3", "--out=out")
                        .err())
                .contains("reference engine", "apt-get install");
        assertThat(wholeRows()).isEqualTo(4);
        assertThat(bare.expect(2, "run", "count.caos", "--device=cpu").err()).contains("no OpenCL CPU");
        assertThat(bare.expect(0, "devices").out()).contains("apt-get install");
    }

    @Test
    void aKernelCacheThatCannotBeMadeMovesToTheTemporaryFolder() throws Exception {
        Vitro homeless = vitro.under("env", "POCL_CACHE_DIR=" + folder.resolve("count.caos/cache"), "TMPDIR=" + folder);

        assertThat(homeless.expect(0, "devices").out())
                .doesNotContain("apt-get install pocl")
                .contains("CPU");
        assertThat(folder).isDirectoryContaining("glob:**/vitro-kernels-*");
    }

    @Test
    void aPlotExplainsThatThereAreNoFonts() throws Exception {
        Files.writeString(folder.resolve("o.csv"), "timestep,n\n0,1\n");
        Path settings = Files.writeString(folder.resolve("fonts.conf"), "<fontconfig></fontconfig>");

        assertThat(vitro.under("env", "FONTCONFIG_FILE=" + settings, "VITRO_JAVA_OPTIONS=-Duser.home=home")
                        .expect(1, "export", "o.csv", "o.png")
                        .err())
                .contains("no font", "apt-get install");
    }

    @Test
    void eachRunGetsANewFolder() throws Exception {
        Files.createDirectories(folder.resolve("runs/count-007"));
        Vitro.Result result = vitro.expect(0, "run", "count.caos", "--timesteps=1", "--seed", "4");
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("output: runs/count-008", "seed: 4", "device: ", "cell updates/s");
        assertThat(folder.resolve("runs/count-008/o.csv")).hasContent("timestep,n\n0,0\n1,1");
    }

    @Test
    void namesAndMessagesAreUtf8InAnyLocale() throws Exception {
        String script =
                "name=$(printf 'caf\\303\\251 noir.caos'); cp count.caos \"$name\"; LC_ALL=C \"$1\" check \"$name\"; rm \"$name\"";
        assertThat(vitro.under("sh", "-c", script, "-").expect(0).err()).contains("café noir.caos: no errors");
    }

    @Test
    void aLinkToTheLauncherWorks() throws Exception {
        assertThat(vitro.under("sh", "-c", "ln -s \"$1\" link && ./link --version && rm link", "-")
                        .expect(0)
                        .out())
                .matches("vitro \\d+\\.\\d+\\.\\d+\n");
    }

    /** Checks the table, and counts its rows. */
    private int wholeRows() throws IOException {
        String text = Files.readString(folder.resolve("out/o.csv"));
        int rows = (int) text.lines().count() - 1;
        assertThat(text)
                .isEqualTo(IntStream.range(0, rows)
                        .mapToObj(t -> t + "," + t + "\n")
                        .collect(Collectors.joining("", "timestep,n\n", "")));
        return rows;
    }

    /** Checks that the arrays' headers and lengths agree, and counts their frames. */
    private long wholeFrames() throws IOException {
        long frames = (Files.size(folder.resolve("out/s/timestep.npy")) - HEADER_BYTES) / Long.BYTES;
        assertThat(folder.resolve("out/s/timestep.npy"))
                .content(StandardCharsets.ISO_8859_1)
                .contains("(" + frames + ",)");
        assertThat(folder.resolve("out/s/n.npy"))
                .hasSize(HEADER_BYTES + frames * SIDE * SIDE * Integer.BYTES)
                .content(StandardCharsets.ISO_8859_1)
                .contains("(" + frames + ", 24, 24)");
        return frames;
    }
}

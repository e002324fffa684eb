package dev.vitro.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** CAOS's GPU schedules make no bad access and have no race, and give the reference engine's files. */
class CaosOclgrindTest {
    private static final String PROGRAM = """
            grid X:%d:left<.>right:%s, Y:11:up<.>down:cyclic, Z:%d:front<.>back:static;
            cell { int v; bool b; }
            init { v = (X * X + Y + Z) %% 3; } init[front] { v = 2; }
            behaviour { with (0.7) v = (v[left^up] + v[right] + v[down^front] + b) %% 3; }
            behaviour { b = v[up] == v; }
            observe ("o", true) { int "v" = sum(v); int "b" = cnt(b); }
            observe ("most", timestep == 3) { int "v" = max(v[right] + X); }
            observeall ("s", timestep == timesteps) { int "v" = v; }
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            37 # static # 2 # planes,gpu,steps=2,rows=2 # 1x1x1
            37 # cyclic # 2 # planes,gpu,steps=0,rows=4 # 2x1x1
            32 # cyclic # 11 # arrays,gpu,steps=2,rows=2 # 1x1x1
            37 # static # 2 # arrays,gpu,steps=0,rows=2 # 1x2x1
            150 # static # 2 # arrays,gpu,steps=1,rows=1,overlap # 2x1x1
            """)
    void aScheduleIsClean(int width, String edges, int depth, String schedule, String parts)
            throws IOException, InterruptedException {
        Files.writeString(folder.resolve("p.caos"), PROGRAM.formatted(width, edges, depth));
        Vitro vitro = new Vitro(folder);
        vitro.expect(0, "run", "p.caos", "--timesteps=4", "--device=reference", "--out=expected");

        Vitro.Result result = vitro.underOclgrind()
                .expect(
                        0,
                        "run",
                        "p.caos",
                        "--timesteps=4",
                        schedule.endsWith("overlap") ? "--device=0,0" : "--device=0",
                        "--schedule=" + schedule,
                        "--psizes=" + parts,
                        "--out=actual");

        assertThat(result.err()).contains("Oclgrind");
        assertThat(vitro.oclgrindLog()).isEmptyFile();
        for (String file : List.of("o.csv", "most.csv", "s/v.npy")) {
            assertThat(folder.resolve("actual").resolve(file))
                    .hasSameBinaryContentAs(folder.resolve("expected").resolve(file));
        }
    }

    @Test
    void sequentialSectionsAreClean() throws IOException, InterruptedException {
        Files.writeString(folder.resolve("p.caos"), """
                grid X:5:left<.>right:cyclic, Y:4:up<.>down:static; cell { int v; } agent a { int n; }
                init { v = X; with (0.7) spawn a { n = Y; } }
                behaviour a sequential {
                  forone (a other in [., up]) { other.n = 3 * other.n + v[left]; with (0.2) die other; }
                  v[up] = 3 * v[up] + n;
                  with (0.3) spawn a;
                  claim choose (dir d in neumann(1));
                }
                observe a ("o", true) { int "n" = sum(n * X + v); }
                """);
        Vitro vitro = new Vitro(folder);
        vitro.expect(0, "run", "p.caos", "--timesteps=1", "--seed=1", "--device=reference", "--out=expected");
        vitro.underOclgrind()
                .expect(
                        0,
                        "run",
                        "p.caos",
                        "--timesteps=1",
                        "--seed=1",
                        "--device=0",
                        "--schedule=gpu",
                        "--out=actual");

        assertThat(vitro.oclgrindLog()).isEmptyFile();
        assertThat(folder.resolve("actual/o.csv")).hasSameBinaryContentAs(folder.resolve("expected/o.csv"));
    }
}

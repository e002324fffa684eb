package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The host queues many time steps without knowing whether their children fit, or whether an {@code until} has held. */
class GrowingPopulationTest {
    /** Each kind outgrows its table in the middle of a batch, the ants in a staged section and the eggs in another. */
    private static final String PROGRAM = """
            grid X:40:l<.>r:cyclic, Y:30:u<.>d:static;
            cell { int mark; } agent ant { int load; } agent egg { int age; }
            init { if (X == Y) spawn ant; }
            behaviour { mark = (mark[l] + count(ant) + 2 * count(egg)) % 7; }
            behaviour ant {
              foreach (ant a in [.] | a < self) load++;
              with (timestep > 300 && timestep < 310 ? 0.7 : 0.02) spawn ant { load = mark; }
              with (timestep > 315 && timestep < 325 ? 0.4 : 0.02) die;
              move choose (dir way in moore(1));
            }
            behaviour egg {
              age++;
              if (age > 3) die;
              if (timestep % 100 == 0) foreach (int i in 1..200) spawn egg { age = 3; }
            }
            behaviour { if (X == 0 && Y < 8) spawn egg; }
            observe ("o", timestep % 50 == 0 || timestep == timesteps) { int "marks" = sum(mark * X); int "eggs" = sum(count(egg)); }
            observe ant ("a", timestep > 290 && timestep < 330) { int "n" = cnt(true); int "load" = sum(load); }
            observeall ant ("ants", timestep == timesteps) { int "load" = load; }
            until (timestep > 700 && sum(mark) % 5 == 0);
            """;

    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource({"cpu, ant", "gpu, ant", "cpu, ant sequential"})
    void nothingIsLostAndTheHostSeldomWaits(String schedule, String section) throws IOException {
        Files.writeString(folder.resolve("p.caos"), PROGRAM.replace("behaviour ant", "behaviour " + section));
        String run = "run @/p.caos --timesteps=5000 --out=@/";
        CommandLines.expect(ExitCode.DONE, run + "expected --device=reference", folder);
        CommandLines.expect(ExitCode.DONE, run + "actual --stats=@/stats.json --schedule=" + schedule, folder);

        assertThat(folder.resolve("actual/o.csv")).content().contains("\n700,").doesNotContain("\n800,");
        for (String file : new String[] {"o.csv", "a.csv", "ants.csv"}) {
            assertThat(folder.resolve("actual").resolve(file))
                    .hasSameBinaryContentAs(folder.resolve("expected").resolve(file));
        }
        // A wait for each section that spawns would make over 2,000. Batches follow the clock, hence the margin.
        assertThat(statistic("waits")).isBetween(1L, 1000L);
    }

    private long statistic(String name) throws IOException {
        return Pattern.compile('"' + name + "\"\\s*:\\s*(\\d+)")
                .matcher(Files.readString(folder.resolve("stats.json")))
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
    }
}

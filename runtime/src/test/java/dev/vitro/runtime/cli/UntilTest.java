package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A device steps beyond the state on which an {@code until} holds, and must leave no trace of that. */
class UntilTest {
    /** The step from time step 150 on divides by zero. */
    private static final String PROGRAM = """
            grid X:40:left<.>right:cyclic, Y:9:up<.>down:static;
            cell { int age; int v; } init { v = (X * X + Y) %% 5; }
            behaviour { age = age + 1; with (0.7) v = (v[left] + v[up] + 150 / (150 - age)) %% 5; }
            observe ("o", timestep %% 7 == 0 || timestep == timesteps) { int "v" = sum(v); int "end" = timesteps; }
            observeall ("s", timestep == 20 || timestep == timesteps) { int "v" = v; }
            until (%s);
            """;

    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            max(age) == 150 # lockstep # DONE
            max(age[left]) == 149 && sum(v * 0.1) > 0.0 # cpu # DONE
            any(age == 150) # gpu,steps=4 --device=0,0 # DONE
            max(age) == 151 # lockstep # FAILED
            """)
    void theFilesAreThoseOfTestingEveryStep(String condition, String options, ExitCode code) throws IOException {
        Files.writeString(folder.resolve("p.caos"), PROGRAM.formatted(condition));
        String run = "run @/p.caos --timesteps=5000 --out=@/";
        CommandLines.expect(code, run + "expected --device=reference", folder);
        CommandLines.expect(code, run + "actual --schedule=" + options, folder);

        assertThat(folder.resolve("actual/o.csv")).content().contains("\n147,");
        for (String file : List.of("o.csv", "s/v.npy", "s/timestep.npy")) {
            assertThat(folder.resolve("actual").resolve(file))
                    .hasSameBinaryContentAs(folder.resolve("expected").resolve(file));
        }
    }
}

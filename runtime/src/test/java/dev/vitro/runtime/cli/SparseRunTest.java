package dev.vitro.runtime.cli;

import static dev.vitro.runtime.cli.CommandLines.expect;
import static dev.vitro.runtime.cli.CommandLines.files;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparseRunTest {
    @Test
    void aResumedRunStopsWhereTheReferenceEngineDoes(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("p.caos"), """
                grid X:150:l<.>r:mirror, Y:70:u<.>d:cyclic; cell { int s; }
                init { if (X < 4 && Y < 4) s = 1; }
                behaviour { if (s == 0) foreach (dir n in neumann(1) | s[n] == 1) with (0.5) s = 1; }
                observe ("n", timestep % 3 == 0) { int "n" = cnt(s == 1); }
                until (cnt(s == 1) > 900);
                """);
        String run = "run @/p.caos --quiet --seed 3 --timesteps ";
        String sparse = " --schedule cpu,sparse --out @/sparse";

        expect(ExitCode.DONE, run + "500 --device reference --out @/reference", folder);
        expect(ExitCode.DONE, run + "11 --checkpoint @/saved" + sparse, folder);
        expect(ExitCode.DONE, run + "500 --resume @/saved" + sparse, folder);

        assertThat(files(folder.resolve("sparse"))).isEqualTo(files(folder.resolve("reference")));
        assertThat(Files.readAllLines(folder.resolve("sparse/n.csv"))).hasSizeBetween(7, 30);
    }
}

package dev.vitro.runtime.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole runs with a table from a file, and with an {@code until} that has a message. */
class DatasetRunTest {
    private static final CaosProgram PROGRAM = CaosProgram.compile("p.caos", """
            param double rain[]; timesteps size(rain);
            grid X:4:l<.>r:cyclic; cell { double h; } behaviour { h += rain[timestep]; }
            observe ("o", true) { double "h" = max(h); }
            until (max(h) > 3); until (max(h) > 6) "the dam has burst";
            """);

    @TempDir
    Path folder;

    private Settings settings() {
        return new Settings().device("reference").out(folder.resolve("out"));
    }

    @Test
    void aResumedRunNeedsTheFileNoMore() throws IOException {
        Path rain = Files.writeString(folder.resolve("rain.csv"), "1,0.5,2,9");
        Path saved = folder.resolve("saved");
        PROGRAM.run(settings().infile("rain=" + rain).timesteps(1).checkpoint(saved));
        Files.delete(rain);

        PROGRAM.run(settings().resume(saved).timesteps(4));

        assertThat(Files.readAllLines(folder.resolve("out/o.csv")))
                .hasSize(5)
                .last()
                .isEqualTo("3,3.5");
    }

    @Test
    void aMessageIsGivenEvenIfAPlainUntilHoldsToo() throws IOException {
        Path rain = Files.writeString(folder.resolve("rain.csv"), "1,9,1");

        assertThat(PROGRAM.run(settings().infile("rain=" + rain)).outcome().stopped())
                .contains("the dam has burst (at time step 2)");
    }
}

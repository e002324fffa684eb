package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableOptionsTest {
    @Test
    void theHelpAndTheErrorsSayHowATableIsGiven(@TempDir Path folder) throws IOException {
        Files.writeString(
                folder.resolve("p.caos"), "param \"In mm\" double rain[]; grid X:4:l<.>r:cyclic; cell { int v; }");
        Files.writeString(folder.resolve("r.csv"), "1,2");
        String run = "run @/p.caos --device=reference --out=@/out ";

        assertThat(CommandLines.expect(ExitCode.DONE, run + "--help", folder).out())
                .contains("--infile rain=FILE", "In mm (double rain[])");
        assertThat(CommandLines.expect(ExitCode.REFUSED, run + "--rain=@/r.csv", folder)
                        .err())
                .contains("--infile rain=FILE");
        assertThat(CommandLines.expect(ExitCode.REFUSED, run + "--infile=rain=@/r.csv --infile=rian=@/r.csv", folder)
                        .err())
                .contains("did you mean `rain`?");
    }
}

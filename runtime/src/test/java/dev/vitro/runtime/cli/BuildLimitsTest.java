package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuildLimitsTest {
    @ParameterizedTest
    @CsvSource({
        "cell { int f[65536]; } behaviour { f[0] = f[1][left]; }, a cell stores 65536 values",
        "cell { double v; } init { v = X; } behaviour { double s = v; foreach (int i in 1..30000) s = s * s + v; v = s; }, a section unrolls to"
    })
    void aKernelTooLongToBuildGoesToTheReferenceEngine(String text, String why, @TempDir Path folder)
            throws IOException {
        Files.writeString(folder.resolve("p.caos"), "timesteps 1; grid X:2:left<.>right:cyclic; " + text);

        assertThat(CommandLines.expect(ExitCode.REFUSED, "run @/p.caos --device cpu", folder)
                        .err())
                .contains(why);
        assertThat(CommandLines.expect(ExitCode.DONE, "run @/p.caos", folder).err())
                .contains(why, "reference engine");
    }
}

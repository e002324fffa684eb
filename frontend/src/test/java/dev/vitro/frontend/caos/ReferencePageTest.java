package dev.vitro.frontend.caos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.model.MathFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the language's reference page true. */
class ReferencePageTest {
    private final String page;

    ReferencePageTest() throws IOException {
        page = Files.readString(Path.of("../docs/caos.md"));
    }

    @Test
    void itsOpeningProgramIsCorrect() {
        assertThat(Samples.diagnostics(page.split("```(caos)?")[1])).isEmpty();
    }

    @Test
    void theAgentsPageOpensWithACorrectProgram() throws IOException {
        assertThat(Samples.diagnostics(
                        Files.readString(Path.of("../docs/agents.md")).split("```(caos)?")[1]))
                .isEmpty();
    }

    @Test
    void itNamesEveryMathsFunction() {
        assertThat(page.split("\\W+"))
                .containsAll(Stream.of(MathFunction.values())
                        .map(MathFunction::spelling)
                        .toList());
    }
}

package dev.vitro.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each example on OpenCL. An {@code // expect:} line in its header holds a whole result, and a {@code // run:}
 * line the options for the expectations after it.
 */
class GammaExamplesTest {
    static List<Path> examples() throws IOException {
        try (Stream<Path> files = Files.list(Vitro.EXAMPLES.resolve("gamma"))) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("examples")
    void givesTheResultsInItsHeader(Path program, @TempDir Path folder) throws Exception {
        assertThat(program).content().contains("// expect: ");
        String options = "";
        for (String line : Files.readAllLines(program)) {
            if (line.startsWith("// run:")) {
                options = line.substring("// run:".length());
            } else if (line.startsWith("// expect: ")) {
                List<String> words = new ArrayList<>(List.of("run", program.toString()));
                words.addAll(List.of((Vitro.DEVICE + " --quiet" + options).split(" ")));
                Vitro.Result result = new Vitro(folder).expect(0, words.toArray(String[]::new));
                assertThat(result.err()).doesNotContain("warning");
                assertThat("// expect: " + String.join(" ", result.out().lines().toList()))
                        .isEqualTo(line);
            }
        }
    }
}

package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.gamma.Gamma;
import dev.vitro.frontend.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random stratified programs against a plain evaluator. */
class GeneratedStagesTest {
    @TempDir
    private Path folder;

    static IntStream manySeeds() {
        return IntStream.rangeClosed(1, 60);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("manySeeds")
    void theReferenceEngineAgrees(int seed) throws IOException {
        check(StratifiedWriter.write(seed, 4), "--device=reference --seed=" + seed);
    }

    private void check(String text, String options) throws IOException {
        Files.writeString(folder.resolve("p.gamma"), text);
        List<String> expected = PlainEvaluator.result(
                Gamma.check(new Source("p.gamma", text), false).program().bind(Map.of()));
        assertThat(CommandLines.expect(ExitCode.DONE, "run @/p.gamma " + options, folder)
                        .out()
                        .lines())
                .as(options + "\n" + text)
                .containsExactlyElementsOf(expected);
    }
}

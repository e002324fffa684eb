package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.gamma.Gamma;
import dev.vitro.frontend.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random stratified programs against a plain evaluator. {@code -Dvitro.gamma.fresh=N} gives the devices N programs from fresh
 * seeds, and {@code -Dvitro.gamma.programs=FIRST..LAST} chooses them by their seeds.
 */
class GeneratedStagesTest {
    private static final String DEVICE = "--device=" + System.getProperty("vitro.device", "cpu");

    /** A trace leaves out the bulk engine, and several devices share the stages that they can. */
    private static final List<String> ENGINES = List.of(
            DEVICE + " --schedule=cpu",
            DEVICE + " --schedule=gpu",
            DEVICE + " --schedule=gpu --trace=@/trace.txt",
            "--device=0,0");

    @TempDir
    private Path folder;

    static IntStream manySeeds() {
        return IntStream.rangeClosed(1, 60);
    }

    static Stream<Integer> fewSeeds() {
        Integer fresh = Integer.getInteger("vitro.gamma.fresh");
        String[] ends = System.getProperty("vitro.gamma.programs", "1..3").split("\\.\\.");
        return (fresh != null
                        ? new SplittableRandom().ints(fresh, 0, 1_000_000_000)
                        : IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])))
                .boxed();
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("manySeeds")
    void theReferenceEngineAgrees(int seed) throws IOException {
        check(StratifiedWriter.write(seed, 4), "--device=reference --seed=" + seed);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("fewSeeds")
    void devicesAgree(int seed) throws IOException {
        check(StratifiedWriter.write(seed, 2), ENGINES.get(seed % ENGINES.size()));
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

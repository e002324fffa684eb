package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.api.GammaProgram;
import dev.vitro.runtime.api.Settings;
import dev.vitro.runtime.api.Solution;
import dev.vitro.runtime.api.Term;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class GammaStagesTest {
    /** Each program would cost builds, so devices get these only with {@code -Dvitro.device}. */
    private static final String DEVICE = System.getProperty("vitro.device", "reference");

    private static final String DOUBLING = """
            @init n[1] k[1..3]
            @repeat 2 {
              @stage { @once when !n[X] !k[_] then m[X]
                       @once when !frozen !n[X] then m[X]
                       when m[X] m[Y] then m[X + Y] }
              @stage { when n[_] m[X] then n[X] }
            }
            """;

    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @set s @init s s s[1] s[1] s[1.0] @stage { when a }                    | s s[1] s[1.0]
            @least d @init d d d[2] d[1.0] d[1] d[a] d[x, b] d[x, a] @repeat 0 { @stage { } } | d d[1] d[x, a]
            @greatest d @init d[1] d[1.0] d[0]                                     | d[1.0]
            @set s @init a[1] when a[X] then a[max(X, 1)] s[X]                     | a[1] s[1]
            @set s @init a a when a then s                                         | s
            @set s @init s[1] @stage { when !s[X] s[X] then t }                    | s[1]
            @set s @init s[1] a[1] a[1] @once when !s[X] !s[X] !a[X] !a[X] then t  | a[1] a[1] s[1] t t
            @set s @init r[s] r[s] when r[R] then R[1]                             | s[1]
            @init a[0] a[x] a[1] b[1.0] when a[X] if not b[1 / X] then c[X]        | a[0] a[x] b[1.0] c[1]
            @init a b when a if b and not c then d                                 | b d
            @init a @stage { when !frozen a then b x } @stage { when frozen b then c when b then d } when x then y | d y
            @init 9 @repeat 1000000000 { @repeat 99 { @stage { when X if X > 0 then X - 1 } } } @stage { when 0 then end } | end
            @init a @stage { @packet p { @once when !a then b } } @stage { when a then a2 active[p] } | a2 active[p]
            """)
    void givesItsOneResult(String text, String result) throws IOException {
        Files.writeString(folder.resolve("p.gamma"), text);
        assertThat(run(ExitCode.DONE, "").out().lines()).containsExactly(result.split("(?<!,) "));
    }

    @Test
    void aRunResumedAfterAnyReactionFiresEachMatchOnce() throws IOException {
        Files.writeString(folder.resolve("p.gamma"), DOUBLING);
        for (int reactions = 0; reactions < 16; reactions++) {
            String saved = "@/saved" + reactions;
            String trace = " --only=n --trace=@/trace" + reactions;
            run(
                    ExitCode.STOPPED,
                    " --checkpoint=" + saved + " --checkpoint-every=3 --max-reactions=" + reactions + trace);
            assertThat(run(ExitCode.DONE, " --stats=@/stats.json --resume=" + saved + trace)
                            .out())
                    .isEqualTo("n[16]\n");
            assertThat(folder.resolve("stats.json"))
                    .content()
                    .contains("\"reactions\" : 16", "\"line 3\" : 6", "\"line 4\" : 2");
            assertThat(Files.readAllLines(folder.resolve("trace" + reactions)))
                    .filteredOn(line -> line.startsWith("line"))
                    .hasSize(16);
        }
    }

    @Test
    void refusesACountThatAParameterMakesWrong() throws IOException {
        Files.writeString(folder.resolve("p.gamma"), "@param $n = 1 @repeat $n { @repeat $n { @stage { } } }");
        assertThat(run(ExitCode.REFUSED, " --n=-1").err()).contains("p.gamma:1:", "cannot run -1 times");
        assertThat(run(ExitCode.REFUSED, " --n=9999999999").err()).contains("10^18");
    }

    @Test
    void aTableThatOnlyATestReadsMustFitIt() throws IOException {
        Files.writeString(folder.resolve("p.gamma"), "@init n[1] when n[X] if not edge[X, _] then alone[X]");
        Files.writeString(folder.resolve("e.txt"), "1 2 3\n");
        assertThat(run(ExitCode.REFUSED, " --infile=edge=@/e.txt").err()).contains("3 columns", "edge[X, _]");
    }

    @Test
    void emitShowsEachStageAsItsEngineWouldRunIt() throws IOException {
        Files.writeString(
                folder.resolve("p.gamma"),
                "@init a[1..9] @stage { @once when !a[X] then b[X] } @stage { when b[X] b[Y] if X = Y + 1 }");
        String[] stages = CommandLines.expect(ExitCode.DONE, "emit @/p.gamma --device=cpu", folder)
                .out()
                .split("// ======== Stage ");
        assertThat(stages).hasSize(3);
        assertThat(stages[1]).contains("kernel void", "!a[X]").doesNotContain("b[Y]");
        assertThat(stages[2]).contains("kernel void", "b[Y]").doesNotContain("!a[X]");
    }

    @ParameterizedTest
    @CsvSource({"1000, ask the set for !e[", "1000000, ] and then ["})
    void aLargeSetThatIsAskedOftenGetsAnIndex(int nodes, String access) throws IOException {
        Files.writeString(folder.resolve("p.gamma"), """
                @set e
                @init e[I, I + K] for I in 1..%d, K in 1..9
                @once when !e[A, B] !e[B, C] !e[A, C] then triangle
                """.formatted(nodes));
        assertThat(CommandLines.expect(ExitCode.DONE, "emit @/p.gamma --stage=plan --device=cpu", folder)
                        .out())
                .contains(access);
    }

    @Test
    void statisticsHaveThePlansOfBulkJoins() throws IOException {
        Files.writeString(folder.resolve("p.gamma"), "@init a[1..9] @once when !a[X] then b[X]");
        CommandLines.expect(ExitCode.DONE, "run @/p.gamma --device=cpu --stats=@/stats", folder);
        assertThat(Files.readString(folder.resolve("stats"))).contains("for each !a[X]");
    }

    @Test
    void theApiStepsThroughStagesAndStartsAgainWhenWritten() {
        try (Solution solution = GammaProgram.compile("p", DOUBLING).open(new Settings().device(DEVICE))) {
            while (!solution.isOver()) {
                solution.step(1);
                assertThat(solution.read()).hasSize((int) solution.size());
            }
            assertThat(solution.read()).hasToString("[k[1], k[2], k[3], n[16]]");
            solution.write(List.of(Term.of("n", 5), Term.of("k", 0)));
            solution.run();
            assertThat(solution.read()).hasToString("[k[0], n[20]]");
        }
    }

    private CommandLines.Printed run(ExitCode code, String options) {
        return CommandLines.expect(code, "run @/p.gamma --device=" + DEVICE + options, folder);
    }
}

package dev.vitro.runtime.gamma.bulk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.gamma.Gamma;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.gamma.bulk.BulkSchedule;
import dev.vitro.kernels.gamma.bulk.Schema;
import dev.vitro.kernels.gamma.bulk.Strata;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.Engines;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.InitialMemory;
import dev.vitro.runtime.gamma.engine.MultiStageEngine;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.Progress;
import dev.vitro.runtime.gamma.engine.ReusableEngine;
import dev.vitro.runtime.gamma.engine.RunLoop;
import dev.vitro.runtime.gamma.stages.StagedEngine;
import dev.vitro.runtime.opencl.Device;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against the reference engine, on a schedule so cramped that a few hundred terms take every path that millions do. */
class BulkEngineTest {
    private static final BulkSchedule CRAMPED = new BulkSchedule(4, 1, 8, 1, 2048, 64, 256, 10, 2, 16, 1);

    /** A graph with a hub, loops and copies. Node k is k times the stride, so a large one leaves the keys sparse. */
    private static String graph(long seed, int nodes, int edges, int stride) {
        SplittableRandom random = new SplittableRandom(seed);
        StringBuilder text = new StringBuilder("@init");
        for (int edge = 0; edge < edges; edge++) {
            int from = edge % 5 == 0 ? 0 : random.nextInt(nodes);
            int to = edge % 11 == 0 ? from : random.nextInt(nodes);
            text.append(" edge[" + from * stride + ", " + to * stride + "]");
        }
        return text + "\n";
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100_003})
    void recursionReachesTheClosure(int stride) {
        String rules = """
                @set path
                @stage {
                  when !edge[A, B] then path[A, B]
                  when !path[A, B] !path[B, C] then path[A, C]
                }
                @stage { when edge[A, B] if path[B, A] and not path[A + 1, _] then path2[A, B] }
                """;
        for (int seed = 0; seed < 3; seed++) {
            assertAgrees(graph(seed, 45, 50 + 15 * seed, stride) + rules);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100_003})
    void onceCountsCopiesAndMergesItsProducts(int stride) {
        String rules = """
                @once when !edge[A, B] !edge[B, C] !edge[A, C] then count[A, 1]
                when count[A, M] count[A, N] then count[A, M + N]
                """;
        assertAgrees(graph(1, 12, 120, stride) + rules);
        assertAgrees(graph(2, 400, 1500, stride) + rules);
    }

    @Test
    void valuesOfEveryKindAreKeysAndBestValues() {
        assertAgrees("""
                @least best
                @init item[I mod 1500, I mod 7] for I in 1..4100
                @init item[x, 2] item[x, 2.0] item[x, a] item[2.5, b] item[2.5, a] item[1.0, 0.5] item[9876543210, -1]
                @init best[x, 3] best[x, 1.5] best[1, z]
                when !item[K, V] then best[K, V]
                """);
    }

    @Test
    void aLimitStopsOnlyIfSomethingCouldFire() {
        String text = graph(3, 12, 120, 1) + "@once when !edge[A, B] !edge[B, C] !edge[A, C] then count[A, 1]\n"
                + "when count[A, M] count[A, N] then count[A, M + N]";
        Run whole = inBulk(text, Long.MAX_VALUE);
        assertThat(inBulk(text, whole.reactions)).isEqualTo(whole);
        assertThat(inBulk(text, 0).memory).hasSize(120);
        Run part = inBulk(text, whole.reactions / 2);
        assertThat(part.stopped).hasValueSatisfying(reason -> assertThat(reason).contains("limit"));
        assertThat(part.reactions).isBetween(whole.reactions / 2, whole.reactions - 1);
    }

    @Test
    void aFaultNamesItsTerms() {
        String rules = "\n@once when !n[X] then s[4000000000000000000 * X]\nwhen s[M] s[N] then s[M + N]";
        assertThatThrownBy(() -> inBulk("@init n[1] n[3]" + rules, Long.MAX_VALUE))
                .isInstanceOf(VitroException.class)
                .hasMessageContainingAll("`!n[3]`", "overflows");
        assertThatThrownBy(() -> inBulk("@init n[1] n[2]" + rules, Long.MAX_VALUE))
                .isInstanceOf(VitroException.class)
                .hasMessageContainingAll("s[4000000000000000000]", "s[8000000000000000000]", "overflows");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "when e[A, B] e[B, C] then e[A, C]",
                "when e[A, B] if A > 0 then e[A - 1, B]",
                "when !e[A, B] then f[A]",
                "when e[A, B] e[A, C] if B < C then e[A, B]",
                "when e[A, B] e[A, C] then e[A + 1, B]",
                "when e[1, B] e[1, C] then e[1, B + C]",
                "@once when !e[A, B] !e[C, D] if abs(A - C) + abs(B - D) < 3 then f[A]",
                "when frozen e[A, B] then f[A]"
            })
    void otherShapesAreLeftToTheRewritingEngine(String rule) {
        PreparedRun run = prepared("@init e[1, 2] e[2, 3] e[2, 4]\n" + rule);
        assertThat(Strata.of(new Schema(run.plan(), run.program()), run.program()))
                .isEmpty();
    }

    private record Run(List<Term> memory, long reactions, Optional<String> stopped) {}

    private static void assertAgrees(String text) {
        PreparedRun run = prepared(text);
        Run expected = finish(run, Engines.open(run, new Placement.Reference(), Optional.empty()), Long.MAX_VALUE);
        Run got = inBulk(text, Long.MAX_VALUE);
        assertThat(got.memory).as(text).isEqualTo(expected.memory);
        if (!text.contains("@least")) {
            assertThat(got.reactions).as(text).isEqualTo(expected.reactions);
        }
    }

    private static Device device() {
        String kind = System.getProperty("vitro.device", "cpu");
        return Device.all().stream()
                .filter(device -> device.info().kind().name().equalsIgnoreCase(kind))
                .findFirst()
                .orElseThrow();
    }

    private static PreparedRun prepared(String text) {
        Program program = Gamma.check(new Source("test.gamma", text), true).program();
        return new PreparedRun(program.bind(Map.of()), input -> {}, 0, Communicator.ALONE);
    }

    private static Run inBulk(String text, long mostReactions) {
        PreparedRun run = prepared(text);
        StagedEngine.Opener opener = new StagedEngine.Opener() {
            @Override
            public ReusableEngine open(PreparedRun stage, InitialMemory memory) {
                throw new AssertionError(
                        "the bulk engine declined " + stage.program().rules());
            }

            @Override
            public Optional<MultiStageEngine> openBulk(List<InitRange> unmade) {
                return Optional.of(new BulkEngine(run, CRAMPED, "cramped", device(), unmade));
            }
        };
        return finish(
                run,
                new StagedEngine(run, run.initialMemory(), Progress.START, opener, Communicator.ALONE),
                mostReactions);
    }

    private static Run finish(PreparedRun run, Engine opened, long mostReactions) {
        try (Engine engine = opened) {
            RunLoop loop = new RunLoop(run, engine, Optional.empty());
            Optional<String> stopped = loop.run(mostReactions, () -> false);
            List<Term> memory = new ArrayList<>();
            engine.stream(batch -> memory.addAll(batch.list(run.plan().names())));
            Collections.sort(memory);
            assertThat(loop.terms()).isEqualTo(memory.size());
            return new Run(memory, loop.reactions(), stopped);
        }
    }
}

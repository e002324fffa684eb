package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.TileMap;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.caos.device.SparseProgram.Rule;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.generated.EngineComparison;
import dev.vitro.runtime.caos.reference.ReferenceEngine;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules that start from a few patches. {@code -Dvitro.quiet.seeds=50} tries so many random ones, under random schedules. */
class QuietTilesTest {
    private static final String SKIPPED = "left out quiet tiles";

    /** Each kernel takes a while to build, so each case covers many things. */
    @ParameterizedTest(name = "{0} on {1}, {2}")
    @CsvSource(delimiter = '|', textBlock = """
            FIRE               | 300:mirror 70:cyclic            | planes,cpu,steps=4 | 1 1
            DRIFT SIGNS PARITY | 45:cyclic 19:static 21:cyclic   | arrays,cpu,steps=2 | 1 1 1
            DRIFT ALARM        | 301:cyclic 70:static            | planes,gpu,steps=2 | 2 2
            LATE_FAULT         | 3000:static                     | arrays,gpu,steps=0 | 1
            PARITY BLINK       | 70:mirror 12:cyclic 36:cyclic   | arrays,cpu,steps=0 | 2 1 2
            """)
    void agreeWithTheReferenceEngine(String rules, String axes, String schedule, String parts) {
        assertAgrees(
                Stream.of(rules.split(" ")).map(Rule::valueOf).toList(),
                List.of(axes.split(" ")),
                schedule,
                Stream.of(parts.split(" ")).map(Integer::valueOf).toList(),
                new SplittableRandom(1));
    }

    static IntStream soDoRandomOnes() {
        int first = Integer.getInteger("vitro.quiet.first", 0);
        return IntStream.range(first, first + Integer.getInteger("vitro.quiet.seeds", 1));
    }

    @ParameterizedTest
    @MethodSource
    void soDoRandomOnes(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Rule> rules = random.ints(random.nextInt(1, 4), 0, Rule.values().length)
                .mapToObj(number -> Rule.values()[number])
                .toList();
        List<Integer> least =
                List.of(List.of(9000), List.of(280, 66), List.of(130, 5, 17)).get(random.nextInt(3));
        List<String> axes = least.stream()
                .map(extent -> (extent + random.nextInt(9)) + ":"
                        + List.of("cyclic", "cyclic", "static", "mirror").get(random.nextInt(4)))
                .toList();
        boolean isSliced = rules.stream().allMatch(Rule::fitsBitPlanes)
                && axes.stream().noneMatch(axis -> axis.endsWith("mirror"))
                && random.nextInt(3) > 0;
        String schedule = (isSliced ? "planes" : "arrays")
                + List.of(",cpu", ",cpu", ",cpu,lockstep", ",gpu", ",gpu").get(random.nextInt(5))
                + ",rows=" + (1 << random.nextInt(3)) + ",steps=" + random.nextInt(4);
        int most = random.nextBoolean() ? 1 : 3;
        assertAgrees(
                rules,
                axes,
                schedule,
                axes.stream().map(axis -> 1 + random.nextInt(most)).toList(),
                random);
    }

    private static void assertAgrees(
            List<Rule> rules, List<String> axes, String schedule, List<Integer> parts, SplittableRandom random) {
        Setup setup = Engines.setup(SparseProgram.write(rules, axes, 30, random));
        new EngineComparison(setup).assertAgrees(schedule + " in parts " + parts, same -> {
            Engine engine = Engines.open(same, schedule + ",sparse", 1, Optional.of(parts));
            assertThat(Engines.plan(same, schedule + ",sparse", Engines.cpu().info())
                            .quietTiles())
                    .isPresent();
            return engine;
        });
    }

    @Test
    void paintingAndUndoingWakeTheGrid() {
        SplittableRandom random = new SplittableRandom(7);
        Setup setup =
                Engines.setup(SparseProgram.write(List.of(Rule.LIFE), List.of("275:cyclic", "67:cyclic"), 200, random));
        Observer.Reducing count =
                (Observer.Reducing) setup.program().observers().get(0);
        try (Engine engine = Engines.open(setup, "planes,cpu,sparse,steps=8");
                Engine reference = new ReferenceEngine(setup, InitialState.FROM_INITS)) {
            for (int turn = 0; turn < 4; turn++) {
                List<Box> stroke = List.of(new Box(List.of(random.nextInt(265), random.nextInt(67)), List.of(10, 1)));
                int end = engine.timestep() + 10;
                engine.advanceUntil(end + 8, List.of(new Engine.Probe(end, count)), (probe, totals) -> true);
                for (int target = end + 1; target < end + 6; target++) {
                    engine.advance(target, List.of(), (probe, totals) -> {});
                    reference.advance(target, List.of(), (probe, totals) -> {});
                    assertThat(totals(engine, count)).isEqualTo(totals(reference, count));
                }

                assertThat(cells(engine, setup)).isEqualTo(cells(reference, setup));
                engine.cells(0).paint(stroke, 1);
                reference.cells(0).paint(stroke, 1);
                assertThat(totals(engine, count)).isEqualTo(totals(reference, count));
            }
            assertThat(engine.description().schedule()).contains(SKIPPED);
        }
    }

    /** The waves fill the grid by degrees, so the last time steps are dense again. */
    @Test
    void aLargeRunTurnsSparseAndDenseByItself() {
        Setup setup = Engines.setup("""
                timesteps 1000000; grid X:2048:l<.>r:cyclic, Y:2048:u<.>d:cyclic; cell { int s; }
                init { if (X == 0 && Y == 0) s = 1; }
                behaviour { s = s > 0 ? s % 3 + 1 : s[l] + s[r] + s[u] + s[d] > 0 ? 1 : 0; }
                """);
        try (Engine engine = Engines.open(setup, "arrays,cpu,steps=8")) {
            engine.advance(2100, List.of(), (probe, totals) -> {});
            String before = engine.description().schedule();
            engine.advance(2200, List.of(), (probe, totals) -> {});

            assertThat(before).contains(SKIPPED).isEqualTo(engine.description().schedule());
            ByteBuffer expected =
                    ByteBuffer.allocate(2048 * 2048 * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            for (int cell = 0; cell < 2048 * 2048; cell++) {
                int distance = 2048 - Math.abs(cell % 2048 - 1024) - Math.abs(cell / 2048 - 1024);
                expected.putInt((2200 - distance) % 3 + 1);
            }
            assertThat(cells(engine, setup)).isEqualTo(expected.flip());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu,sparse", "gpu,sparse"})
    void theMapIsSmall(String schedule) {
        for (Rule rule : List.of(Rule.DRIFT, Rule.FIRE, Rule.CONTAGION)) {
            for (List<String> axes : List.of(
                    List.of("16777216:cyclic"),
                    List.of("4096:cyclic", "4096:static"),
                    List.of("256:cyclic", "256:cyclic", "256:static"))) {
                Setup setup = Engines.setup(SparseProgram.write(List.of(rule), axes, 1000, new SplittableRandom(1)));
                Plan plan = Engines.plan(setup, schedule, Engines.cpu().info());

                assertThat(TileMap.of(plan).bytes())
                        .as(rule + " on " + axes)
                        .isLessThan(plan.layout().bytes() / 50);
            }
        }
    }

    @Test
    void aRuleThatDrawsEverywhereHasNoMap() {
        Setup setup = Engines.setup("""
                timesteps 9; grid X:4096:l<.>r:cyclic, Y:4096:u<.>d:cyclic; cell { float z; }
                behaviour { z = z[l] + random(); }
                """);

        assertThat(Engines.plan(setup, "cpu,sparse", Engines.cpu().info()).quietTiles())
                .isEmpty();
    }

    private static List<Value> totals(Engine engine, Observer.Reducing observer) {
        List<Value> all = new ArrayList<>();
        engine.advance(
                engine.timestep(),
                List.of(new Engine.Probe(engine.timestep(), observer)),
                (probe, totals) -> all.addAll(totals));
        return all;
    }

    private static ByteBuffer cells(Engine engine, Setup setup) {
        Box grid = Box.whole(setup.extents());
        ByteBuffer cells =
                ByteBuffer.allocateDirect((int) grid.cells() * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        engine.readField(0, grid, cells);
        return cells.flip();
    }
}

package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.TileMap;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.generated.EngineComparison;
import dev.vitro.runtime.caos.reference.ReferenceEngine;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules that start from a few patches, on seeded grids. {@code -Dvitro.quiet.seeds=20} tries more of those. */
class QuietTilesTest {
    private static final String SKIPPED = "left out quiet tiles";

    /** Each has an attribute {@code s} that is 0 where nothing happens, and 1 in a patch. */
    private enum Rule {
        LIFE("", """
                behaviour {
                  int n = 0;
                  foreach (dir d in moore(1) | s[d] == 1) n++;
                  s = n == 3 || n == 2 && s == 1 ? 1 : 0;
                }"""),
        /** Crosses the grid at full speed, and leaves cycles of three steps behind. */
        DRIFT("int c;", """
                behaviour { s = s[r]; if (s == 1 && X % 5 == 0) c = 1; else if (c > 0) c = c % 3 + 1; }"""),
        FIRE("", """
                behaviour {
                  if (s == 1) s = 2;
                  else if (s == 0) foreach (dir d in neumann(1) | s[d] == 1) with (0.8) s = 1;
                }"""),
        /** Looks still for many steps at a time. */
        RARE_GROWTH("", """
                behaviour { if (s == 0 && (s[l] == 1 || s[r] == 1)) with (0.02) s = 1; }"""),
        ALARM("", """
                behaviour { if (s == 1 && timestep % 17 == 16) s = 2; else if (s == 0 && s[r] == 2) s = 1; }"""),
        TWO_SECTIONS("int c;", """
                behaviour { if (s[l] == 1 && c == 0) with (0.9) c = 1; }
                behaviour { s = c == 1 && s == 0 ? 1 : s == 1 ? 2 : s; }"""),
        /** The sign of a zero is all that moves. */
        SIGNS("float z;", """
                behaviour { if (s == 1) z = -z; else if (1 / z[l] < 0) z = z[l]; }"""),
        CONTAGION("float z;", """
                behaviour { z = s[l] * 0.25 + s[r] * 0.5; if (s == 1) s = 2; else if (s == 0) with (z) s = 1; }"""),
        LATE_FAULT("", """
                behaviour { if (s == 1) s = (37 - timestep) / (37 - timestep) == 1 ? 1 : 0; }""");

        private final String attributes;
        private final String behaviours;

        Rule(String attributes, String behaviours) {
            this.attributes = attributes;
            this.behaviours = behaviours;
        }

        /** One patch straddles the grid's corner. */
        Setup on(List<Integer> extents, int timesteps, SplittableRandom random) {
            List<String> axes = new ArrayList<>();
            List<String> corner = new ArrayList<>();
            List<String> inner = new ArrayList<>();
            for (int axis = 0; axis < extents.size(); axis++) {
                char name = "XYZ".charAt(axis);
                int extent = extents.get(axis);
                int start = random.nextInt(extent);
                axes.add(name + ":" + extent + ":"
                        + List.of("l<.>r", "u<.>dn", "f<.>b").get(axis)
                        + (random.nextBoolean() ? ":cyclic" : ":static"));
                corner.add("(" + name + " + 4) % " + extent + " < " + (random.nextBoolean() ? 4 : 8));
                inner.add(name + " >= " + start + " && " + name + " < " + (start + 12));
            }
            String other = attributes.isEmpty() ? "" : attributes.replaceAll("(\\w+) (\\w+);", "$1 \"$2\" = $2;");
            return Engines.setup("""
                    timesteps %d; grid %s; cell { int s; %s }
                    init { if (%s || %s) with (0.4) s = 1; }
                    %s
                    observe ("n", %s) { int "n" = cnt(s == 1); int "most" = max(s * X); }
                    observeall ("all", timestep == timesteps) { int "s" = s; %s }
                    """.formatted(
                            timesteps,
                            String.join(", ", axes),
                            attributes,
                            String.join(" && ", corner),
                            String.join(" && ", inner),
                            behaviours,
                            random.nextBoolean() ? "true" : "timestep == timesteps",
                            other));
        }
    }

    static Stream<Arguments> agreeWithTheReferenceEngine() {
        return IntStream.range(0, Integer.getInteger("vitro.quiet.seeds", 1))
                .boxed()
                .flatMap(turn -> Stream.of(Rule.values()).map(rule -> Arguments.of(rule, 100 * turn + rule.ordinal())));
    }

    @ParameterizedTest(name = "{0}:{1}")
    @MethodSource
    void agreeWithTheReferenceEngine(Rule rule, int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Integer> extents =
                switch (seed / 100 + seed & 3) {
                    case 1 -> List.of(random.nextInt(9000, 12000));
                    case 3 -> List.of(random.nextInt(130, 150), random.nextInt(17, 20), random.nextInt(17, 20));
                    default -> List.of(32 * random.nextInt(9, 12) + random.nextInt(2) * 7, random.nextInt(70, 140));
                };
        Setup setup = rule.on(extents, 45, random);
        boolean isSliced = !rule.attributes.contains("float")
                && rule != Rule.LATE_FAULT
                && (rule == Rule.FIRE || random.nextBoolean());
        String schedule = (isSliced ? "planes" : "arrays") + ",cpu,sparse,rows=" + (1 << random.nextInt(3)) + ",steps="
                + random.nextInt(rule == Rule.TWO_SECTIONS ? 1 : 0, 9);

        new EngineComparison(setup).assertAgrees(schedule, same -> Engines.open(same, schedule));
    }

    @ParameterizedTest
    @ValueSource(strings = {"planes,cpu,sparse,steps=8", "arrays,cpu,sparse,steps=3"})
    void paintingAndUndoingWakeTheGrid(String schedule) {
        SplittableRandom random = new SplittableRandom(7);
        Setup setup = Rule.LIFE.on(List.of(288, 100), 200, random);
        Observer.Reducing count =
                (Observer.Reducing) setup.program().observers().get(0);
        try (Engine engine = Engines.open(setup, schedule);
                Engine reference = new ReferenceEngine(setup, InitialState.FROM_INITS)) {
            for (int turn = 0; turn < 4; turn++) {
                List<Box> stroke = List.of(new Box(List.of(random.nextInt(270), random.nextInt(100)), List.of(10, 1)));
                int end = engine.timestep() + 10;
                engine.advanceUntil(end + 8, List.of(new Engine.Probe(end, count)), (probe, totals) -> true);
                engine.advance(end + 4, List.of(), (probe, totals) -> {});
                reference.advance(end + 4, List.of(), (probe, totals) -> {});

                assertThat(cells(engine, setup)).isEqualTo(cells(reference, setup));
                assertThat(totals(engine, count)).isEqualTo(totals(reference, count));
                engine.cells(0).paint(stroke, 1);
                reference.cells(0).paint(stroke, 1);
                assertThat(totals(engine, count)).isEqualTo(totals(reference, count));
            }
            assertThat(engine.description().schedule()).contains(SKIPPED);
        }
    }

    @Test
    void aLargeRunTurnsSparseByItselfAndEndsAsTheDenseOneDoes() {
        Setup setup = Rule.FIRE.on(List.of(2048, 2048), 1 << 20, new SplittableRandom(3));
        try (Engine engine = Engines.open(setup, "cpu");
                Engine dense = Engines.open(setup, "cpu,dense")) {
            engine.advance(101, List.of(), (probe, totals) -> {});
            dense.advance(101, List.of(), (probe, totals) -> {});

            assertThat(cells(engine, setup)).isEqualTo(cells(dense, setup));
            assertThat(engine.description().schedule()).contains(SKIPPED);
            assertThat(dense.description().schedule()).doesNotContain(SKIPPED);
        }
    }

    @Test
    void aBusyRunStaysDense() {
        Setup setup = Engines.setup("""
                timesteps 100000; grid X:4096:l<.>r:cyclic, Y:4096:u<.>d:cyclic; cell { bool s; }
                init { with (0.5) s = true; }
                behaviour { s = s[l] != (s[u] || s[r]); }
                """);
        try (Engine engine = Engines.open(setup, "arrays,cpu")) {
            engine.advance(40, List.of(), (probe, totals) -> {});

            assertThat(Engines.plan(setup, "arrays,cpu", Engines.cpu().info()).quietTiles())
                    .isPresent();
            assertThat(engine.description().schedule()).doesNotContain(SKIPPED);
        }
    }

    @Test
    void everyRuleHereCanRestAndItsMapIsSmall() {
        for (Rule rule : Rule.values()) {
            for (List<Integer> extents : List.of(List.of(1 << 24), List.of(4096, 4096), List.of(256, 256, 256))) {
                Setup setup = rule.on(extents, 1000, new SplittableRandom(1));
                Plan plan =
                        Engines.plan(setup, "cpu,sparse,steps=2", Engines.cpu().info());

                assertThat(plan.quietTiles()).as(rule + " on " + extents).isPresent();
                assertThat(TileMap.of(plan).bytes()).isLessThan(plan.layout().bytes() / 50);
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

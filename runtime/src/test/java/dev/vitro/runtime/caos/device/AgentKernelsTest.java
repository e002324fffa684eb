package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Preset;
import dev.vitro.kernels.caos.graph.RangeInference;
import dev.vitro.kernels.caos.graph.VisitOrder;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.generated.EngineComparison;
import dev.vitro.runtime.caos.generated.Family;
import dev.vitro.runtime.caos.generated.GeneratedProgram;
import dev.vitro.runtime.caos.picture.Region;
import dev.vitro.runtime.caos.reference.ReferenceEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Agents on a device do what they do on the reference engine, in either style and under any partition. */
class AgentKernelsTest {
    private static final String PLANE =
            "timesteps 6; grid X:%d:l<.>r:cyclic, Y:%d:u<.>d:cyclic; cell { int mark; } agent ant { int load; }";

    @Provide
    Arbitrary<GeneratedProgram> programs() {
        return GeneratedProgram.arbitrary(Family.AGENTS);
    }

    @Property(tries = 4, seed = "3")
    void generatedProgramsAgree(@ForAll("programs") GeneratedProgram program) {
        SplittableRandom random = new SplittableRandom(program.seed());
        List<Integer> parts = program.setup().extents().stream()
                .map(extent -> 1 + random.nextInt(Math.min(extent, 3)))
                .toList();
        String style = random.nextBoolean() ? "cpu" : "gpu";
        Optional<List<Integer>> split = Optional.of(parts).filter(any -> random.nextBoolean());
        new EngineComparison(program)
                .assertAgrees(style + " in parts " + split, setup -> Engines.open(setup, style, 1, split));
    }

    @Example
    void fewAgentsOnALargeGridAgree() {
        assertAgrees(new EngineComparison(Engines.setup(PLANE.formatted(300, 200) + """
                let bool taken = count(ant) > 0;
                init { if (X % 299 == 0 && Y % 199 < 2) foreach (int i in 1..3) spawn ant { load = i; } }
                behaviour ant {
                  int seen = load; dir last = u;
                  foreach (dir way in moore(1)) foreach (ant a in [way]) { seen = seen * 3 + a.load; last = way; }
                  load = seen;
                  with (0.5) claim choose (dir way in neumann(2)); else move last;
                }
                behaviour { mark += taken[l^u]; }
                observe ("o", true) { int "marks" = sum(mark * (X + 7 * Y)); }
                observeall ant ("ants", true) { int "load" = load; }""")), List.of(2, 2));
    }

    @Example
    void crowdsThatSpanWorkItemsAgree() {
        assertAgrees(new EngineComparison(Engines.setup(PLANE.formatted(5, 4) + """
                init { foreach (int i in 1..500) spawn ant { load = i; } }
                behaviour ant { move choose (dir way in moore(1)); with (0.2) die; with (0.3) spawn ant { load = load + 1; } }
                behaviour { int seen = 0; foreach (ant a in [., l]) seen = seen * 3 + a.load; mark = seen; }
                observeall ("s", true) { int "mark" = mark; }
                observe ant ("o", true) { int "n" = cnt(true); double "x" = avg(X); }""")), List.of(2, 1));
    }

    @Example
    void countsThatOutgrowAByteAndShrinkAgainAgree() {
        // Agents are dense in the first, and few for the grid in the others; the last two have their counts in halos
        // too.
        List<String> grids = List.of(PLANE.formatted(7, 6), PLANE.formatted(500, 400));
        for (int variant = 0; variant < 4; variant++) {
            Optional<List<Integer>> parts = variant == 3 ? Optional.of(List.of(2, 2)) : Optional.empty();
            new EngineComparison(
                            Engines.setup(grids.get(Math.min(variant, 1)) + """
                    let int ants = count(ant);
                    init { if (X < 3 && Y == 0) foreach (int i in 1..256) if (i > X) spawn ant { load = X; } }
                    behaviour ant { load += ants; if (timestep %% 3 == 1) move X == 0 ? u : l; with (0.1) die; }
                    behaviour { mark = mark * 3 + (ants < 300 ? ants[%s] : 7); }
                    observe ("o", true) { int "marks" = sum(mark * (X + 7 * Y)); }
                    observe ant ("a", true) { int "load" = sum(load); }""".formatted(variant >= 2 ? "r^d" : ".")))
                    .assertAgrees("variant " + variant, setup -> Engines.open(setup, "cpu", 1, parts));
        }
    }

    @Example
    void agentsThatOnlyMeetTheirCellmatesAgree() {
        assertAgrees(new EngineComparison(Engines.setup(PLANE.formatted(90, 70) + """
                init { with (0.8) spawn ant { load = X; } }
                behaviour ant {
                  int older = 0; bool rich = false;
                  if (load % 5 != 0) foreach (ant a in [.]) { if (a < self) older += a.load; rich = rich || a.load > 80; }
                  with (0.3) spawn ant { load = older + count(ant); }
                  if (rich) with (0.5) die;
                  move choose (dir way in moore(1));
                }
                observeall ant ("ants", true) { int "load" = load; }""")), List.of(1, 2));
    }

    @Example
    void aChosenDirectionIsLookedUp() {
        Setup setup = Engines.setup(PLANE.formatted(40, 30) + """
                let int worth = 2 * mark + count(ant);
                init { mark = X + Y; with (0.4) spawn ant; }
                behaviour ant {
                  dir way = choose (dir any in moore(3));
                  if (load % 3 == 0) way = choose (dir any in neumann(4)); else if (load % 3 == 1) way = u;
                  int seen = worth[way] + mark[-way];
                  foreach (ant a in [way]) seen += a.load % 5;
                  load += seen;
                  claim way;
                }
                observeall ant ("ants", true) { int "load" = load; }""");
        assertAgrees(new EngineComparison(setup), List.of(2, 2));
        Flow flow =
                RangeInference.lower(setup, Preset.NOTHING).behaviours().get(0).flow();
        assertThat(flow.nodes()).hasSizeLessThan(flow.loads().size() / 2);
    }

    @Example
    void listsAreSortedOnlyIfALoopCanTellTheirOrder() {
        Map<String, Boolean> tells = Map.of(
                "foreach (ant a in [., l] | a.load > 2) n -= a.load * mark;", false,
                "foreach (ant a in [.]) if (a.load > 2) n ^= 5; else n ^= a.load;", false,
                "foreach (ant a in [.]) n = a.load;", true,
                "foreach (ant a in [.]) n = a.load - n;", true,
                "foreach (ant a in [.]) n = (n + a.load) * 2;", true,
                "foreach (ant a in [.] | n < 9) n += a.load;", true,
                "foreach (ant a in [.]) with (0.5) n += a.load;", true,
                "double x = 0; foreach (ant a in [.]) x += a.load / 3.0; n = (int) x;", true,
                "forone (ant a in [.]) n += a.load;", true);
        tells.forEach((loop, expected) -> {
            Setup setup = Engines.setup(PLANE.formatted(9, 9) + "behaviour { int n = 0; " + loop + " mark = n; }");
            assertThat(VisitOrder.matters(
                            RangeInference.lower(setup, Preset.NOTHING),
                            setup.program().kinds().get(0)))
                    .as(loop)
                    .isEqualTo(expected);
        });
    }

    @Example
    void moreChildrenThanOneCoreNumbersAgree() {
        new EngineComparison(Engines.setup(PLANE.formatted(60, 60).replace("timesteps 6", "timesteps 2") + """
                init { foreach (int i in 1..40) spawn ant { load = i; } }
                behaviour ant { with (0.97) spawn ant { load = load + 1; } move choose (dir way in moore(1)); }
                observe ant ("o", true) { int "n" = cnt(true); int "where" = sum(load * (X + 7 * Y)); }"""))
                .assertAgrees("whole", setup -> Engines.open(setup, "cpu"));
    }

    @Example
    void aTableThatCoresTakeInTurnsIsSummedWhole() {
        Setup setup = Engines.setup(PLANE.formatted(2048, 1024) + """
                init { spawn ant { load = X; } }
                behaviour ant { load += 2; if (Y % 2 == 1) die; }
                observe ant ("o", true) { int "n" = cnt(load == X + 2 * timestep); }""");
        Observer.Reducing observer =
                (Observer.Reducing) setup.program().observers().get(0);
        List<Value> counts = new ArrayList<>();
        try (Engine engine = Engines.open(setup, "cpu")) {
            engine.advance(
                    2,
                    List.of(new Engine.Probe(0, observer), new Engine.Probe(2, observer)),
                    (probe, totals) -> counts.addAll(totals));
        }
        assertThat(counts).containsExactly(new Value.Int(2048 * 1024), new Value.Int(2048 * 512));
    }

    @Example
    void aPictureMarksTheSamePixels() {
        Setup setup = Engines.setup(PLANE.formatted(70, 50) + "init { with (0.02) spawn ant; }");
        Region region = Region.around(new Box(List.of(9, 5), List.of(51, 40)), 2);
        try (Engine device = Engines.open(setup, "cpu", 1, Optional.of(List.of(2, 1)));
                Engine reference = new ReferenceEngine(setup, InitialState.FROM_INITS)) {
            assertThat(device.marks().in(region))
                    .isEqualTo(reference.marks().in(region))
                    .contains(0, 1);
        }
    }

    @Example
    void walkersThatMarkTheirCellsAsTheyMoveAgree() {
        for (String density : List.of("0.002", "0.5")) {
            new EngineComparison(Engines.setup(PLANE.formatted(50, 32) + """
                    let bool taken = count(ant) > 0;
                    init { with (%s) spawn ant; }
                    behaviour ant { load += mark; move choose (dir way in moore(9)); }
                    behaviour { mark = mark / 2 + 8 * taken[l^u]; }
                    observeall ("s", true) { int "mark" = mark; }""".formatted(density)))
                    .assertAgrees(density, setup -> Engines.open(setup, "cpu"));
        }
    }

    @Example
    void aFaultOfAnAgentNamesItsCell() {
        Setup setup = Engines.setup(PLANE.formatted(9, 9) + """
                init { if (X == 2 && Y == 4) spawn ant { load = 3; } }
                behaviour ant { foreach (ant a in [.]) load = a.load - 1 + 0 * (6 / a.load); move r; }""");
        try (Engine engine = Engines.open(setup, "cpu")) {
            assertThatThrownBy(() -> engine.advance(6, List.of(), (probe, totals) -> {}))
                    .hasMessageContaining("division by zero in the cell at X = 5, Y = 4, at time step 3");
        }
    }

    @Example
    void theStepsBeforeAgentsOutgrowTheDeviceAreObserved() {
        Setup setup = Engines.setup(PLANE.formatted(64, 64) + """
                behaviour { if (timestep == 2) foreach (int i in 1..1048576) spawn ant; }
                observe ("o", true) { int "n" = sum(count(ant)); }""");
        Observer.Reducing observer =
                (Observer.Reducing) setup.program().observers().get(0);
        List<Integer> observed = new ArrayList<>();
        try (Engine engine = Engines.open(setup, "cpu")) {
            assertThatThrownBy(() -> engine.advance(
                            4,
                            IntStream.range(0, 5)
                                    .mapToObj(step -> new Engine.Probe(step, observer))
                                    .toList(),
                            (probe, totals) -> observed.add(probe.timestep())))
                    .hasMessageContaining("no longer fit: there would be 2,147,483,647 or more");
        }
        assertThat(observed).containsExactly(0, 1, 2);
    }

    @Example
    void reachThatAddsUpPastTheLimitIsRefused() {
        for (String body : List.of(
                "dir far = .; foreach (int i in 0..1024) far = far^l; mark = mark[far];",
                "dir far = .; foreach (ant a in [.]) far = far^l; move far;")) {
            Setup setup = Engines.setup(
                    PLANE.formatted(9, 9) + (body.contains("move") ? "behaviour ant {" : "behaviour {") + body + "}");
            assertThatThrownBy(() -> Engines.open(setup, "cpu"))
                    .isInstanceOf(VitroException.class)
                    .hasMessageMatching("(?s).*(further than 1024 cells|too many different values).*");
        }
    }

    @Example
    void aCountThatIsOnlyTestedIsAByte() {
        Setup setup = Engines.setup(PLANE.formatted(9, 9) + "behaviour { if (count(ant) != 0) mark++; }");
        assertThat(new Compilation(setup, InitialState.FROM_INITS, new Compilation.Options(false, Optional.empty()))
                        .emit(Engines.placement("cpu", 1), Compilation.Stage.OPENCL))
                .contains("// count(ant): 0..1, as uchar", "// first(ant): 0..0, not stored");
    }

    private static void assertAgrees(EngineComparison comparison, List<Integer> parts) {

        comparison.assertAgrees("whole", setup -> Engines.open(setup, "cpu"));
        comparison.assertAgrees("in parts", setup -> Engines.open(setup, "gpu", 1, Optional.of(parts)));
    }
}

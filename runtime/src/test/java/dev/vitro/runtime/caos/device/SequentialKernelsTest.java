package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.generated.EngineComparison;
import dev.vitro.runtime.caos.generated.Family;
import dev.vitro.runtime.caos.generated.GeneratedProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Sequential sections on a device give the plain loop's result: in tiles, in rounds, and in windows with margins. */
class SequentialKernelsTest {
    private static final String ECOLOGY = """
            timesteps 3; grid X:130:l<.>r:cyclic, Y:90:u<.>d:static;
            cell { int grass; } agent sheep { int fat; bool shorn; } agent wolf { double meals; }
            init { grass = X + Y; with (0.6) spawn sheep { fat = X; } with (0.5) spawn wolf; } init[u] { grass = 5; }
            behaviour wolf sequential {
              forone (sheep s in [., l, d]) { meals = meals / 3 + s.fat; with (0.3) die s; else s.shorn = !s.shorn; }
              foreach (wolf w in [.] | w > self) w.meals = w.meals / 2 + count(sheep);
              grass[u] = 3 * grass[u] + grass;
              with (0.3) spawn wolf { meals = grass; }
              with (0.4) spawn sheep { fat = grass[u]; }
              with (0.1) die;
              with (0.5) claim choose (dir way in neumann(1)); else move r;
            }
            behaviour { grass += count(wolf) + grass[l]; }
            observeall ("s", true) { int "grass" = grass; }
            """;

    private static void assertAgrees(String program, String schedule, List<Integer> parts) {
        new EngineComparison(Engines.setup(program))
                .assertAgrees(schedule + " in " + parts, setup -> Engines.open(setup, schedule, 1, Optional.of(parts)));
    }

    @Test
    void tilesAgree() {
        assertAgrees(ECOLOGY, "cpu", List.of(1, 1));
    }

    @Test
    void roundsInWindowsWithMarginsAgree() {
        assertAgrees(ECOLOGY, "gpu", List.of(3, 2));
    }

    @Test
    void aMarginThatIsTooThinForACrowdGrows() {
        assertAgrees("""
                timesteps 2; grid X:300:l<.>r:cyclic; cell { int sum; } agent a { int n; }
                init { foreach (int i in 1..40) spawn a { n = i; } }
                behaviour a sequential { sum[l] = 3 * sum[l] + sum[r] + n; n = sum; with (0.5) spawn a; }
                observeall ("s", true) { int "sum" = sum; }
                """, "cpu", List.of(2));
    }

    @Test
    void claimsOfAnyCellAgreeOnANearlyFullGridAndSayWhyTheyAreNotParallel() {
        String homes = """
                timesteps 2; grid X:40:l<.>r:mirror, Y:30:u<.>d:cyclic; cell { int v; } agent home { int x; }
                init { v = X; if ((X + 40 * Y) % 97 > 0) spawn home; }
                behaviour home sequential { x = 3 * x + v[l]; with (0.01) die; with (0.5) claim any; else claim dir(x, -x); }
                """;
        assertAgrees(homes, "cpu", List.of(1, 1));

        assertThat(notesOf(homes))
                .singleElement()
                .asString()
                .contains("test.caos:3", "`claim any` may reach every cell");
    }

    @Test
    void aCrowdGetsANoteAndASmallGridDoesNot() {
        String program = """
                timesteps 2; grid X:70:l<.>r:cyclic, Y:70:u<.>d:cyclic; cell { int v; } agent a { int n; } init { %s spawn a; }
                behaviour a sequential { v[l] += 1; }
                """;
        assertThat(notesOf(program.formatted("if (X + Y == 0) foreach (int i in 1..5000)")))
                .singleElement()
                .asString()
                .contains("crowd");
        assertThat(notesOf(program.formatted(""))).isEmpty();
    }

    private static List<String> notesOf(String program) {
        List<String> notes = new ArrayList<>();
        try (Engine engine = Engines.open(Engines.setup(program), "cpu")) {
            engine.sendNotesTo(notes::add);
            engine.advance(2, List.of(), (probe, totals) -> {});
        }
        return notes;
    }

    /** Their records stay in the window from one step to the next, while the cells come and go. */
    @Test
    void agentsThatStayWhereTheyAreAgree() {
        String settled = """
                timesteps 14; grid X:5:l<.>r:cyclic; cell { int sum; } agent a { int n; }
                init { foreach (int i in 1..90 | i <= 30 * X) spawn a { n = i; } }
                behaviour a sequential { if (n % 3 > 0) forone (a other in [., r]) { other.n = 3 * other.n + sum; n++; } }
                behaviour { foreach (a each in [l]) sum += each.n; }
                observeall ("s", true) { int "sum" = sum; }
                """;
        assertAgrees(settled, "cpu", List.of(1));
    }

    /** The cells hold from none to hundreds, and so pass in and out of their trees. */
    @Test
    void crowdsThatChangeAgree() {
        String crowds = """
                timesteps 6; grid X:4:l<.>r:static; cell { int sum; } agent a { int n; }
                init { foreach (int i in 1..300 | i <= 300 - 80 * X) spawn a { n = i; } }
                behaviour a sequential {
                  forone (a other in [., r]) { n = 3 * n + other.n; with (0.2) die other; }
                  with (0.01) foreach (a other in [.]) { sum = 3 * sum + other.n; with (0.1) die other; }
                  with (0.3) spawn a { n = sum; }
                  with (0.005) foreach (int i in 1..90) spawn a { n = i; }
                  with (0.5) move choose (dir way in [l, r]);
                }
                observeall ("s", true) { int "sum" = sum; }
                """;
        assertAgrees(crowds, "cpu", List.of(1));
    }

    /** {@link GeneratedKernelsTest} has the long mode. */
    @Test
    void aGeneratedProgramAgrees() {
        new EngineComparison(GeneratedProgram.of(Family.SEQUENTIAL, 1))
                .assertAgrees("cpu", setup -> Engines.open(setup, "cpu"));
    }
}

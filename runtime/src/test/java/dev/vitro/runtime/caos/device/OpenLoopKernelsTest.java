package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.generated.EngineComparison;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Loops whose length only the run decides, and the draws that are made of them, give the reference engine's results. */
class OpenLoopKernelsTest {
    private static final String GRID = "timesteps 3; grid X:21:left<.>right:cyclic, Y:5:up<.>down:static;";

    private static void assertAgrees(String program, String... schedules) {
        EngineComparison comparison = new EngineComparison(Engines.setup(GRID + program));
        for (String schedule : schedules) {
            comparison.assertAgrees(schedule, own -> Engines.open(own, schedule));
        }
    }

    @Test
    void cellsLeaveTheirLoopsAtDifferentTurns() {
        assertAgrees("""
                int collatz(int n) { int k = 0; while (true) { if (n == 1) return k; n = n % 2 == 0 ? n / 2 : 3 * n + 1; k++; } }
                cell { int v; int w; }
                init { v = 1 + X + 21 * Y; } init[up] { w = collatz(X + 1); }
                behaviour {
                  int seen[8]; int sum = 0; dir best = .;
                  while (random() < 0.7) { sum += choose(int c in 1..3); with (0.1) break; seen[sum % 8]++; }
                  foreach (int i in Y..X % 9) foreach (int j in 0..i | j != 1) { if (j > v % 5) break; sum += seen[j % 8] + i; }
                  foreach (dir d in moore(1)) if (w[d] > w) { best = d; break; }
                  v = 1 + collatz(v[left]) + sum; w = clamp(w[best] + v[right], 3, 200) % 17;
                }
                observe ("o", true) { int "most" = max(min(collatz(v), 90)); }
                observeall ("s", true) { int "v" = v; int "w" = w; }
                """, "cpu,rows=2", "gpu");
    }

    @Test
    void aCounterThatItsLoopBoundsMakesADirection() {
        assertAgrees("""
                cell { bool car; int gap; } init { car = random() < M_PI / 10; }
                behaviour { int n = 0; while (n < 5 && !car[dir(n + 1, 0)]) n++; gap = n; car = car[left]; }
                observeall ("s", true) { int "gap" = gap; }
                """, "cpu");
    }

    @Test
    void aFaultInALoopComesBeforeItsEndlessness() {
        assertAgrees("""
                cell { int v; }
                behaviour { int n = 3; while (X == 9 && Y == 3 && timestep == 1) { v += 6 / n; n--; } }
                observe ("o", true) { int "v" = sum(v); }
                """, "cpu");
    }

    @Test
    void poissonAndBinomialAreDrawnAlike() {
        assertAgrees("""
                cell { int a; int b; }
                behaviour { a = poisson(X * X * X * Y / 50.0 - 0.01); b = binomial(a * a, X / 19.0); }
                observeall ("s", true) { int "a" = a; int "b" = b; }
                """, "cpu", "gpu");
    }

    @Test
    void agentsLoopAndSpawnOnCellsThatStoreNothing() {
        assertAgrees("""
                cell { } agent ant { int load; }
                init { foreach (int i in 1..poisson(1.5)) spawn ant { load = i + X; } }
                behaviour ant {
                  int n = 0;
                  foreach (ant other in moore(1)) { if (other.load > load) break; n++; }
                  while (n > 6) { n -= 5; with (0.2) spawn ant { load = n; } }
                  if (n == 2) die;
                }
                behaviour ant { int n = load; while (n > 4) n /= 2; load += n; move left; }
                observeall ant ("ants", true) { int "load" = load; }
                """, "cpu", "gpu");
    }

    @Test
    void anEndlessLoopStopsEveryCell() {
        Setup setup = Engines.setup("""
                grid X:1024:left<.>right:cyclic, Y:1024:up<.>down:cyclic; cell { int v; }
                behaviour { int n = v; while (n >= 0) n = (n + X) & 7; v = n; }
                """);
        try (Engine engine = Engines.open(setup, "cpu")) {
            assertThatThrownBy(() -> engine.advance(1, List.of(), (probe, totals) -> {}))
                    .hasMessageContainingAll(
                            "test.caos:2:24", "has not ended after 10000000 turns in the cell at X = ");
        }
    }
}

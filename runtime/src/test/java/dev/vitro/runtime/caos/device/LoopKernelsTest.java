package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.kernels.caos.graph.Action;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Preset;
import dev.vitro.kernels.caos.graph.RangeInference;
import dev.vitro.runtime.caos.generated.EngineComparison;
import org.junit.jupiter.api.Test;

/** Rolled loops and computed reads give the reference engine's results. */
class LoopKernelsTest {
    private static final String GRID = "timesteps 2; %s grid X:21:left<.>right:cyclic, Y:5:up<.>down:static;";
    private static final String NOISE = "(X * 37 + Y * 101) * (X + 7) % 23";

    private static void assertAgrees(String declarations, String rest, String... schedules) {
        Setup setup = Engines.setup(GRID.formatted(declarations) + rest.replace("NOISE", NOISE));
        Dataflow dataflow = RangeInference.lower(setup, Preset.NOTHING);
        assertThat(dataflow.behaviours().get(0).flow().actions()).hasAtLeastOneElementOfType(Action.Loop.class);
        EngineComparison comparison = new EngineComparison(setup);
        for (String schedule : schedules) {
            comparison.assertAgrees(schedule, own -> Engines.open(own, schedule));
        }
    }

    @Test
    void aWideNeighbourhoodIsWeighedCountedAndSearched() {
        assertAgrees(
                "extern double exp(double);", """
                cell { double u; int n; int at; } let double slope = u[right] - u + X;
                init { u = NOISE; } init[up] { u = 30.0 + X; }
                behaviour {
                  double pull = 0; int count = 0; double most = -1; dir best = .;
                  foreach (dir d in moore(16) | d != left) {
                    pull += exp(-0.01 * offset(d, X) * offset(d, Y)) * slope[d] / (1 + u[d] * u[d]);
                    if (u[d] > u) count++;
                    if (u[d] > most) { most = u[d]; best = d; }
                  }
                  u += pull / 5000; n = count; at = offset(best, X) * 100 + n[-best];
                }
                observeall ("s", true) { double "u" = u; int "n" = n; int "at" = at; }
                """,
                "cpu,rows=2", "gpu");
    }

    @Test
    void eachTurnDrawsAsIfUnrolled() {
        assertAgrees(
                "", """
                cell { int v; double r; }
                init { foreach (int i in 0..2000) with (0.3) v += 1; }
                behaviour {
                  double first = random(); double sum = 0; int hits = 0;
                  foreach (int i in 1..700) foreach (int j in 0..1) {
                    with (first) hits += choose(int k in 1..3); else sum += normal() * random();
                  }
                  forone (dir d in moore(7)) v = hits + v[d] % 7;
                  r = sum;
                }
                observeall ("s", true) { int "v" = v; double "r" = r; }
                """,
                "cpu,rows=1", "gpu");
    }

    @Test
    void arraysAreReadAndAssignedByTheTurnAndByTheCell() {
        assertAgrees(
                "const int weight[7] = [3, 1, 4, 1, 5, 9, 2];", """
                cell { int f[12]; }
                init { foreach (int i in 0..11) f[i] = NOISE + i; }
                behaviour {
                  int hidden[150]; bool seen[6]; int k = 0;
                  foreach (int i in 0..1499) {
                    if (f[i % 12][left] > 5) hidden[i % 150] += weight[k % 7] * f[(i + 5) % 12];
                    hidden[(f[0] * i) % 150] ^= hidden[149 - i % 150];
                    seen[i % 6] = seen[(i + 1) % 6] != (hidden[3] > 40);
                    k += 2;
                  }
                  foreach (int i in 0..1199) f[i % 12] += hidden[i % 150] + seen[i % 6] + k;
                  foreach (int i in 0..11) f[i] &= 63;
                }
                observeall ("s", true) { int "first" = f[0]; int "last" = f[11]; }
                """,
                "cpu,steps=2,rows=2", "gpu");
    }

    @Test
    void aFunctionReturnsFromInsideItsLoopAndAFaultIsFoundThere() {
        assertAgrees(
                """
                int escape(double c) {
                  double z = 0;
                  foreach (int i in 0..3000) { z = z * z + c; if (z > 2.0) return i; }
                  return -1;
                }""", """
                cell { int v; }
                behaviour {
                  int sum = escape(0.24 + X * 0.002);
                  foreach (int i in 0..2000) if (X == 9 && Y == 3) sum += 5 / (i - 3000 + 1500 * timestep);
                  v = sum;
                }
                observe ("o", true) { int "v" = sum(v); int "e" = max(escape(0.25 + v * 0.001)); }
                """,
                "cpu,rows=2", "gpu");
    }

    @Test
    void agentsLoopOverWideNeighbourhoods() {
        assertAgrees(
                "", """
                cell { int food; } agent ant { int load; int memory[9]; }
                init { food = NOISE; with (0.3) spawn ant { load = X; } }
                behaviour ant {
                  int near = 0; int most = -1; dir best = .;
                  foreach (ant other in moore(12)) with (0.5) near += other.load;
                  foreach (dir d in moore(14)) {
                    if (food[d] > most) { most = food[d]; best = d; }
                    memory[food[d] % 9] += 1;
                  }
                  load = near % 100;
                  move best;
                }
                observeall ant ("ants", true) { int "load" = load; int "m" = memory[load % 9]; }
                """,
                "cpu", "gpu");
    }

    @Test
    void aTableTooLargeForConstantMemoryIsReadFromABuffer() {
        assertAgrees(
                "extern double sin(double);",
                """
                cell { double u; }
                behaviour {
                  double sum = 0;
                  foreach (int i in 0..29999) TERMS
                  u = sum;
                }
                observeall ("s", true) { double "u" = u; }
                """.replace(
                                "TERMS",
                                "sum += X * sin(i * 0.1) + Y * sin(i * 0.2) + u * sin(i * 0.3) + (X + Y) * sin(i * 0.4) + X * sin(i * 0.5) + Y * sin(i * 0.6) + Y * sin(i * 0.7);"),
                "cpu");
    }
}

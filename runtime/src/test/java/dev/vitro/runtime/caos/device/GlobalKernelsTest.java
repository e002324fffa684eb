package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.generated.EngineComparison;
import dev.vitro.runtime.caos.reference.ReferenceEngine;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Global sections and picks give the reference engine's bits, however the grid is cut. */
class GlobalKernelsTest {
    private static final String GRID = "grid X:37:left<.>right:cyclic, Y:9:up<.>down:static;";

    @Test
    void everyReductionFeedsBack() {
        EngineComparison comparison = new EngineComparison(Engines.setup("""
                enum phase { low, high }; timesteps 7;
                global double total, mean = 0.5, wild; global float small; global int count[3] = [1, 2, 3], wall; global bool every; global phase now;
                """ + GRID + """
                cell { double u; float f; int n; }
                init { u = normal() * pow(10.0, X % 9 - 4); f = (float) random(); n = X * Y; }
                init global { wall = (int) (sum(u[left]) * 10) + choose(int i in 0..99); }
                init [up] { n = wall; }
                init pick (40 | n % 2 == 1 && u > -1) { f = -wall; }
                behaviour { u = u[left] * 0.7 + mean + small * n[up]; n = count[(X + n & 255) % 3] + (now == high ? n : -n); }
                behaviour global {
                  total = sum(u) + max(f) - min(u[down]); mean = avg(u) / avg(n * n + 1); small = (float) avg(f) / 50;
                  wild = sum(timestep == 2 ? 1.0 / (X - 3) : timestep == 3 ? u * 1e-310 : 0.0);
                  count[timestep % 3] = (int) (sum(2000000000 - n) * cnt(f > 0.5) / 999999999 >> 3) + (int) prod(X == Y ? -2 : 1);
                  every = all(n < 500) || !any(f < 0);
                  int turns; while (turns < count[1] % 5) { turns++; with (0.5) now = (phase) (1 - now); }
                }
                observe ("o", true) { double "total" = total; double "wild" = wild; int "count" = count[1] + cnt(every); phase "now" = now; }
                observeall ("s", true) { double "u" = u + mean; float "f" = f; int "n" = n; }
                until (timestep > 3 && mean != 0);
                """));

        comparison.assertAgrees("lockstep", own -> Engines.open(own, "cpu,lockstep"));
        comparison.assertAgrees("gpu on two devices", own -> Engines.open(own, "gpu", 2, Optional.of(List.of(2, 2))));
    }

    @Test
    void observersSeeEachTimeStepOfALaunchThatBeginsWithAGlobalSection() {
        new EngineComparison(Engines.setup("timesteps 90; global double time; global bool locked;" + GRID + """
        cell { bool ill; } init pick (9) { ill = true; }
        behaviour global { locked = cnt(ill) > 60; time += 0.25; }
        behaviour { if (ill) { with (0.3) ill = false; } else if (ill[left] || ill[up]) with (locked ? 0.1 : 0.9) ill = true; }
        observe ("o", true) { int "ill" = cnt(ill && !locked); double "time" = time; }
        until (time > 20);
        """))
                .assertAgrees("lockstep", own -> Engines.open(own, "planes,cpu,lockstep"));
    }

    @Test
    void agentsAreReducedUntilThereAreNone() {
        EngineComparison comparison = new EngineComparison(Engines.setup(
                "timesteps 9; global double mean; global int flock, oldest; global bool locked;" + GRID + """
                cell { bool grass; } agent sheep { float weight; int age; }
                init pick (30) { spawn sheep { weight = (float) normal(); } }
                init pick (100 | count(sheep) == 0) { grass = true; }
                behaviour global sheep { flock = (int) cnt(true); mean = avg(weight); oldest = max(age); locked = any(grass); }
                behaviour sheep { age++; move choose(dir d in moore(1)); if (weight > mean || oldest > 4) die; }
                behaviour { grass = locked ? grass[left] : grass[up]; }
                observe sheep ("o", true) { int "flock" = flock; double "mean" = mean; int "oldest" = oldest; }
                observeall ("s", true) { bool "grass" = grass; }
                """));

        comparison.assertAgrees("cpu", own -> Engines.open(own, "cpu"));
    }

    @Test
    void aSumKeepsSmallTermsBesideLargeOnes() {
        Setup setup = Engines.setup("global double total;" + GRID
                + "cell { double u; } init { u = X == 0 ? (Y - 4) * 1e9 : 0.125; } init global { total = sum(u); }");

        assertThat(new ReferenceEngine(setup, InitialState.FROM_INITS).globals())
                .containsExactly(new Value.Real(36 * 9 * 0.125));
    }

    @Test
    void aFaultOfAGlobalSectionNamesNoCell() {
        Setup setup = Engines.setup("global int g;" + GRID
                + "cell { } behaviour global { g = (int) sum(2000000000 / (3 - timestep / 2 * 2) * (timestep / 2)); }");

        for (Engine engine : List.of(new ReferenceEngine(setup, InitialState.FROM_INITS), Engines.open(setup, "cpu"))) {
            try (engine) {
                assertThatThrownBy(() -> engine.advance(5, List.of(), (probe, totals) -> {}))
                        .hasMessageContaining("does not fit the 32 bits of an int at time step 2");
            }
        }
    }

    @Test
    void tooFewCellsToPickAreCounted() {
        Setup setup = Engines.setup(GRID + "cell { bool on; } init pick (10 | X == 0) { on = true; }");

        assertThatThrownBy(() -> new ReferenceEngine(setup, InitialState.FROM_INITS))
                .hasMessageContaining("cannot pick 10 cells from the 9");
        assertThatThrownBy(() -> Engines.open(setup, "cpu")).hasMessageContaining("cannot pick 10 cells from the 9");
    }
}

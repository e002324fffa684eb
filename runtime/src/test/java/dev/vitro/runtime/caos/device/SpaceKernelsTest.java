package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.runtime.caos.generated.EngineComparison;
import org.junit.jupiter.api.Test;

/** Mirrors and computed directions give the reference engine's results. */
class SpaceKernelsTest {
    private static void assertAgrees(String program, String... schedules) {
        EngineComparison comparison = new EngineComparison(Engines.setup("timesteps 4;" + program));
        for (String schedule : schedules) {
            comparison.assertAgrees(schedule, own -> Engines.open(own, schedule));
        }
    }

    @Test
    void aMirrorIsSeenThroughLetsLoopsAndComputedDirections() {
        assertAgrees("""
                const int weight[2][3] = [[1, 2, 1], [0, 5, 3]];
                grid X:21:left<.>right:mirror, Y:3:up<.>down:mirror; cell { int v; }
                let int slope = v[right^right] - v[up] + X * Y;
                init { v = (X * 37 + Y * 101) * (X + 7) % 23; }
                behaviour {
                  int sum = slope[left^down] + v[dir(0, -7)] + v[dir(clamp(v - 11, -9, 9), v % 8 - X % 3 * 2)];
                  foreach (dir d in moore(9)) sum += slope[d] * weight[v % 2][abs(offset(d, X)) % 3];
                  if (sum > -3 && sum < 3) sum += v[dir(sum, 0)];
                  v = sum & 31;
                }
                observeall ("s", true) { int "v" = v; }
                """, "cpu,rows=1", "gpu");
    }

    @Test
    void theInteriorHasCodeOfItsOwnAndSharesFluxes() {
        assertAgrees("""
                grid X:53:left<.>right:mirror, Y:23:up<.>down:mirror; cell { double h; double p; }
                let double speed = max(fabs(p / h), 0.25) + sqrt(h);
                let double flux = p + p[right^right] - max(speed, speed[right]) * (h[down] - h);
                init { h = 1 + (X * 37 + Y * 101) * (X + 7) % 23 / 9.0; }
                behaviour {
                  h += 0.01 * (flux - flux[left] + speed[up] - speed[down^left]);
                  p = X == 1 || Y > size(Y) - 2 ? floor(h) : min(flux[up] / 9, speed[left^left^left^left^left]);
                }
                observe ("o", true) { double "h" = max(h); }
                observeall ("s", timestep == timesteps) { double "h" = h; double "p" = p; }
                """, "cpu,steps=2,rows=2", "lockstep");
    }

    @Test
    void aMirrorMeetsAStaticEdgeInFusedSteps() {
        assertAgrees("""
                const int rim[4] = [1, 0, 1, 1];
                grid X:70:left<.>right:mirror, Y:19:up<.>down:static; cell { bool v; }
                init { with (0.4) v = true; } init[up] { v = rim[X % 4] == 1; }
                behaviour { int n; foreach (dir d in moore(1)) n += v[d]; v = n == 3 || v && n == 2; }
                observeall ("s", timestep == timesteps) { bool "v" = v; }
                """, "cpu,steps=2", "gpu");
    }

    @Test
    void agentsReadThroughAMirrorButStopAtIt() {
        assertAgrees("""
                grid X:6:left<.>right:mirror, Y:4:up<.>down:cyclic; cell { int food; } agent ant { int load; }
                init { food = 1 + X + 10 * Y; spawn ant; }
                behaviour ant {
                  int near; foreach (ant other in neumann(1)) near++;
                  load = 100 * near + food[left^left]; move dir(food % 5 - 2, 1);
                }
                observeall ant ("ants", true) { int "load" = load; }
                """, "cpu");
    }

    @Test
    void anUnboundedDirectionIsRefused() {
        Setup setup = Engines.setup("grid X:9:l<.>r:cyclic; cell { int v; } behaviour { v += 1 + v[dir(v)]; }");

        assertThatThrownBy(() -> Engines.open(setup, "cpu")).hasMessageContainingAll("along `X`", "clamp");

        Setup inLoop = Engines.setup("grid X:9:l<.>r:cyclic; cell { int v; } init { v = X; } "
                + "behaviour { int n; while (v[dir(n)] > 0) n++; v = n; }");
        assertThatThrownBy(() -> Engines.open(inLoop, "cpu")).hasMessageContainingAll("along `X`", "clamp");
    }
}

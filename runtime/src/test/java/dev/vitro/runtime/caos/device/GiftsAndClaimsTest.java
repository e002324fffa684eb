package dev.vitro.runtime.caos.device;

import dev.vitro.runtime.caos.generated.EngineComparison;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Gifts, claims of any cell and claims of any length do on a device, whole or in parts, what they do on the reference engine. */
class GiftsAndClaimsTest {
    @Test
    void giftsAgree() {
        // Ants have a tally of gifts that outgrows its list, and die and breed meanwhile. Bees make two gifts each.
        assertAgrees("""
                timesteps 30; grid X:13:l<.>r:cyclic, Y:9:u<.>d:static;
                cell { int trail; float heap; } agent ant { int got; double wealth; } agent bee { float pollen; }
                init { foreach (int i in 1..3) spawn ant { wealth = 1.0 / (X + i); } with (0.5) spawn bee; }
                behaviour ant {
                  foreach (ant a in [., l, u] | a != self) { a.got += trail % 3; a.wealth -= wealth / 7; a.wealth += 1e3; }
                  forone (bee b in neumann(1)) b.pollen += (float) wealth;
                  trail[choose (dir way in moore(2))] -= got % 5;
                  wealth = wealth / 3;
                  with (0.1) die;
                  with (0.13) spawn ant { got = got; }
                  move choose (dir way in moore(1));
                }
                behaviour bee { heap[l^d] += pollen + heap[r] / 9; trail += 1; move r; }
                observeall ("s", true) { int "trail" = trail[l]; float "heap" = heap; }""", List.of(2, 2));
    }

    @Test
    void claimsAgree() {
        // Claimants of any cell are at first fewer than the empty cells, and later more.
        assertAgrees("""
                timesteps 16; grid X:150:l<.>r:cyclic, Y:3:u<.>d:static, Z:2:b<.>f:cyclic;
                cell { } agent home { int far; }
                init { with (0.2) spawn home { far = X * 100003; } }
                behaviour home {
                  with (0.5) claim any; else with (0.5) claim dir(far, far % 3 - 1, far); else claim r;
                  far = far * 7 + X;
                  with (0.05) die;
                  with (0.25) spawn home { far = far; }
                }""", List.of(2, 2, 1));
    }

    private static void assertAgrees(String program, List<Integer> parts) {
        EngineComparison comparison = new EngineComparison(Engines.setup(program));
        comparison.assertAgrees("whole", setup -> Engines.open(setup, "cpu"));
        comparison.assertAgrees("in parts", setup -> Engines.open(setup, "gpu", 1, Optional.of(parts)));
    }
}

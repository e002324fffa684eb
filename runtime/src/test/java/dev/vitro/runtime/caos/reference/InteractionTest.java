package dev.vitro.runtime.caos.reference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.vitro.frontend.caos.Caos;
import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Source;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.generated.Trace;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What gifts, long moves and sequential sections mean, in cases that can be worked out on paper. */
class InteractionTest {
    /** The values of the entry {@code v} after one time step. */
    private static List<Value> after(String text) {
        Setup setup = Setup.of(
                Caos.check(new Source("p.caos", "timesteps 1;" + text), List.of())
                        .program(),
                Overrides.NONE);
        return Trace.of(setup, same -> new ReferenceEngine(same, InitialState.FROM_INITS))
                .last("v");
    }

    private static List<Long> cells(String text, String entry) {
        return after(text + "observeall (\"s\", true) { int \"v\" = " + entry + "; }").stream()
                .map(Value::asLong)
                .toList();
    }

    private static double mean(String text, String entry) {
        return cells(text, entry).stream().mapToLong(value -> value).average().orElseThrow();
    }

    @Test
    void dimersJamALineAtFlorysCoverage() {
        assertThat(mean("""
                grid X:20000:l<.>r:cyclic; cell { bool full; }
                behaviour sequential { if (!full && !full[r]) { full = true; full[r] = true; } }
                """, "full")).isCloseTo(1 - Math.exp(-2), within(0.01));
    }

    @Test
    void aTurnSeesItsOwnAssignmentsAndLosesThoseBeyondAMirror() {
        assertThat(cells("""
                grid X:3:l<.>r:mirror; cell { int v; }
                behaviour sequential { if (X == 0) { v = 2; v[l] = 9; v[r] = 10 * v[l]; v[r^r] += v[r] + 1; } }
                """, "v")).containsExactly(2L, 20L, 21L);
    }

    @Test
    void giftsFollowTheOwnersAssignmentAndTheOrderOfIdentities() {
        assertThat(cells("""
                grid X:2:l<.>r:static; cell { float heap; int v; } agent ant { int n; }
                init { foreach (int i in 0..2) if (X == 0) spawn ant { n = i; } }
                behaviour ant { heap += n == 0 ? 1 : n == 1 ? 1e9 : -1e9; heap[l] += 5; v[r] -= 1;
                  foreach (ant a in [.]) a.n += 10; n = 1; }
                behaviour { int all = v; foreach (ant a in [.]) all += a.n; v = all + (int) heap; }
                """, "v")).containsExactly(93L, -3L);
    }

    @Test
    void aRemovedAgentIsNotFoundAgainAndHasNoTurn() {
        assertThat(cells("""
                grid X:1:l<.>r:static; cell { int turns; } agent a { }
                init { foreach (int i in 1..9) spawn a; }
                behaviour a sequential { turns++; foreach (int i in 1..99) forone (a other in [.] | other != self) die other; }
                """, "10 * turns + count(a)")).containsExactly(11L);
    }

    @Test
    void aChildIsSeenByLaterTurnsButHasNone() {
        assertThat(cells("""
                grid X:1:l<.>r:static; cell { int seen; } agent a { }
                init { foreach (int i in 1..3) spawn a; }
                behaviour a sequential { spawn a; seen = 10 * seen + count(a); }
                """, "seen")).containsExactly(345L);
    }

    @Test
    void claimsOfAnyCellFillTheEmptyOnesAndNeverCrowd() {
        String homes =
                "grid X:50:l<.>r:static; cell { bool was; } agent a { } init { if (X < 40) { was = true; spawn a; } }";

        assertThat(cells(homes + "behaviour a { claim any; }", "was ? count(a) <= 1 : count(a) == 1"))
                .containsOnly(1L);
        assertThat(cells(homes + "behaviour a sequential { claim any; }", "count(a)"))
                .containsOnly(0L, 1L)
                .filteredOn(n -> n == 1)
                .hasSize(40);
    }

    @Test
    void aMoveOfAnyLengthWrapsOrStays() {
        assertThat(cells("""
                grid X:5:l<.>r:cyclic, Y:1:u<.>d:static; cell { } agent a { int far; }
                init { if (X > 2) spawn a { far = X - 3; } }
                behaviour a { dir way = dir(2147483647, far * 2147483647); move way; }
                """, "count(a)")).containsExactly(1L, 0L, 0L, 0L, 1L);
    }
}

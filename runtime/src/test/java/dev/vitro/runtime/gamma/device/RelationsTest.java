package dev.vitro.runtime.gamma.device;

import static dev.vitro.runtime.gamma.device.Replay.finish;
import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.kernels.DeviceInfo;
import org.junit.jupiter.api.Test;

/** The corners of sets, best values and {@code @once} that generated programs seldom reach, replayed on the reference engine. */
class RelationsTest {
    /** The table grows under the first rule's search. The second looks up cells, and the third waits for frozen. */
    @Test
    void eachMatchFiresOnce() {
        String program = """
                @init p[0, I * I mod 61 - 30, I mod 7] for I in 1..200
                @init q[I * 31 mod 97, I mod 5] for I in 1..150
                @once when !p[0, X, K] !p[0, Y, K] if X < Y then p[1, X + Y, 9]
                @once when !q[X, Y] !q[U, V] if abs(X - U) <= 1 and abs(Y - V) <= 1 then near[1]
                @once when !frozen !q[X, 0] then near[1000]
                when near[A] near[B] then near[A + B]
                """;
        assertThat(finish(program, DeviceInfo.Kind.CPU).memory())
                .filteredOn(term -> term.toString().startsWith("near"))
                .hasSize(1);
    }

    /** One rule looks values up, so a better one cannot overwrite its row. Another may give back what it consumes. */
    @Test
    void roundsKeepOneTermForEachKey() {
        String program = """
                @least label @set same, seen
                @init label[I mod 300, I] edge[I mod 300, I * I mod 293] for I in 1..600
                @init turn[I mod 9] for I in 1..90
                when !label[A, L] !edge[A, B] then label[B, L] label[A, B]
                when !label[A, L] !label[B, L] if A = B + 7 then same[A, B] same[B + 7, A - 7]
                when turn[T] !edge[T, U] if U < 2 then turn[U] seen[T]
                """;
        assertThat(finish(program, DeviceInfo.Kind.GPU).events()).contains(Event.QUEUED_ROUNDS);
    }

    @Test
    void aVariableMayBeADeclaredRelation() {
        String program = """
                @set s @greatest g
                @init make[s, 1] make[s, 1] make[g, 1] make[g, 2.5] make[g, top] make[b, 1] make[b, 1] g[7]
                when make[R, X] then R[X]
                when !R[X] !R[X] if R != b then pair[R, X, 0]
                @set pair
                """;
        assertThat(finish(program, DeviceInfo.Kind.CPU).memory().toString())
                .startsWith("[b[1], b[1], g[top], ")
                .contains("pair[g, top, 0]")
                .endsWith("pair[s, 1, 0], s[1]]");
    }
}

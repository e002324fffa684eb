package dev.vitro.runtime.gamma.device;

import static dev.vitro.runtime.gamma.device.Replay.finish;
import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.gamma.plan.Role;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Programs that would take quadratic time if they were run as written, replayed on the reference engine. */
class JoinsTest {
    /** The points are crowded and straddle zero, so that searches are suspended among cells of both widths. */
    @ParameterizedTest
    @EnumSource
    void cellsHoldEveryNearPartner(DeviceInfo.Kind kind) {
        String program = """
                @init p[I * I * 7919 mod 211 - 100, I * 31 mod 23 - 11, I] for I in 1..700
                when !p[X, Y, I] p[U, V, J]
                  if (X - U) * (X - U) <= 90 and Y <= V + 1 and V < Y + 2 and (I * 7 + J) mod 13 = 0
                """;
        assertThat(Replay.job(program, 1).plan().roles())
                .allMatch(role -> role.steps().get(1).access() instanceof Role.Lookup lookup && lookup.cells() == 6);
        assertThat(finish(program, kind).reactions()).isGreaterThan(100);
    }

    /** The terms are just enough to be made in order, and not shuffled. */
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {"CPU; label[I, I]", "CPU; node[I]", "GPU; label[I, I - 700.5]"})
    void theGreatestLabelSpreadsFirst(DeviceInfo.Kind kind, String term) {
        String program = """
                @init %s edge[I, I + 1] edge[I + 1, I] for I in 0..1399
                @init label[-1, 0]
                when node[I] then label[I, I]
                when !edge[A, B] !label[A, X] label[B, Y] if X > Y then label[B, X]
                """.formatted(term);
        Replay.Run run = finish(program, kind);
        assertThat(run.events()).contains(Event.BACKLOG_ORDERED);
        assertThat(run.reactions()).isBetween(1399L, 30 * 1400L);
    }

    /** Partners come from the rule itself, from another rule and from outside, after its drivers have retired. */
    @ParameterizedTest
    @EnumSource
    void aWideRuleFindsPartnersThatComeLate(DeviceInfo.Kind kind) {
        String program = """
                @init a[I] b[I] b[I + 1000] e[I, I + 1] e[I, I + 1] e[I, I + 1] for I in 0..99
                @init turn[0] turn[25] late[50] late[75] turn[900..1100] e[100..110, 0]
                when !done[30] late[I] then turn[I]
                when !frozen a[A] b[A] turn[A] e[A, B] !e[A, B] !e[B, C] !e[C, D] !e[D, E] !e[E, F] !e[F, G]
                  then turn[B] done[A]
                """;
        assertThat(Replay.job(program, 1).plan().roles())
                .filteredOn(role -> role.reaction().isWide())
                .hasSize(1);
        assertThat(finish(program, kind).memory())
                .filteredOn(term -> term.toString().startsWith("done"))
                .hasSize(100);
    }

    /** No term of `t` ever drives, yet its dead rows must make room for new ones. */
    @Test
    void aWideRulesPartnersAreTidied() {
        String program = """
                @init a[0] t[0] k[1..9]
                when a[N] t[N] !k[1] !k[2] !k[3] !k[4] !k[5] !k[6] !k[7] !k[8] !k[9] if N < 600
                  then a[N + 1] t[N + 1] t[-N - 1]
                when t[N] !a[M] !k[1] !k[2] !k[3] !k[4] !k[5] !k[6] !k[7] !k[8] !k[9] if N < 0 and M + N > 20
                """;
        assertThat(finish(program, DeviceInfo.Kind.CPU).reactions()).isEqualTo(600 + 579);
    }

    /** Each takes at least twice the probes allowed, if it goes through the rows one by one. */
    @ParameterizedTest
    @MethodSource
    void searchesStayShort(long mostProbes, String program) {
        assertThat(finish(program, DeviceInfo.Kind.CPU).probes()).isLessThan(mostProbes);
    }

    static Stream<Arguments> searchesStayShort() {
        return Stream.of(
                Arguments.of(300_000, """
                        @init v[I div 2900] for I in 0..2999
                        when v[X] v[Y] if X != Y
                        """),
                Arguments.of(400_000, """
                        @init iv[I * 7 mod 3001, I * 7 mod 3001 + 1] at[I] for I in 1..3000
                        @once when !iv[A, B] !at[X] if A <= X and X <= B then hit
                        """),
                Arguments.of(200_000, """
                        @init turn[0] w[0..1, 0] w[2..3000, 1]
                        when turn[T] w[A, 0] then free[A + 2, T]
                        when free[A, T] w[A, N] then w[A, N - 1] turn[T + 1]
                        """),
                Arguments.of(800_000, """
                        @init bid[I mod 2, I * 7 mod 3001] ask[I mod 2, 2900 + I * 11 mod 3001] for I in 1..3000
                        when bid[S, P] ask[S, Q] if P >= Q
                        """));
    }

    @Test
    void bitOperatorsAgreeWithTheReference() {
        String program = """
                @init v[I * I * 7919 mod 4099 - 2000, I mod 70 - 2] for I in 1..300
                @init mask[0..7]
                when v[X, N] !mask[M] if X & 7 = M and X >> N != 3
                  then r[X | N, X ^ -M, X >> N, X << (N & 31), 0 << N, M >> (N & 63), X & -N]
                """;
        assertThat(finish(program, DeviceInfo.Kind.CPU).reactions()).isBetween(250L, 299L);
    }

    /** The keys look as if they all differ, but nearly all are 0. */
    @Test
    void aSkewedKeyHasTheJoinPlannedAgain() {
        String program = """
                @init job[I, I * 7 mod 400] door[I, I * 31 mod 400] room[I, I div 398 * I] guest[I, I div 398 * I] for I in 0..399
                @init door[I mod 400, 1000 + I] for I in 0..399
                when job[J, D] !room[D, K] !guest[G, K] !door[J, G] then inside[J]
                """;
        Replay.Run run = finish(program, DeviceInfo.Kind.CPU);
        assertThat(run.events()).contains(Event.REPLANNED);
        assertThat(run.reactions()).isGreaterThan(390);
    }

    @Test
    void fewDistancesAreImprovedTwice() {
        String program = """
                @init road[I, I + 1, 1 + I * I mod 97] road[I + 1, I, 1 + I * I mod 97] for I in 0..898
                @init road[I, I + 30, 1 + I * I mod 89] road[I + 30, I, 1 + I * I mod 89] for I in 0..869
                @init d[0, 0, 0] d[1..899, 99999, 0]
                when !d[A, D, _] !road[A, B, W] d[B, E, _] if E > D + W then d[B, D + W, A]
                """;
        assertThat(finish(program, DeviceInfo.Kind.CPU).reactions()).isBetween(899L, 1500L);
        Replay.Run inRounds = finish(program, DeviceInfo.Kind.GPU);
        assertThat(inRounds.events()).contains(Event.QUEUED_ROUNDS);
        assertThat(inRounds.reactions()).isBetween(899L, 1800L);
    }
}

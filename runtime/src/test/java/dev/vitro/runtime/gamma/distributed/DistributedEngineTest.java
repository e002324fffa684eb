package dev.vitro.runtime.gamma.distributed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.gamma.Gamma;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.Source;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.Engines;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.Result;
import dev.vitro.runtime.gamma.engine.RunLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class DistributedEngineTest {
    private static final List<PartitioningPolicy> POLICIES = List.of(
            new PartitioningPolicy(0, 1),
            new PartitioningPolicy(0, 25),
            new PartitioningPolicy(0, 1000),
            new PartitioningPolicy(1000, 1000));

    /** Each program has one possible result. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "@init I mod 7 for I in 1..5000 when X then occ[X, 1] when occ[X, N] occ[X, M] then occ[X, N+M]",
                "@init I * 37 mod 101 for I in 1..60 when X Y if X <= Y then Y",
                "@init 2..70 when !X Y if Y mod X = 0",
                "@init 5 5 5 5 when !X Y if X >= Y",
                "@init at[I, I * 7 mod 13] for I in 1..12 when at[I, X] at[J, Y] if X < Y and J > I then at[I, Y] at[J, X]",
                "@init 1..30 when X Y Z if X * 10000 + Y * 100 + Z = 72903 then found",
                "@init a[I] b[I + 1] for I in 1..6 when a[3] a[6] b[2] b[7] then found",
                "@init go[1] @init next[I, I + 1] for I in 1..40 when go[X] !next[X, Y] then go[Y]",
                "@init a[I, x] b[x, I] b[y, I * 1.0] for I in 1..30 when a[I, R] b[R, I] then both[I]",
                "@init p[I, 31 - I] for I in 1..30 when p[A, B] p[B, A] if A < B then pair[A]",
                "@init a[I] b[I] for I in 1..9 when R[X] R[Y] then R[X + Y]",
                """
                @init label[I, I] edge[I, (I * I + 1) mod 12] for I in 0..11
                @init spreading
                when !edge[A, B] !label[A, L] label[B, M] if L < M then label[B, L]
                when frozen spreading then active[count]
                @packet count {
                  when edge[_, _]
                  when label[_, L] then reached[L, 1]
                  when reached[L, A] reached[L, B] then reached[L, A+B]
                }""",
                "@init n[I] for I in 2..30 @init rule[sieve, 2] rule[sieve, 3] @rule sieve[P] when n[X] if X mod P = 0 and X > P"
            })
    void anySpreadGivesWhatOneEngineGives(String text) {
        PreparedRun alone = prepare(text, 0);
        List<Term> expected = result(alone, Engines.open(alone, new Placement.Reference(), Optional.empty()));
        int seed = 0;
        for (int shards = 2; shards <= 3; shards++) {
            for (PartitioningPolicy policy : POLICIES) {
                PreparedRun run = prepare(text, seed++);
                assertThat(result(run, spread(run, shards, policy, Optional.empty())))
                        .as("%d shards of %s", shards, policy)
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void aMatchThatSpansShardsStopsOneThatNeverRests() {
        PreparedRun run = prepare("@init go on[1] on[2] when !go when go on[1] on[2] then stopped", 0);
        assertThat(result(run, spread(run, 2, POLICIES.get(2), Optional.empty())))
                .hasToString("[stopped]");
    }

    @Test
    void aLimitIsReportedOnlyIfAMatchIsLeft() {
        for (int limit = 2; limit <= 3; limit++) {
            PreparedRun run = prepare("@init 1..4 when X Y then X + Y", 0);
            try (Engine engine = spread(run, 2, POLICIES.get(2), Optional.empty())) {
                assertThat(new RunLoop(run, engine, Optional.empty())
                                .run(limit, () -> false)
                                .isPresent())
                        .isEqualTo(limit == 2);
            }
        }
    }

    static PreparedRun prepare(String text, long seed) {
        return new PreparedRun(
                Gamma.check(new Source("p.gamma", text), false).program().bind(Map.of()),
                input -> {},
                seed,
                Communicator.ALONE);
    }

    private static Engine spread(PreparedRun run, int shards, PartitioningPolicy policy, Optional<Engine.Trace> trace) {
        return Spreads.open(run, shards, policy.fewTerms(), policy.mostTerms(), trace);
    }

    private static List<Term> result(PreparedRun run, Engine engine) {
        try (engine) {
            assertThat(new RunLoop(run, engine, Optional.empty()).run(Long.MAX_VALUE, () -> false))
                    .isEmpty();
            List<Term> terms = new ArrayList<>();
            new Result(engine, run.plan().names(), Set.of(), Communicator.ALONE)
                    .forEach(batch -> terms.addAll(batch.list(run.plan().names())));
            return terms;
        }
    }
}

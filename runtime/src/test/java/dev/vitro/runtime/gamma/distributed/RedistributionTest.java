package dev.vitro.runtime.gamma.distributed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.gamma.distributed.Partitioning.Gather;
import dev.vitro.runtime.gamma.distributed.Partitioning.Hash;
import dev.vitro.runtime.gamma.distributed.Partitioning.RoundRobin;
import dev.vitro.runtime.gamma.distributed.Shard.Status;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Feeds the policy made-up counters of four shards, whose terms are all of the relation {@code a}. */
class RedistributionTest {
    private static final int SHARDS = 4;
    private static final PartitioningPolicy POLICY = new PartitioningPolicy(1000, 1_000_000);
    private static final String KEYED = "when a[K, X] a[K, Y] then a[K, X + Y]";
    private static final String KEYLESS = "when a[I, X] a[J, Y] if X < Y then a[J, Y]";

    private Plan plan;
    private Redistribution redistribution;
    private long reactions;
    private long probes;

    private Optional<Partitioning> start(String rules, long terms, double skew) {
        plan = DistributedEngineTest.prepare("@init a[1, 2] a[3, 4] " + rules, 0)
                .plan();
        redistribution = new Redistribution(plan, POLICY, totals(terms, skew, Status.RUNNING));
        return redistribution.atStart();
    }

    private JobCounters totals(long terms, double skew, Status... statuses) {
        long[] byTable = new long[plan.tables().size()];
        byTable[plan.catalog().table(new Constant.Name("a"), 2)] = terms;
        Map<Span, Long> byRule = new HashMap<>();
        plan.reactions().forEach(reaction -> byRule.put(reaction.source().span(), byRule.isEmpty() ? reactions : 0));
        Map<Status, Long> counts = Stream.of(statuses).collect(Collectors.toMap(status -> status, status -> 1L));
        return new JobCounters(SHARDS, counts, probes, (long) (terms * skew / SHARDS), byRule, byTable);
    }

    /** With no status, the shards are at rest. */
    private Optional<Partitioning> round(long terms, Status... statuses) {
        return redistribution.afterRound(totals(terms, 1, statuses));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            when a[I, X] a[J, Y] if X < Y then a[I, Y] a[J, X]           | 900000  | true
            when a[I, X] a[J, Y] if X < Y then a[I, Y] a[J, X]           | 2000000 | false
            when a[I, X] a[J, Y] then a[I, X + Y]                        | 16000   | true
            when a[I, X] a[J, Y] then a[I, X + Y]                        | 17000   | false
            when a[I, X] a[J, Y] then a[I, Y] when a[_, 0]               | 100     | true
            when a[I, X] a[J, Y] then a[I, Y] when a[I, 4] then a[I, 0]  | 100     | false
            when a[K, X] a[K, Y] then a[K, Y]                            | 100     | false
            when a[_, 4]                                                 | 100     | false
            """)
    void termsThatHaveNothingToDoApartStartTogether(String rules, long terms, boolean together) {
        assertThat(start(rules, terms, 1).map(Gather.class::cast).isPresent()).isEqualTo(together);
    }

    @Test
    void anUnevenInputIsBalanced() {
        assertThat(start(KEYED, 100_000, 1.1)).isEmpty();
        assertThat(start(KEYED, 100_000, 1.2)).contains(new RoundRobin(SHARDS));
    }

    @Test
    void termsThatDoNotReactAsTheyAreMadeAreMadeOnOneShard() {
        start(KEYLESS, 500_000, 1);
        assertThat(round(500_000, Status.RUNNING, Status.GENERATING)).isEmpty();
        assertThat(round(500_000, Status.RUNNING, Status.GENERATING, Status.INERT))
                .containsInstanceOf(Gather.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            when a[K, X] a[K, Y] then a[K, X + Y]           | 500000  | true
            when a[K, X] a[K, Y] then a[K, X + Y]           | 2000000 | false
            when a[K, X] a[K, Y] if X mod Y = 0 then a[K, Y] | 500000  | false
            """)
    void aKeyedJoinThatWouldNotRepayItsMoveIsMadeOnOneShard(String rules, long terms, boolean together) {
        start(rules, terms, 1);
        assertThat(round(terms, Status.RUNNING, Status.GENERATING, Status.INERT).isPresent())
                .isEqualTo(together);
    }

    @Test
    void aKeyedJoinIsHashedUntilItsTablesStopGainingTerms() {
        start(KEYED, 100_000, 1);
        assertThat(round(100_000, Status.RUNNING)).isEmpty();
        assertThat(round(100_000)).containsInstanceOf(Hash.class);
        reactions += 50_000;
        assertThat(round(50_000)).containsInstanceOf(Hash.class);
        assertThat(round(50_000)).isEmpty();
    }

    @Test
    void aSmallMemoryIsGathered() {
        start(KEYED, 100_000, 1);
        assertThat(round(1000)).containsInstanceOf(Gather.class);
    }

    @Test
    void aChainThatHopsBetweenShardsIsGathered() {
        start(KEYED, 100_000, 1);
        for (int hop = 0; hop < 4; hop++, reactions++) {
            assertThat(round(100_000)).containsInstanceOf(Hash.class);
        }
        assertThat(round(100_000)).containsInstanceOf(Gather.class);
    }

    @Test
    void aKeylessJoinStaysApartOnlyWhileItShrinksCheaply() {
        start(KEYLESS, 900_000, 1);
        probes += 8 << 20;
        assertThat(round(500_000, Status.RUNNING)).isEmpty();
        probes += 8 << 20;
        assertThat(round(490_000, Status.RUNNING)).containsInstanceOf(Gather.class);
    }

    @Test
    void shardsThatNeverRestAreInterruptedEverMoreRarely() {
        start(KEYED, 100_000, 1);
        reactions += 6_000_000;
        assertThat(round(100_000, Status.RUNNING)).isPresent();
        reactions += 6_000_000;
        assertThat(round(100_000, Status.RUNNING)).isEmpty();
        reactions += 6_000_000;
        assertThat(round(100_000, Status.RUNNING)).isPresent();
    }

    @Test
    void aShardWhoseTermsMultiplyIsBalanced() {
        start(KEYED, 10, 1);
        assertThat(redistribution.afterRound(totals(8000, SHARDS, Status.RUNNING)))
                .isEmpty();
        assertThat(redistribution.afterRound(totals(9000, SHARDS, Status.RUNNING)))
                .contains(new RoundRobin(SHARDS));
    }

    @Test
    void aFullShardIsRelievedIfThatCanHelp() {
        start(KEYED, 10, 1);
        assertThat(redistribution.canRelieve(totals(4000, 1, Status.FULL))).isFalse();
        assertThat(redistribution.canRelieve(totals(4000, 3, Status.FULL, Status.LOADING)))
                .isFalse();
        JobCounters full = totals(4000, 3, Status.FULL);
        assertThat(redistribution.canRelieve(full)).isTrue();
        assertThat(redistribution.afterRound(full)).contains(new RoundRobin(SHARDS));
        assertThat(redistribution.policy().mostTerms()).isEqualTo(1500);
        assertThat(redistribution.canRelieve(full)).isFalse();
    }

    @Test
    void everyPairOfBlocksMeetsIfAKeylessJoinDoesNotFit() {
        start(KEYLESS, 2_500_000, 1);
        Set<List<Integer>> met = new HashSet<>();
        for (Optional<Partitioning> move = round(2_500_000); move.isPresent(); move = round(2_500_000)) {
            int[] shards = ((Hash) move.get()).shards();
            assertThat(Arrays.stream(shards).sorted()).containsExactly(0, 0, 1, 1, 2, 2);
            for (int block = 0; block < shards.length; block++) {
                for (int other = 0; other < block; other++) {
                    if (shards[block] == shards[other]) {
                        met.add(List.of(block, other));
                    }
                }
            }
        }
        assertThat(met).hasSize(6 * 5 / 2);
    }

    @Test
    void anEngineIsReplacedOnlyForManyNewTerms() {
        assertThat(POLICY.reloads(200, 0)).isFalse();
        assertThat(POLICY.reloads(20_000, 100_000)).isFalse();
        assertThat(POLICY.reloads(30_000, 100_000)).isTrue();
    }

    @Test
    void aSearchIsSharedWhileCopiesFitAndMostDriversRetire() {
        start(KEYLESS, 10, 1);
        assertThat(POLICY.mayShareSearch(totals(900_000, SHARDS, Status.RUNNING)))
                .isTrue();
        assertThat(POLICY.mayShareSearch(totals(1_100_000, SHARDS, Status.RUNNING)))
                .isFalse();
        assertThat(POLICY.sharedSearchPays(100, 70)).isTrue();
        assertThat(POLICY.sharedSearchPays(100, 60)).isFalse();
    }
}

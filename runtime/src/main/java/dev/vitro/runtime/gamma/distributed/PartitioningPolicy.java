package dev.vitro.runtime.gamma.distributed;

import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.runtime.gamma.distributed.Shard.Status;
import dev.vitro.runtime.gamma.engine.Result;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Every threshold of a distributed run, in pure functions of its counters. They decide only speed: {@link Redistribution}
 * finds every match whatever they say.
 *
 * @param fewTerms so many are not worth keeping apart
 * @param mostTerms a shard is asked to take no more, if that can be helped
 */
record PartitioningPolicy(long fewTerms, long mostTerms) {
    private static final long FEW_TERMS = 1 << 17;

    /** A row's state, claim and indexes, beside its values. */
    private static final int BYTES_OF_OVERHEAD = 16;

    /** Terms are the bulk of the memory if they are more than one in so many. */
    private static final int BULK = 4;

    /** Shrinking apart pays if each shard has more than so many times {@code fewTerms}. */
    private static final int FEW_FOR_A_REDUCTION = 4;

    /** The skew that is evened out at the start, when moving is cheap, and later. */
    private static final double SKEW_AT_START = 1.125;

    private static final double SKEW = 1.5;

    /** Busy shards are left alone until they have made so many reactions, or terms, for each term of the last move. */
    private static final int WORK_A_MOVED_TERM = 8;

    /** Shards that never rest are interrupted after so many reactions, and then after twice as many. */
    private static final long FIRST_INTERRUPTION = 1 << 22;

    /** A move was wasted if fewer than one term in so many reacted after it. */
    private static final int WASTED_MOVE = 4;

    /** So many moves may be wasted for each join, and once more, before the memory is gathered. */
    private static final int WASTED_MOVES = 2;

    /** Joins are reviewed after so many probes on each shard. */
    private static final long PROBES_A_REVIEW = 1 << 20;

    /** Reacting apart has stalled if it takes more probes than this to remove a term. */
    private static final int PROBES_A_TERM = 64;

    /** An engine is replaced if it is sent more than one term for each so many that it has. */
    private static final int RELOAD = 4;

    /** A shared search goes on while at least this share of its drivers have no match. */
    private static final double RETIRED_SHARE = 2.0 / 3;

    /** The bytes for a shard's terms. It leaves room for tables to double, and for what the terms produce. */
    static long room(Optional<DeviceInfo> device) {
        long onDevice = device.map(info -> Math.min(info.memory() / 8, info.largestAllocation() / 3))
                .orElse(Long.MAX_VALUE);
        return Math.min(Result.room() / 4, onDevice);
    }

    static PartitioningPolicy of(Plan plan, long room) {
        int columns = plan.tables().stream()
                .mapToInt(table -> table.columns().size())
                .max()
                .orElseThrow();
        return new PartitioningPolicy(FEW_TERMS, Long.MAX_VALUE)
                .atMost(room / (Result.bytesPerTerm(columns) + BYTES_OF_OVERHEAD));
    }

    /** After the largest shard has run out of room. */
    PartitioningPolicy afterFull(JobCounters now) {
        return atMost(now.largestShard() / 2);
    }

    /** A large memory that some rule shrinks, as a sum does, is first tried apart. */
    boolean gathersAtStart(Plan plan, JobCounters now) {
        boolean shrinks = plan.reactions().stream().anyMatch(reaction -> growth(reaction, plan) < 0);
        return isBetterTogether(plan, now, false)
                && (!shrinks || now.allTerms() <= FEW_FOR_A_REDUCTION * fewTerms * now.shards());
    }

    /** Terms that turn out not to react as they are made are cheaper to make on one shard than to move there. */
    boolean gathersWhileGenerating(Plan plan, JobCounters now) {
        return now.any(Status.INERT) && now.isSpread() && isBetterTogether(plan, now, hasLittleWork(plan));
    }

    /** A small input has too few batches to be shared evenly as it is read. */
    boolean balancesAtStart(JobCounters now) {
        return now.skew() > SKEW_AT_START;
    }

    /** Whether evening the shards out would make room on the largest. */
    boolean isSkewed(JobCounters now) {
        return !now.any(Status.GENERATING) && now.skew() > SKEW;
    }

    /** Whether one shard's terms have multiplied, and go on doing so. */
    boolean balancesGrowth(JobCounters now, JobCounters atLastMove) {
        return now.any(Status.RUNNING)
                && isSkewed(now)
                && now.largestShard() > WORK_A_MOVED_TERM * Math.max(fewTerms, atLastMove.allTerms());
    }

    /** Whether to move terms though the shards still react. A match that spans them may be what would stop them. */
    boolean interrupts(JobCounters now, JobCounters atLastMove, int earlierInterruptions) {
        return now.allReactions() - atLastMove.allReactions()
                > (FIRST_INTERRUPTION << earlierInterruptions) + WORK_A_MOVED_TERM * atLastMove.allTerms();
    }

    boolean wasWasted(JobCounters now, JobCounters atLastMove) {
        return now.allReactions() - atLastMove.allReactions() < now.allTerms() / WASTED_MOVE;
    }

    /** A small memory, or a chain of reactions that hops from shard to shard, runs far faster on one. */
    boolean gathersAll(JobCounters now, int wastedMoves, int joins) {
        return now.allTerms() <= (wastedMoves > WASTED_MOVES * (joins + 1) ? mostTerms : fewTerms);
    }

    boolean fitsOneShard(CrossShardJoin join, JobCounters now) {
        return join.terms(now) <= mostTerms;
    }

    int shardsNeeded(CrossShardJoin join, JobCounters now) {
        return (int) Math.min(now.shards(), (join.terms(now) - 1) / mostTerms + 1);
    }

    boolean reviews(JobCounters now, JobCounters atLastReview) {
        return now.probes() - atLastReview.probes() >= PROBES_A_REVIEW * now.shards();
    }

    /**
     * Terms without a key must meet on one shard in the end, so keeping them apart pays only while they shrink. In a sieve,
     * a shard that lacks the small numbers would search in vain for a long time.
     */
    boolean hasStalled(CrossShardJoin join, JobCounters now, JobCounters atLastReview) {
        long terms = join.terms(now);
        return join.key().isEmpty()
                && fitsOneShard(join, now)
                && terms >= now.allTerms() / BULK
                && join.terms(atLastReview) - terms < (now.probes() - atLastReview.probes()) / PROBES_A_TERM;
    }

    /** A new engine takes many terms faster than one that has begun, as it need try each match only once. */
    boolean reloads(long incoming, long held) {
        return incoming > Math.max(fewTerms, held) / RELOAD;
    }

    /** Whether the other shards are idle, and have room for a copy of the one that is not. */
    boolean mayShareSearch(JobCounters now) {
        return now.shards() > 1
                && now.count(Status.RUNNING) == 1
                && !now.any(Status.GENERATING)
                && now.largestShard() <= mostTerms;
    }

    boolean sharedSearchPays(long searched, long retired) {
        return retired >= RETIRED_SHARE * searched;
    }

    private PartitioningPolicy atMost(long terms) {
        return new PartitioningPolicy(Math.min(fewTerms, terms), Math.max(1, Math.min(mostTerms, terms)));
    }

    /**
     * Whether the memory fits one shard, and its bulk has nothing to do apart: joins take it as it is, and have no key.
     *
     * @param keyedToo whether joins with a key count as well, since they would not repay the move to their keys' shards
     */
    private boolean isBetterTogether(Plan plan, JobCounters now, boolean keyedToo) {
        IntPredicate isBulk = table -> now.terms()[table] > now.allTerms() / BULK;
        List<CrossShardJoin> joins = CrossShardJoin.all(plan).stream()
                .filter(join -> join.tables().stream().anyMatch(isBulk::test))
                .toList();
        return now.allTerms() <= mostTerms
                && !joins.isEmpty()
                && joins.stream().allMatch(join -> keyedToo || join.key().isEmpty())
                && plan.reactions().stream()
                        .noneMatch(reaction -> rewritesOneTerm(reaction)
                                && isBulk.test(reaction.slots().get(0).table()));
    }

    /** Whether each join uses terms up and takes the first partners that it finds, so that a term costs a few probes. */
    private static boolean hasLittleWork(Plan plan) {
        return plan.reactions().stream()
                .filter(reaction -> reaction.slots().size() > 1)
                .allMatch(reaction -> reaction.tests().isEmpty() && growth(reaction, plan) < 0);
    }

    private static int growth(Reaction reaction, Plan plan) {
        return IntStream.range(0, plan.tables().size()).map(reaction::growth).sum();
    }

    private static boolean rewritesOneTerm(Reaction reaction) {
        return reaction.slots().size() == 1 && !reaction.products().isEmpty();
    }
}

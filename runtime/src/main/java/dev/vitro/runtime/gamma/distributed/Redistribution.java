package dev.vitro.runtime.gamma.distributed;

import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Table;
import dev.vitro.runtime.gamma.distributed.Shard.Status;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Decides when terms move and where, until every match has been tried on some shard. A join is exhausted once the shards
 * have rested with its terms placed for it, and stays so until one of its tables gains a term. It goes by the job's
 * totals alone, so every rank decides alike.
 */
final class Redistribution {
    /** How far the matches of one join that span shards have been tried. */
    private static final class Progress {
        final CrossShardJoin join;
        Optional<BlockPairing> pairing = Optional.empty();
        boolean exhausted;

        /** Whether its terms have been gathered since the shards were last evened out. */
        boolean gathered;

        Progress(CrossShardJoin join) {
            this.join = join;
        }

        boolean isOpen(JobCounters now) {
            return !exhausted && join.mayMatch(now);
        }
    }

    private final Plan plan;
    private final List<Progress> joins;
    /** Whether the whole memory must stay on the first shard. */
    private final boolean confined;

    private PartitioningPolicy policy;

    /** The join for which the terms were last placed, unless its tables have gained any since. */
    private Optional<Progress> placed = Optional.empty();

    private JobCounters atLastRound;
    private JobCounters atLastMove;
    private JobCounters atLastReview;
    private long reactionsAtLastFull = -1;
    private int nextJoin;
    private int pairings;
    private int interruptions;
    private int wastedMoves;

    Redistribution(Plan plan, PartitioningPolicy policy, JobCounters start) {
        this.plan = plan;
        this.policy = policy;
        joins = CrossShardJoin.all(plan).stream().map(Progress::new).toList();
        confined = !plan.reactions().stream().allMatch(plan::isLocal)
                || plan.tables().stream()
                        .anyMatch(table -> table.declaration().isPresent() && start.terms()[table.number()] > 0);
        atLastRound = start;
        atLastMove = start;
        atLastReview = start;
    }

    /** It asks less of a shard each time that one is full. */
    PartitioningPolicy policy() {
        return policy;
    }

    /** Whether a rule must see the whole memory, or there are terms of which it may hold only one. */
    boolean isConfined() {
        return confined;
    }

    /** The move to make before the first round, if any. */
    Optional<Partitioning> atStart() {
        if (confined || policy.gathersAtStart(plan, atLastRound)) {
            return Optional.of(gather(allTables()));
        }
        return policy.balancesAtStart(atLastRound) ? Optional.of(balance(atLastRound)) : Optional.empty();
    }

    /** Whether a move may relieve a shard that is full. A second helps only if there have been reactions since the first. */
    boolean canRelieve(JobCounters now) {
        return !confined
                && policy.isSkewed(now)
                && !now.any(Status.LOADING)
                && now.allReactions() != reactionsAtLastFull;
    }

    /** The move to make after a round, if any. None for shards at rest means that no match is left. */
    Optional<Partitioning> afterRound(JobCounters now) {
        for (Reaction reaction : plan.reactions()) {
            Span rule = reaction.source().span();
            if (now.reactions().get(rule) > atLastRound.reactions().get(rule)) {
                reaction.products().forEach(product -> gained(product.table()));
            }
        }
        atLastRound = now;
        Optional<Partitioning> move = confined || now.any(Status.AT_LIMIT) ? Optional.empty() : choose(now);
        if (move.isPresent() || now.any(Status.GENERATING)) {
            atLastMove = now;
        }
        return move;
    }

    /** Notes that a table has new terms. */
    void gained(int table) {
        placed = placed.filter(progress -> !progress.join.tables().contains(table));
        for (Progress progress : joins) {
            if (progress.join.tables().contains(table)) {
                progress.exhausted = false;
                progress.pairing = Optional.empty();
            }
        }
    }

    private Optional<Partitioning> choose(JobCounters now) {
        if (now.any(Status.FULL)) {
            reactionsAtLastFull = now.allReactions();
            policy = policy.afterFull(now);
            return Optional.of(balance(now));
        }
        if (policy.balancesGrowth(now, atLastMove)) {
            return Optional.of(balance(now));
        }
        if (policy.gathersWhileGenerating(plan, now)) {
            return Optional.of(gather(allTables()));
        }
        if (now.any(Status.GENERATING) || !now.isSpread()) {
            return Optional.empty();
        }
        if (!now.any(Status.RUNNING)) {
            placed.ifPresent(progress -> progress.exhausted =
                    progress.pairing.map(BlockPairing::completeStep).orElse(true));
            return placeNextJoin(now);
        }
        if (policy.interrupts(now, atLastMove, interruptions)) {
            interruptions++;
            return placeNextJoin(now);
        }
        return policy.reviews(now, atLastReview) ? review(now) : Optional.empty();
    }

    /** The joins take turns, so that none waits for ever. */
    private Optional<Partitioning> placeNextJoin(JobCounters now) {
        placed = Optional.empty();
        for (int tried = 0; tried < joins.size(); tried++) {
            Progress progress = joins.get(nextJoin);
            nextJoin = (nextJoin + 1) % joins.size();
            if (progress.isOpen(now)) {
                wastedMoves += policy.wasWasted(now, atLastMove) ? 1 : 0;
                Partitioning move = place(progress, now);
                placed = Optional.of(progress);
                return Optional.of(move);
            }
        }
        return Optional.empty();
    }

    private Partitioning place(Progress progress, JobCounters now) {
        CrossShardJoin join = progress.join;
        if (policy.gathersAll(now, wastedMoves, joins.size())) {
            return gather(allTables());
        }
        if (join.key().isPresent()) {
            return new Partitioning.Hash(
                    join.key().get(), IntStream.range(0, now.shards()).toArray());
        }
        if (policy.fitsOneShard(join, now)) {
            return gather(join.tables());
        }
        if (progress.pairing.isEmpty()) {
            progress.pairing = Optional.of(new BlockPairing(join.slots(), policy.shardsNeeded(join, now), pairings++));
        }
        int[][] columns = new int[plan.tables().size()][];
        for (int table : join.tables()) {
            columns[table] = IntStream.range(
                            0, plan.tables().get(table).columns().size())
                    .toArray();
        }
        return new Partitioning.Hash(columns, progress.pairing.get().nextStep());
    }

    private Optional<Partitioning> review(JobCounters now) {
        JobCounters before = atLastReview;
        atLastReview = now;
        return joins.stream()
                .filter(progress ->
                        progress.isOpen(now) && !progress.gathered && policy.hasStalled(progress.join, now, before))
                .findFirst()
                .map(progress -> gather(progress.join.tables()));
    }

    private Partitioning gather(Set<Integer> tables) {
        placed = Optional.empty();
        for (Progress progress : joins) {
            if (tables.containsAll(progress.join.tables())) {
                progress.gathered = true;
                progress.pairing = Optional.empty();
            }
        }
        return new Partitioning.Gather(tables);
    }

    private Partitioning balance(JobCounters now) {
        placed = Optional.empty();
        joins.forEach(progress -> progress.gathered = false);
        wastedMoves = 0;
        return new Partitioning.RoundRobin(now.shards());
    }

    private Set<Integer> allTables() {
        return plan.tables().stream().map(Table::number).collect(Collectors.toSet());
    }
}

package dev.vitro.runtime.gamma.distributed;

import dev.vitro.frontend.source.Span;
import dev.vitro.runtime.cluster.Communicator;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Counters over all the shards of a job, which are the same on every rank.
 *
 * @param statuses how many shards have each
 * @param largestShard its number of terms
 * @param reactions by rule
 * @param terms by table, with those that {@code @init} has yet to make
 */
record JobCounters(
        int shards,
        Map<Shard.Status, Long> statuses,
        long probes,
        long largestShard,
        Map<Span, Long> reactions,
        long[] terms) {
    /** Collective. */
    static JobCounters of(List<Shard> own, List<Span> rules, Communicator ranks) {
        Shard.Status[] statuses = Shard.Status.values();
        List<long[]> terms = own.stream().map(Shard::terms).toList();
        long[] sums = new long[1 + statuses.length + rules.size() + terms.get(0).length];
        long largest = 0;
        for (int at = 0; at < own.size(); at++) {
            Shard shard = own.get(at);
            Map<Span, Long> fired = shard.reactions();
            LongBuffer counters = LongBuffer.allocate(sums.length).put(shard.probes());
            Arrays.stream(statuses).forEach(status -> counters.put(shard.is(status) ? 1 : 0));
            rules.forEach(rule -> counters.put(fired.getOrDefault(rule, 0L)));
            counters.put(terms.get(at));
            Arrays.setAll(sums, counter -> sums[counter] + counters.get(counter));
            largest = Math.max(largest, LongStream.of(terms.get(at)).sum());
        }
        LongBuffer all = LongBuffer.wrap(ranks.reduce(Communicator.Reduction.SUM, sums));
        long probes = all.get();
        Map<Shard.Status, Long> byStatus = new EnumMap<>(Shard.Status.class);
        Arrays.stream(statuses).forEach(status -> byStatus.put(status, all.get()));
        Map<Span, Long> byRule = new LinkedHashMap<>();
        rules.forEach(rule -> byRule.put(rule, all.get()));
        long[] byTable = Arrays.copyOfRange(all.array(), all.position(), all.limit());
        return new JobCounters(own.size() * ranks.size(), byStatus, probes, ranks.max(largest), byRule, byTable);
    }

    long count(Shard.Status status) {
        return statuses.getOrDefault(status, 0L);
    }

    boolean any(Shard.Status status) {
        return count(status) > 0;
    }

    long allReactions() {
        return reactions.values().stream().mapToLong(Long::longValue).sum();
    }

    long allTerms() {
        return LongStream.of(terms).sum();
    }

    /** Whether the terms are on more than one shard. */
    boolean isSpread() {
        return largestShard < allTerms();
    }

    /** The largest shard over the mean one. */
    double skew() {
        return (double) largestShard * shards / Math.max(1, allTerms());
    }
}

package dev.vitro.runtime.gamma.distributed;

import dev.vitro.frontend.source.Span;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.engine.Engine;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * The state of all the sites of a job, which is the same on every rank.
 *
 * @param running how many sites have more to do; {@code limited}, {@code full} and the others count sites too
 * @param congested those that could not take in the terms that were sent to them
 * @param generating those with terms of {@code @init} to make
 * @param occupied those that have any term
 * @param inert those about to generate many terms that do not react readily
 * @param probes of all sites so far
 * @param heaviest the most terms at one site
 * @param reactions by rule
 * @param terms by table
 */
record Tally(
        long running,
        long limited,
        long full,
        long congested,
        long generating,
        long occupied,
        long inert,
        long probes,
        long heaviest,
        long[] reactions,
        long[] terms) {
    /** The sums that come before those of rules and tables. */
    private static final int FIRST = 8;

    /** Collective. */
    static Tally of(List<Site> sites, List<Span> rules, Communicator ranks) {
        List<long[]> terms = sites.stream().map(Site::terms).toList();
        long[] sums = new long[FIRST + rules.size() + terms.get(0).length];
        long heaviest = 0;
        for (int i = 0; i < sites.size(); i++) {
            Site site = sites.get(i);
            long held = LongStream.of(terms.get(i)).sum();
            heaviest = Math.max(heaviest, held);
            int next = 0;
            for (boolean flag : List.of(
                    site.state() == Engine.State.RUNNING,
                    site.state() == Engine.State.AT_LIMIT,
                    site.full().isPresent(),
                    site.hasWaiting(),
                    !site.unmade().isEmpty(),
                    held > 0,
                    site.generatesInertTerms())) {
                sums[next++] += flag ? 1 : 0;
            }
            sums[next++] += site.probes();
            Map<Span, Long> fired = site.reactions();
            for (Span rule : rules) {
                sums[next++] += fired.getOrDefault(rule, 0L);
            }
            for (long count : terms.get(i)) {
                sums[next++] += count;
            }
        }
        long[] all = ranks.reduce(Communicator.Reduction.SUM, sums);
        return new Tally(
                all[0],
                all[1],
                all[2],
                all[3],
                all[4],
                all[5],
                all[6],
                all[7],
                ranks.max(heaviest),
                Arrays.copyOfRange(all, FIRST, FIRST + rules.size()),
                Arrays.copyOfRange(all, FIRST + rules.size(), all.length));
    }

    long allReactions() {
        return LongStream.of(reactions).sum();
    }

    long allTerms() {
        return LongStream.of(terms).sum();
    }
}

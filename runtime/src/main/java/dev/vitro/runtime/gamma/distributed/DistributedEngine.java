package dev.vitro.runtime.gamma.distributed;

import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.Unpacker;
import dev.vitro.runtime.gamma.engine.Backoff;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.Router;
import dev.vitro.runtime.gamma.engine.SingleDeviceEngine;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A multiset shared among sites: the devices of this process, and of the other ranks. Each term is at one site, and any
 * part of a multiset may react alone, so each site runs an ordinary engine. When they rest, {@link Meetings} moves terms
 * until every match that is left has been tried at some site. Every method is collective.
 */
public final class DistributedEngine implements Engine {
    /** Sites that never rest meet after this many reactions, and then after twice as many, as that may be what stops them. */
    private static final long FIRST_PATIENCE = 1 << 22;

    /** A site that has grown this many times over, and holds far more than its share, is scattered. */
    private static final int GROWTH = 8;

    private final Plan plan;
    private final List<Placement> own;
    private final Communicator ranks;
    private final Optional<Trace> trace;
    private final List<Span> rules;
    private final List<Site> sites = new ArrayList<>();
    private final List<Journal> journals = new ArrayList<>();
    private final Crew crew = new Crew();
    private final Backoff siftingBackoff = new Backoff();
    private final Meetings meetings;
    private final Capacity capacity;
    private final Map<Span, Long> earlierReactions;
    private Optional<Sifting> sifting = Optional.empty();
    private Tally tally;
    private Tally atLastMeeting;
    private long patience = FIRST_PATIENCE;

    /** The reactions by the time a site last ran out of room. Scattering it again helps only if there have been more. */
    private long lastFull = -1;

    /** What a run starts from. Of the terms, each rank has its own, which the engine takes out of the list; the rest is the whole job's. */
    record Start(List<Terms> terms, List<InitRange> unmade, Map<Span, Long> reactions) {}

    /** As {@link PreparedRun#engine} does. */
    interface Engines {
        SingleDeviceEngine open(Placement place, List<InitRange> unmade, long seed, Optional<Trace> trace);
    }

    DistributedEngine(
            PreparedRun job,
            List<Placement> own,
            Engines engines,
            Communicator ranks,
            Optional<Trace> trace,
            Start start,
            Capacity capacity) {
        plan = job.plan();
        this.own = own;
        this.trace = trace;
        this.ranks = ranks;
        rules = job.program().rules().stream().map(Rule::span).distinct().toList();
        earlierReactions = start.reactions;

        meetings = new Meetings(plan, own.size() * ranks.size(), capacity);
        this.capacity = capacity;
        for (Placement device : own) {
            int number = ranks.rank() * own.size() + sites.size();
            Journal journal = new Journal(job);
            journals.add(journal);
            sites.add(new Site(
                    plan,
                    InitRange.share(start.unmade, number, own.size() * ranks.size()),
                    new SplittableRandom(job.seed()).nextLong() + number,
                    (stretches, seed) -> engines.open(device, stretches, seed, trace.map(unused -> journal))));
        }
        for (int batch = 0; batch < start.terms.size(); batch++) {
            sites.get(batch % sites.size()).add(start.terms.get(batch));
        }
        start.terms.clear();
        tally = Tally.of(sites, rules, ranks);
        if (meetings.startsTogether(tally.terms())) {
            gatherAll();
        } else if (8 * tally.heaviest() * parts() > 9 * tally.allTerms()) {
            // The input had too few batches to be dealt out evenly.
            meet(new Arrangement.Scattered(parts()));
        }
        atLastMeeting = tally;
    }

    /** An engine that holds a job's initial memory. The trace is asked for on every rank, and hears on rank 0. */
    public static DistributedEngine open(PreparedRun job, Placement placement, Optional<Trace> trace) {
        return open(job, placement, trace, new Start(job.takeGiven(), InitRange.all(job.plan()), Map.of()));
    }

    static DistributedEngine open(PreparedRun job, Placement placement, Optional<Trace> trace, Start start) {
        return new DistributedEngine(
                job,
                placement.each(),
                job::engine,
                placement.ranks(),
                trace,
                start,
                Capacity.of(job.plan(), placement));
    }

    @Override
    public int parts() {
        return sites.size() * ranks.size();
    }

    /** Every rank passes the same terms, which are added once. */
    @Override
    public void add(Terms terms) {
        endSifting();
        if (ranks.isFirst()) {
            sites.get(0).add(terms);
        }
        new Router(plan.catalog(), plan.names()).split(terms, (table, part) -> meetings.added(table));
        tally = Tally.of(sites, rules, ranks);
    }

    @Override
    public State advance(long mostReactions) {
        if (sifting.isPresent()) {
            sifting.get().step();
            if (sifting.get().isOver()) {
                siftingBackoff.report(sifting.get().isPaying());
                endSifting();
            }
            return State.RUNNING;
        }
        advanceSites(mostReactions == 0 ? 0 : (mostReactions - 1) / Math.max(1, tally.running()) + 1);
        boolean lopsided = tally.generating() == 0 && 2 * tally.heaviest() * parts() > 3 * tally.allTerms();
        if (tally.full() > 0 && (!lopsided || tally.congested() > 0 || tally.allReactions() == lastFull)) {
            throw new Full(firstLimit());
        }
        lastFull = tally.full() > 0 ? tally.allReactions() : lastFull;
        if (tally.limited() > 0) {
            return State.AT_LIMIT;
        }
        boolean rested = tally.running() == 0;
        long reactions = tally.allReactions() - atLastMeeting.allReactions();
        if (tally.full() > 0
                || !rested
                        && lopsided
                        && tally.heaviest() > GROWTH * Math.max(capacity.few(), atLastMeeting.allTerms())) {
            return meet(meetings.scatter(tally.heaviest(), tally.full() > 0));
        }
        if (tally.inert() > 0 && tally.occupied() > 1 && meetings.mustAllMeet(tally.terms())) {
            return gatherAll();
        } else if (tally.generating() > 0) {
            atLastMeeting = tally;
        } else if (tally.occupied() > 1 && (rested || reactions > patience + GROWTH * atLastMeeting.allTerms())) {
            patience *= rested ? 1 : 2;
            Optional<Arrangement> next = meetings.next(tally.terms(), rested, reactions);
            if (next.isPresent()) {
                return meet(next.get());
            }
        } else if (tally.occupied() > 1) {
            Optional<Arrangement> next = meetings.review(tally.terms(), tally.probes());
            if (next.isPresent()) {
                return meet(next.get());
            }
        }
        siftIfWanted();
        return rested ? State.AT_REST : State.RUNNING;
    }

    @Override
    public boolean isFrozen() {
        return tally.terms()[Catalog.FROZEN] > 0;
    }

    @Override
    public Map<Span, Long> reactions() {
        Map<Span, Long> byRule = new LinkedHashMap<>();
        rules.forEach(
                rule -> byRule.put(rule, earlierReactions.getOrDefault(rule, 0L) + tally.reactions()[byRule.size()]));
        return byRule;
    }

    @Override
    public Map<Catalog.Shape, Long> terms() {
        Map<Catalog.Shape, Long> byShape = new LinkedHashMap<>();
        plan.tables().forEach(table -> byShape.put(table.shape(), tally.terms()[table.number()]));
        return byShape;
    }

    @Override
    public long makeAll() {
        return ranks.sum(sites.stream().mapToLong(Site::makeAll).sum());
    }

    @Override
    public void stream(Consumer<Terms> sink) {
        sites.forEach(site -> site.stream(batch -> sink.accept(batch.terms())));
    }

    /** This rank's. */
    @Override
    public List<InitRange> unmade() {
        return sites.stream().flatMap(site -> site.unmade().stream()).toList();
    }

    @Override
    public String device() {
        return own.stream()
                .map(place -> place instanceof Placement.Devices one
                        ? one.devices().get(0).info().name()
                        : "reference engine")
                .distinct()
                .collect(Collectors.joining(", "));
    }

    @Override
    public String schedule() {
        return own.get(0) instanceof Placement.Devices devices
                ? PreparedRun.schedule(devices).toString()
                : "";
    }

    @Override
    public void close() {
        endSifting();
        sites.forEach(Site::close);
        crew.close();
    }

    private void siftIfWanted() {
        siftingBackoff.tick();
        if (parts() == 1
                || tally.running() != 1
                || tally.generating() > 0
                || tally.heaviest() > capacity.most()
                || !siftingBackoff.isOver()) {
            return;
        }
        long lead = ranks.max(IntStream.range(0, sites.size())
                .filter(site -> sites.get(site).overworked().isPresent())
                .map(site -> ranks.rank() * sites.size() + site)
                .findFirst()
                .orElse(-1));
        sifting = lead < 0 ? Optional.empty() : Optional.of(new Sifting(sites, (int) lead, ranks, crew));
    }

    private void endSifting() {
        sifting.ifPresent(Sifting::close);
        sifting = Optional.empty();
    }

    private void advanceSites(long mostEach) {
        crew.each(sites.size(), site -> sites.get(site).advance(mostEach));
        trace.ifPresent(listener -> journals.forEach(journal -> journal.flush(ranks, listener)));
        long[] before = tally.reactions();
        tally = Tally.of(sites, rules, ranks);
        for (Reaction reaction : plan.reactions()) {
            int rule = rules.indexOf(reaction.source().span());
            if (tally.reactions()[rule] > before[rule]) {
                reaction.products().forEach(product -> meetings.added(product.table()));
            }
        }
    }

    private String firstLimit() {
        Packer limits = new Packer();
        limits.list(sites.stream().flatMap(site -> site.full().stream()).toList(), limits::text);
        return ranks.allGather(limits.bytes()).stream()
                .flatMap(bytes -> new Unpacker(bytes).list(Unpacker::text).stream())
                .findFirst()
                .orElseThrow();
    }

    /** The first site takes the terms that have been made, and the making of the others, which is quicker than moving them. */
    private State gatherAll() {
        Packer out = new Packer();
        out.list(unmade(), stretch -> out.numbers(stretch.numbers()));
        List<InitRange> all = ranks.gather(out.bytes()).stream()
                .flatMap(bytes -> new Unpacker(bytes).list(in -> InitRange.of(in.numbers())).stream())
                .toList();
        Post post = post();
        for (Site site : sites) {
            site.stream(batch -> post.send(0, batch));
            site.clear();
            site.assign(site == sites.get(0) ? InitRange.joined(all) : List.of());
        }
        post.deliver((site, batch) -> sites.get(site).add(batch));
        meetings.gatheredAll();
        return met();
    }

    private State meet(Arrangement arrangement) {
        move(arrangement);
        return met();
    }

    private State met() {
        tally = Tally.of(sites, rules, ranks);
        atLastMeeting = tally;
        return State.RUNNING;
    }

    private void move(Arrangement arrangement) {
        Post post = post();
        for (int i = 0; i < sites.size(); i++) {
            Site site = sites.get(i);
            int here = ranks.rank() * sites.size() + i;
            long[] terms = site.terms();
            Arrays.setAll(terms, table -> terms[table] - InitRange.terms(site.unmade(), plan, table));
            // A new engine takes many terms faster than one that has begun, as it need try each match only once.
            boolean afresh = arrangement.keepsAllAt(here)
                    && moved(arrangement, tally.terms()) - moved(arrangement, terms)
                            > Math.max(capacity.few() / 4, LongStream.of(terms).sum() / 4);
            if ((afresh || !arrangement.keepsAllAt(here)) && moved(arrangement, terms) > 0) {
                Sorting sorting = new Sorting(arrangement, here, terms, post());
                site.stream(sorting);
                if (afresh || sorting.anyLeave || site.full().isPresent()) {
                    site.clear();
                    post.sendAll(sorting.post);
                }
            }
        }
        post.deliver((site, batch) -> sites.get(site).add(batch));
    }

    private static long moved(Arrangement arrangement, long[] terms) {
        return IntStream.range(0, terms.length)
                .filter(arrangement::moves)
                .mapToLong(table -> terms[table])
                .sum();
    }

    private Post post() {
        return new Post(ranks, sites.size(), plan.tables().size());
    }

    /** Addresses every term of a site, those that stay included. */
    private static final class Sorting implements Consumer<Batch> {
        private final Arrangement arrangement;
        private final int here;
        private final long[] terms;
        private final long[] seen;
        private final Post post;
        private boolean anyLeave;

        Sorting(Arrangement arrangement, int here, long[] terms, Post post) {
            this.arrangement = arrangement;
            this.here = here;
            this.terms = terms;
            this.post = post;
            seen = new long[terms.length];
        }

        @Override
        public void accept(Batch batch) {
            int table = batch.table();
            if (!arrangement.moves(table) || arrangement instanceof Arrangement.Gathered) {
                int site = arrangement.moves(table) ? 0 : here;
                anyLeave |= site != here && batch.terms().size() > 0;
                post.send(site, batch);
                return;
            }
            for (int row = 0; row < batch.terms().size(); row++) {
                int site = arrangement.site(batch, row, (double) seen[table]++ / terms[table]);
                anyLeave |= site != here;
                post.send(site, batch, row);
            }
        }
    }
}

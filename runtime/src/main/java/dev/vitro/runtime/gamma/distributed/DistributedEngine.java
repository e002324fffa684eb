package dev.vitro.runtime.gamma.distributed;

import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.Unpacker;
import dev.vitro.runtime.gamma.distributed.Shard.Status;
import dev.vitro.runtime.gamma.engine.Backoff;
import dev.vitro.runtime.gamma.engine.EngineFactory;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.InitialMemory;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.ReusableEngine;
import dev.vitro.runtime.gamma.engine.Router;
import dev.vitro.runtime.gamma.engine.SearchDelegate;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A multiset split into shards, one on each device of each rank. Any part of a multiset may react alone, so each shard runs
 * an ordinary engine. Between rounds, {@link Redistribution} has terms moved so that matches which span shards are found
 * too. Every method is collective.
 */
public final class DistributedEngine implements ReusableEngine {
    private final Plan plan;
    private final List<EngineFactory> devices;
    private final Communicator ranks;

    private final Optional<Trace> trace;
    private final List<Span> rules;
    private final List<Shard> shards = new ArrayList<>();
    private final List<TraceBuffer> traceBuffers = new ArrayList<>();
    private final DeviceThreads threads = new DeviceThreads();
    private final Backoff searchBackoff = new Backoff();
    private Redistribution redistribution;
    private Optional<SharedSearch> sharedSearch = Optional.empty();
    private JobCounters totals;

    DistributedEngine(
            PreparedRun run,
            InitialMemory memory,
            List<EngineFactory> devices,
            PartitioningPolicy policy,
            Communicator ranks,
            Optional<Trace> trace) {
        this.devices = devices;

        this.ranks = ranks;
        this.trace = trace;
        plan = run.plan();
        rules = run.program().rules().stream().map(Rule::span).distinct().toList();
        for (EngineFactory device : devices) {
            int number = ranks.rank() * devices.size() + shards.size();
            TraceBuffer buffer = new TraceBuffer(run);
            Shard shard = new Shard(
                    plan, device, new SplittableRandom(run.seed()).nextLong() + number, trace.map(unused -> buffer));
            shard.assign(InitRange.share(memory.unmade(), number, parts()));
            shard.addReactions(number == 0 ? memory.reactions() : Map.of());
            shards.add(shard);
            traceBuffers.add(buffer);
        }
        fill(memory.terms(), policy);
    }

    private void fill(Deque<Terms> terms, PartitioningPolicy policy) {
        for (int batch = 0; !terms.isEmpty(); batch++) {
            shards.get(batch % shards.size()).add(terms.remove());
        }
        count();
        redistribution = new Redistribution(plan, policy, totals);
        redistribution.atStart().ifPresent(this::move);
    }

    /**
     * @param devices this rank's
     * @param weakest of the job's devices; absent for reference engines
     */
    public static ReusableEngine open(
            PreparedRun run,
            InitialMemory memory,
            List<EngineFactory> devices,
            Optional<DeviceInfo> weakest,
            Communicator ranks,
            Optional<Trace> trace) {
        return new DistributedEngine(
                run,
                memory,
                devices,
                PartitioningPolicy.of(run.plan(), ranks.min(PartitioningPolicy.room(weakest))),
                ranks,
                trace);
    }

    @Override
    public int parts() {
        return devices.size() * ranks.size();
    }

    @Override
    public void clear() {
        endSharedSearch();
        shards.forEach(Shard::clear);
        count();
    }

    @Override
    public void refill(Deque<Terms> terms) {
        fill(terms, redistribution.policy());
    }

    /** Every rank passes the same terms, which are added once. */
    @Override
    public void add(Terms terms) {
        endSharedSearch();
        if (ranks.isFirst()) {
            shards.get(0).add(terms);
        }
        new Router(plan.catalog(), plan.names()).split(terms, (table, part) -> redistribution.gained(table));
        count();
    }

    @Override
    public State advance(long mostReactions) {
        if (sharedSearch.isPresent()) {
            continueSharedSearch(sharedSearch.get());
            return State.RUNNING;
        }
        long mostEach = mostReactions == 0 ? 0 : (mostReactions - 1) / Math.max(1, totals.count(Status.RUNNING)) + 1;
        threads.each(shards.size(), local -> shards.get(local).advance(mostEach));
        trace.ifPresent(listener -> traceBuffers.forEach(buffer -> buffer.flush(ranks, listener)));
        count();
        if (totals.any(Status.FULL) && !redistribution.canRelieve(totals)) {
            throw new Full(firstExceededLimit());
        }
        Optional<Partitioning> move = redistribution.afterRound(totals);
        if (move.isPresent()) {
            move(move.get());
            return State.RUNNING;
        }
        if (totals.any(Status.AT_LIMIT)) {
            return State.AT_LIMIT;
        }
        considerSharedSearch();
        return totals.any(Status.RUNNING) ? State.RUNNING : State.AT_REST;
    }

    @Override
    public boolean owesOnce() {
        return totals.any(Status.OWING_ONCE);
    }

    @Override
    public boolean isFrozen() {
        return totals.terms()[Catalog.FROZEN] > 0;
    }

    @Override
    public Map<Span, Long> reactions() {
        return new LinkedHashMap<>(totals.reactions());
    }

    @Override
    public Map<Catalog.Shape, Long> terms() {
        Map<Catalog.Shape, Long> byShape = new LinkedHashMap<>();
        plan.tables().forEach(table -> byShape.put(table.shape(), totals.terms()[table.number()]));
        return byShape;
    }

    @Override
    public long makeAll() {
        if (redistribution.isConfined()) {
            // Only an engine drops duplicates.
            shards.forEach(Shard::load);
        }
        return ranks.sum(shards.stream().mapToLong(Shard::makeAll).sum());
    }

    @Override
    public void stream(Predicate<Catalog.Shape> wanted, Consumer<Terms> sink) {
        shards.forEach(shard -> shard.stream(wanted, (table, batch) -> sink.accept(batch)));
    }

    /** This rank's. */
    @Override
    public List<InitRange> unmade() {
        return shards.stream().flatMap(shard -> shard.unmade().stream()).toList();
    }

    @Override
    public String device() {
        return devices.stream().map(EngineFactory::device).distinct().collect(Collectors.joining(", "));
    }

    @Override
    public String schedule() {
        return devices.get(0).schedule();
    }

    @Override
    public void close() {
        endSharedSearch();
        shards.forEach(Shard::close);
        threads.close();
    }

    private void count() {
        totals = JobCounters.of(shards, rules, ranks);
    }

    private void move(Partitioning target) {
        new TermExchange(target, totals, redistribution.policy()).run(shards, ranks);
        count();
    }

    private void considerSharedSearch() {
        searchBackoff.tick();
        if (searchBackoff.isOver()
                && !redistribution.isConfined()
                && redistribution.policy().mayShareSearch(totals)) {
            Optional<SearchDelegate> original = ranks.isFirst() ? shards.get(0).searchToShare() : Optional.empty();
            if (ranks.any(original.isPresent())) {
                sharedSearch = Optional.of(new SharedSearch(original, shards, ranks, threads));
            }
        }
    }

    private void continueSharedSearch(SharedSearch search) {
        search.step();
        boolean pays = search.pays(redistribution.policy());
        if (search.isComplete() || !pays) {
            searchBackoff.report(pays);
            endSharedSearch();
        }
    }

    private void endSharedSearch() {
        sharedSearch.ifPresent(SharedSearch::close);
        sharedSearch = Optional.empty();
    }

    private String firstExceededLimit() {
        Packer limits = new Packer();
        limits.list(
                shards.stream().flatMap(shard -> shard.exceededLimit().stream()).toList(), limits::text);
        return ranks.allGather(limits.bytes()).stream()
                .flatMap(bytes -> new Unpacker(bytes).list(Unpacker::text).stream())
                .findFirst()
                .orElseThrow();
    }
}

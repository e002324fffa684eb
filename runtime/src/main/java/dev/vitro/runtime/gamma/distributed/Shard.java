package dev.vitro.runtime.gamma.distributed;

import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.EngineFactory;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.Router;
import dev.vitro.runtime.gamma.engine.SearchDelegate;
import dev.vitro.runtime.gamma.engine.SingleDeviceEngine;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * One device's share of the memory. An engine cannot give up some of its terms, so when any leave, the rest wait on the
 * host for a new engine.
 */
final class Shard implements AutoCloseable {
    /** What may hold of a shard. */
    enum Status {
        RUNNING,
        AT_LIMIT,
        FULL,
        /** Terms that were sent to it have yet to enter its engine. */
        LOADING,
        /** It has terms of {@code @init} to make. */
        GENERATING,
        /** A {@code @once} rule may have matches left. */
        OWING_ONCE,
        /** It is about to make many that do not react readily. */
        INERT
    }

    private record Pending(int table, Terms terms) {}

    private final Plan plan;
    private final Router router;
    private final EngineFactory factory;
    private final Optional<Engine.Trace> trace;
    private final SplittableRandom seeds;
    private final Deque<Pending> pending = new ArrayDeque<>();
    private final Map<Span, Long> earlierReactions = new HashMap<>();
    private long earlierProbes;

    /** What the next engine is to generate. */
    private List<InitRange> unmade = List.of();

    private Optional<SingleDeviceEngine> engine = Optional.empty();

    /** One that holds nothing, and is kept for its kernels. */
    private Optional<SingleDeviceEngine> spare = Optional.empty();

    private Engine.State state = Engine.State.RUNNING;
    private Optional<String> exceededLimit = Optional.empty();

    Shard(Plan plan, EngineFactory factory, long seed, Optional<Engine.Trace> trace) {
        this.plan = plan;
        this.factory = factory;
        this.trace = trace;
        seeds = new SplittableRandom(seed);
        router = new Router(plan.catalog(), plan.names());
    }

    void add(Terms terms) {
        router.split(terms, (table, part) -> pending.add(new Pending(table, part)));
        state = Engine.State.RUNNING;
    }

    /** Counts reactions from before it was opened. */
    void addReactions(Map<Span, Long> byRule) {
        earlierReactions.putAll(byRule);
    }

    /** Replaces what it is to generate. It must be new or cleared. */
    void assign(List<InitRange> ranges) {
        unmade = ranges;
    }

    void advance(long mostReactions) {
        if (state == Engine.State.AT_REST || engine.isEmpty() && pending.isEmpty() && unmade.isEmpty()) {
            state = Engine.State.AT_REST;
            return;
        }
        unlessFull(() -> {
            addPending();
            state = opened().advance(mostReactions);
        });
    }

    /** Moves the terms that were sent to it into its engine. */
    void load() {
        unlessFull(this::addPending);
    }

    boolean is(Status status) {
        return switch (status) {
            case RUNNING -> state == Engine.State.RUNNING;
            case AT_LIMIT -> state == Engine.State.AT_LIMIT;
            case FULL -> exceededLimit.isPresent();
            case LOADING -> !pending.isEmpty();
            case GENERATING -> !unmade().isEmpty();
            case OWING_ONCE ->
                engine.map(Engine::owesOnce)
                        .orElse(!plan.enumerations().isEmpty() && !(pending.isEmpty() && unmade.isEmpty()));
            case INERT -> engine.filter(SingleDeviceEngine::generatesInertTerms).isPresent();
        };
    }

    /** Why it is full, if it is. */
    Optional<String> exceededLimit() {
        return exceededLimit;
    }

    /** Its engine's, if that has long searches ahead that will mostly find nothing. */
    Optional<SearchDelegate> searchToShare() {
        return engine.filter(own -> is(Status.RUNNING))
                .flatMap(SingleDeviceEngine::searchDelegate)
                .filter(SearchDelegate::wantsHelp);
    }

    long probes() {
        return earlierProbes + engine.map(SingleDeviceEngine::probes).orElse(0L);
    }

    List<InitRange> unmade() {
        return engine.map(Engine::unmade).orElse(unmade);
    }

    Map<Span, Long> reactions() {
        Map<Span, Long> all = new HashMap<>(earlierReactions);
        engine.ifPresent(own -> own.reactions().forEach((rule, fired) -> all.merge(rule, fired, Long::sum)));
        return all;
    }

    /** By table, with those that are yet to be made. */
    long[] terms() {
        Map<Catalog.Shape, Long> inEngine = engine.map(Engine::terms).orElse(Map.of());
        long[] terms = new long[plan.tables().size()];
        Arrays.setAll(
                terms,
                table -> inEngine.getOrDefault(plan.tables().get(table).shape(), 0L)
                        + InitRange.terms(unmade, plan, table));
        pending.forEach(batch -> terms[batch.table] += batch.terms.size());
        return terms;
    }

    /** Hands over a copy of the terms that have been made, each batch with its table's number. */
    void stream(Predicate<Catalog.Shape> wanted, BiConsumer<Integer, Terms> sink) {
        engine.ifPresent(own -> own.stream(wanted, terms -> router.split(terms, sink)));
        pending.forEach(batch -> sink.accept(batch.table, batch.terms));
    }

    /** See {@link Engine#makeAll}. */
    long makeAll() {
        return unmade().isEmpty() ? 0 : opened().makeAll();
    }

    /** Forgets the terms that have been made. */
    void clear() {
        unmade = unmade();
        earlierReactions.putAll(reactions());
        earlierProbes = probes();
        engine.ifPresent(this::release);
        engine = Optional.empty();
        pending.clear();
        exceededLimit = Optional.empty();
        state = Engine.State.RUNNING;
    }

    /** An empty engine on its device, for use until it is released. */
    SingleDeviceEngine acquire(List<InitRange> ranges) {
        long seed = seeds.nextLong();
        SingleDeviceEngine acquired = spare.map(own -> own.emptied(ranges, seed))
                .orElseGet(() -> factory.opener().open(ranges, seed, trace));
        spare = Optional.empty();
        return acquired;
    }

    void release(SingleDeviceEngine acquired) {
        spare.ifPresent(Engine::close);
        spare = Optional.of(acquired.emptied(List.of(), 0));
    }

    @Override
    public void close() {
        engine.ifPresent(Engine::close);
        spare.ifPresent(Engine::close);
    }

    private void addPending() {
        for (; !pending.isEmpty(); pending.remove()) {
            opened().add(pending.element().terms);
        }
    }

    private void unlessFull(Runnable work) {
        try {
            work.run();
        } catch (Engine.Full full) {
            exceededLimit = Optional.of(full.getMessage());
        }
    }

    private Engine opened() {
        if (engine.isEmpty()) {
            engine = Optional.of(acquire(unmade));
            unmade = List.of();
        }
        return engine.get();
    }
}

package dev.vitro.runtime.gamma.distributed;

import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.gamma.engine.Engine;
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
import java.util.function.Consumer;

/**
 * One device's share of the memory. An engine cannot give up some of its terms, so when any leave, the rest wait on the
 * host for a new engine.
 */
final class Site implements AutoCloseable {
    private final Plan plan;
    private final Router router;
    private final Opener opener;
    private final SplittableRandom seeds;
    private final Deque<Batch> waiting = new ArrayDeque<>();
    private final Map<Span, Long> earlierReactions = new HashMap<>();
    private List<InitRange> unmade;
    private Optional<SingleDeviceEngine> engine = Optional.empty();

    /** One that holds nothing, and is kept for its kernels. */
    private Optional<SingleDeviceEngine> spare = Optional.empty();

    private long earlierProbes;
    private Engine.State state = Engine.State.RUNNING;
    private Optional<String> full = Optional.empty();

    /** Makes an empty engine that will generate some stretches. */
    interface Opener {
        SingleDeviceEngine open(List<InitRange> unmade, long seed);
    }

    Site(Plan plan, List<InitRange> unmade, long seed, Opener opener) {
        this.plan = plan;
        this.unmade = unmade;
        this.opener = opener;
        seeds = new SplittableRandom(seed);
        router = new Router(plan.catalog(), plan.names());
    }

    void add(Terms terms) {
        router.split(terms, (table, part) -> add(new Batch(table, part)));
    }

    void add(Batch batch) {
        waiting.add(batch);
        state = Engine.State.RUNNING;
    }

    void advance(long mostReactions) {
        if (state == Engine.State.AT_REST || engine.isEmpty() && waiting.isEmpty() && unmade.isEmpty()) {
            state = Engine.State.AT_REST;
            return;
        }
        try {
            for (; !waiting.isEmpty(); waiting.remove()) {
                opened().add(waiting.element().terms());
            }
            state = opened().advance(mostReactions);
        } catch (Engine.Full limit) {
            full = Optional.of(limit.getMessage());
        }
    }

    /** Replaces what it is to generate. It has no engine, being new or cleared. */
    void assign(List<InitRange> stretches) {
        unmade = stretches;
    }

    boolean generatesInertTerms() {
        return engine.filter(SingleDeviceEngine::generatesInertTerms).isPresent();
    }

    long probes() {
        return earlierProbes + engine.map(SingleDeviceEngine::probes).orElse(0L);
    }

    /** Its engine's, if it has much fruitless searching to do. */
    Optional<SearchDelegate> overworked() {
        return engine.filter(own -> state == Engine.State.RUNNING)
                .flatMap(SingleDeviceEngine::searchDelegate)
                .filter(SearchDelegate::wantsHelp);
    }

    /** Another engine on its device, until that is given back. */
    SingleDeviceEngine lend(List<InitRange> stretches) {
        long seed = seeds.nextLong();
        SingleDeviceEngine lent =
                spare.map(own -> own.emptied(stretches, seed)).orElseGet(() -> opener.open(stretches, seed));
        spare = Optional.empty();
        return lent;
    }

    void giveBack(SingleDeviceEngine lent) {
        spare.ifPresent(Engine::close);
        spare = Optional.of(lent.emptied(List.of(), 0));
    }

    Engine.State state() {
        return state;
    }

    /** Why the site cannot go on, if it cannot. */
    Optional<String> full() {
        return full;
    }

    /** Whether terms that were sent here have yet to enter the engine. */
    boolean hasWaiting() {
        return !waiting.isEmpty();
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
        waiting.forEach(batch -> terms[batch.table()] += batch.terms().size());
        return terms;
    }

    /** Hands over a copy of the terms that have been made. */
    void stream(Consumer<Batch> sink) {
        engine.ifPresent(own ->
                own.stream(terms -> router.split(terms, (table, part) -> sink.accept(new Batch(table, part)))));
        waiting.forEach(sink);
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
        engine.ifPresent(this::giveBack);
        engine = Optional.empty();
        waiting.clear();
        full = Optional.empty();
        state = Engine.State.RUNNING;
    }

    @Override
    public void close() {
        engine.ifPresent(Engine::close);
        spare.ifPresent(Engine::close);
    }

    private Engine opened() {
        if (engine.isEmpty()) {
            engine = Optional.of(lend(unmade));
            unmade = List.of();
        }
        return engine.get();
    }
}

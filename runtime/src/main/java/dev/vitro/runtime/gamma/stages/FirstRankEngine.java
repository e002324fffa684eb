package dev.vitro.runtime.gamma.stages;

import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.Unpacker;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.MultiStageEngine;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Lets a job use an engine for one device. That of rank 0 does the work and the others stay empty, but every rank has its
 * counts, and so decides alike. Every method that changes the memory is collective.
 */
final class FirstRankEngine implements Engine {
    private final MultiStageEngine engine;
    private final Communicator ranks;
    private final List<Span> rules;
    private final List<Catalog.Shape> shapes;
    private final Map<Span, Long> reactions = new LinkedHashMap<>();
    private final Map<Catalog.Shape, Long> terms = new LinkedHashMap<>();
    private boolean entered;
    private boolean owesOnce;

    FirstRankEngine(MultiStageEngine engine, PreparedRun run, Communicator ranks) {
        this.engine = engine;
        this.ranks = ranks;
        rules = run.program().rules().stream().map(Rule::span).distinct().toList();
        shapes = run.plan().catalog().shapes();
    }

    boolean accepts(Program stage) {
        return engine.accepts(stage);
    }

    void enter(Program stage) {
        entered = true;
        runOnFirst(() -> engine.enter(stage));
    }

    /** Moves tables here from all hosts. If there is no room, the rest stay on the first. */
    void load(BitSet tables, HostTables host) {
        if (host.hasAny(tables)) {
            host.gather(tables);
            try {
                runOnFirst(() -> host.load(tables, engine));
            } catch (Full full) {
                host.count();
                throw full;
            }
            host.count();
        }
    }

    /** Moves tables to the first host. */
    void unload(BitSet tables, HostTables host) {
        runOnFirst(() -> tables.stream().forEach(table -> engine.remove(table, host::add)));
    }

    @Override
    public void add(Terms added) {
        runOnFirst(() -> engine.add(added));
    }

    @Override
    public State advance(long mostReactions) {
        return State.values()[(int) onFirst(() -> engine.advance(mostReactions).ordinal())];
    }

    @Override
    public boolean owesOnce() {
        return owesOnce;
    }

    @Override
    public boolean isFrozen() {
        return terms.getOrDefault(shapes.get(Catalog.FROZEN), 0L) > 0;
    }

    @Override
    public Map<Span, Long> reactions() {
        return new LinkedHashMap<>(reactions);
    }

    @Override
    public Map<Catalog.Shape, Long> terms() {
        return new LinkedHashMap<>(terms);
    }

    @Override
    public long makeAll() {
        return onFirst(engine::makeAll);
    }

    @Override
    public void stream(Predicate<Catalog.Shape> wanted, Consumer<Terms> sink) {
        engine.stream(wanted, sink);
    }

    @Override
    public List<InitRange> unmade() {
        return engine.unmade();
    }

    @Override
    public String device() {
        return engine.device();
    }

    @Override
    public String schedule() {
        return engine.schedule();
    }

    @Override
    public void close() {
        engine.close();
    }

    private void runOnFirst(Runnable work) {
        onFirst(() -> {
            work.run();
            return 0;
        });
    }

    /** Gives every rank the result of the work, or its {@link Full}, and the counts after it. */
    private long onFirst(LongSupplier work) {
        Unpacker report = new Unpacker(ranks.broadcast((ranks.isFirst() ? report(work) : new Packer()).bytes()));
        long result = report.number();
        String limit = report.text();
        owesOnce = report.truth();
        rules.forEach(rule -> reactions.put(rule, report.number()));
        shapes.forEach(shape -> terms.put(shape, report.number()));
        if (!limit.isEmpty()) {
            throw new Full(limit);
        }
        return result;
    }

    private Packer report(LongSupplier work) {
        Packer out = new Packer();
        try {
            out.number(work.getAsLong()).text("");
        } catch (Full full) {
            out.number(0).text(full.getMessage());
        }
        out.truth(entered && engine.owesOnce());
        Map<Span, Long> fired = engine.reactions();
        rules.forEach(rule -> out.number(fired.getOrDefault(rule, 0L)));
        Map<Catalog.Shape, Long> held = engine.terms();
        shapes.forEach(shape -> out.number(held.getOrDefault(shape, 0L)));
        return out;
    }
}

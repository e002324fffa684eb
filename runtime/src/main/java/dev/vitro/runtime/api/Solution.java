package dev.vitro.runtime.api;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.CheckpointWriter;
import dev.vitro.runtime.gamma.distributed.SavedMemory;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.Result;
import dev.vitro.runtime.gamma.engine.RunLoop;
import dev.vitro.runtime.gamma.files.TraceWriter;
import dev.vitro.runtime.opencl.Device;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** A Gamma multiset on its devices, for one thread at a time. */
public final class Solution implements AutoCloseable {
    private final Placement placement;
    private final GammaSettings settings;
    private final Optional<TraceWriter> trace;
    private long earlierRounds;
    private PreparedRun job;
    private Engine engine;
    private RunLoop driver;
    private boolean over;
    private boolean closed;

    Solution(PreparedRun job, Placement placement, GammaSettings settings) {
        this.placement = placement;
        this.settings = settings;
        trace = settings.openTrace(job.program());
        try {
            start(job, settings.resumed());
        } catch (RuntimeException refusal) {
            trace.ifPresent(TraceWriter::close);
            throw refusal;
        }
    }

    /** Reacts for a fraction of a second at most, and no further than the round that makes so many more reactions. */
    public void step(long reactions) {
        requireOpen();
        long made = reactions();
        over = driver.advanceTowards(made + Math.min(reactions, Long.MAX_VALUE - made));
    }

    /** Reacts until no rule can fire. */
    public void run() {
        do {
            step(Long.MAX_VALUE);
        } while (!over);
    }

    /**
     * Reacts until no rule can fire, a round brings the reactions to a total, the devices are full, or it is told to stop.
     *
     * @param stop is asked before each round, and may look at the solution
     * @return why it stopped before the end, if it did
     */
    public Optional<String> run(long mostReactions, BooleanSupplier stop) {
        requireOpen();
        Optional<String> stopped = driver.run(mostReactions, stop);
        over = stopped.isEmpty();
        return stopped;
    }

    /** Whether a step has found that no rule can fire. */
    public boolean isOver() {
        return over;
    }

    /** The reactions since it was opened or last written. */
    public long reactions() {
        requireOpen();
        return driver.reactions();
    }

    /** The number of terms, without {@code frozen}. */
    public long size() {
        requireOpen();
        return driver.terms();
    }

    /**
     * Those of {@link #statistics}, without gathering the rest.
     *
     * @hidden
     */
    public long rounds() {
        requireOpen();
        return earlierRounds + driver.rounds();
    }

    public Statistics statistics() {
        requireOpen();
        Map<Span, Long> fired = engine.reactions();
        List<Statistics.Rule> rules = new ArrayList<>();
        TraceWriter.labels(job.program())
                .forEach((span, label) ->
                        rules.add(new Statistics.Rule(label, span.text(), fired.getOrDefault(span, 0L))));
        Map<String, Long> terms = new LinkedHashMap<>();
        engine.terms().forEach((shape, count) -> {
            if (!shape.isFrozen()) {
                terms.put(shape.toString(), count);
            }
        });
        return new Statistics(engine.device(), engine.schedule(), engine.parts(), rounds(), rules, terms);
    }

    /** A compact copy of the terms, without {@code frozen}. It has the relations that the settings keep. */
    public Multiset result() {
        requireOpen();
        List<Constant> only = settings.only();
        Result result = new Result(engine, job.plan().names(), Set.copyOf(only), settings.ranks());
        return new Multiset(
                result, only, only.stream().flatMapToInt(job::aritiesOf).max().orElse(0));
    }

    /** The {@link #result} as a list. */
    public List<Term> read() {
        Multiset result = result();
        if (result.missing() > 0) {
            throw VitroException.failed(Diagnostic.error("there is no room to make all the terms of `@init`"));
        }
        List<Term> terms = new ArrayList<>();
        result.forEach(terms::add);
        return terms;
    }

    /** About so many terms from even intervals through the memory, sorted. */
    public List<Term> sample(int count) {
        double interval = Math.max(1, size() / (double) count);
        List<dev.vitro.frontend.gamma.model.Term> taken = new ArrayList<>();
        long[] passed = {0};
        engine.makeAll();
        engine.stream(batch -> {
            for (long row; count > 0 && (row = (long) (taken.size() * interval) - passed[0]) < batch.size(); ) {
                taken.add(batch.term((int) row, job.plan().names()));
            }
            passed[0] += batch.size();
        });
        taken.removeIf(dev.vitro.frontend.gamma.model.Term.FROZEN::equals);
        return taken.stream().sorted().map(Term::new).toList();
    }

    /** Starts again with these terms alone. Kernels are built for the values that terms can have, so this plans anew. */
    public void write(Iterable<Term> terms) {
        requireOpen();
        Program rules = new Program(List.of(), List.of(), job.program().rules());
        PreparedRun next = new PreparedRun(
                rules, input -> terms.forEach(term -> input.add(term.inMemory())), job.seed(), settings.ranks());
        if (placement instanceof Placement.Devices devices) {
            for (Device device : devices.devices()) {
                next.obstacle(device.info()).ifPresent(reason -> {
                    throw VitroException.refused(
                            Diagnostic.error(device.info().name() + " cannot hold these terms: " + reason));
                });
            }
        }
        start(next, Optional.empty());
    }

    /**
     * Collective: puts this rank's part in a checkpoint.
     *
     * @hidden
     */
    public void save(CheckpointWriter writer) {
        SavedMemory.write(writer, job, engine, rounds(), trace.flatMap(TraceWriter::mark));
    }

    /** Frees the devices' memory, and ends the trace. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            engine.close();
            trace.ifPresent(TraceWriter::close);
        }
    }

    /** Replaces the engine once the new one stands. */
    private void start(PreparedRun next, Optional<Checkpoint> resumed) {
        // Every rank records its reactions, though only the first has the file.
        Optional<Engine.Trace> listener =
                settings.trace().map(file -> trace.isPresent() ? trace.get() : Engine.Trace.UNHEARD);
        Optional<SavedMemory> saved = resumed.map(SavedMemory::in);
        Engine opened = saved.isPresent()
                ? saved.get().open(resumed.get(), next, placement, listener)
                : next.open(placement, listener);
        if (engine != null) {
            engine.close();
        }
        job = next;
        engine = opened;
        driver = new RunLoop(job, engine, listener);
        earlierRounds = saved.map(SavedMemory::rounds).orElse(0L);
        over = false;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the solution is closed");
        }
    }
}

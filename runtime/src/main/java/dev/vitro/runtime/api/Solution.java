package dev.vitro.runtime.api;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.Checkpoints;
import dev.vitro.runtime.checkpoint.SavedOutput;
import dev.vitro.runtime.format.Counts;
import dev.vitro.runtime.format.PathLock;
import dev.vitro.runtime.gamma.Engines;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.Result;
import dev.vitro.runtime.gamma.engine.RunLoop;
import dev.vitro.runtime.gamma.files.SavedMemory;
import dev.vitro.runtime.gamma.files.TraceWriter;
import dev.vitro.runtime.opencl.Device;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** A Gamma multiset on its devices. */
public final class Solution implements Run {
    private final GammaProgram program;
    private final Settings settings;
    private final Placement placement;
    private final Optional<TraceFile> trace;
    private Optional<Path> ownCheckpoint;
    private long earlierRounds;
    private PreparedRun prepared;
    private Engine engine;
    private RunLoop loop;
    private boolean rewritten;
    private boolean over;
    private boolean closed;

    Solution(GammaProgram program, Settings settings, PreparedRun prepared) {
        this.program = program;
        this.settings = settings;
        ownCheckpoint = settings.resume;
        placement = settings.place(prepared);
        trace = settings.gamma
                .trace
                .filter(file -> settings.ranks.isFirst())
                .map(file -> new TraceFile(file, prepared.program(), settings.resumed));
        try {
            start(prepared, settings.resumed);
        } catch (RuntimeException refusal) {
            trace.ifPresent(TraceFile::close);
            throw refusal;
        }
    }

    /** Reacts for a fraction of a second at most, and no further than the round that makes so many more reactions. */
    public void step(long reactions) {
        long made = reactions();
        long most = settings.gamma.mostReactions();
        over = loop.advanceTowards(made + Math.min(reactions, most - made)) || reactions() >= most;
        commitTrace();
    }

    /** Reacts until no rule can fire, or to the settings' limit. */
    @Override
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
        Optional<String> stopped = loop.run(Math.min(mostReactions, settings.gamma.mostReactions()), () -> {
            commitTrace();
            return stop.getAsBoolean();
        });
        commitTrace();
        over = stopped.isEmpty();
        return stopped;
    }

    /** Whether a step has found that no rule can fire, or has reached the settings' limit. */
    @Override
    public boolean isOver() {
        return over;
    }

    @Override
    public Outcome outcome() {
        Statistics statistics = statistics();
        List<Outcome.Figure> byRule = statistics.rules().stream()
                .<Outcome.Figure>map(rule -> new Outcome.Count(rule.label(), rule.reactions()))
                .toList();
        return new Outcome(
                statistics.device(),
                statistics.schedule(),
                statistics.parts(),
                Counts.of(reactions(), "reaction") + ", leaving " + Counts.of(size(), "term") + ",",
                reactions(),
                "reactions",
                Optional.empty(),
                Optional.empty(),
                List.of(
                        new Outcome.Count("rounds", statistics.rounds()),
                        new Outcome.Count("reactions", reactions()),
                        new Outcome.Count("terms", size()),
                        new Outcome.Group("reactions_by_rule", byRule)));
    }

    /** The reactions since it was opened or last written. */
    public long reactions() {
        requireOpen();
        return loop.reactions();
    }

    /** The number of terms, without {@code frozen}. */
    public long size() {
        requireOpen();
        return loop.terms();
    }

    long rounds() {
        requireOpen();
        return earlierRounds + loop.rounds();
    }

    public Statistics statistics() {
        requireOpen();
        Map<Span, Long> fired = engine.reactions();
        List<Statistics.Rule> rules = new ArrayList<>();
        TraceWriter.labels(prepared.program())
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
        List<Constant> only = settings.gamma.relations();
        Result result = new Result(engine, prepared.plan().names(), Set.copyOf(only), settings.ranks);
        return new Multiset(
                result,
                only,
                only.stream().flatMapToInt(prepared::aritiesOf).max().orElse(0));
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
                taken.add(batch.term((int) row, prepared.plan().names()));
            }
            passed[0] += batch.size();
        });
        taken.removeIf(dev.vitro.frontend.gamma.model.Term.FROZEN::equals);
        return taken.stream().sorted().map(Term::new).toList();
    }

    /** Starts again with these terms alone. Kernels are built for the values that terms can have, so this plans anew. */
    public void write(Iterable<Term> terms) {
        requireOpen();
        Program rules = prepared.program().withoutInits();
        PreparedRun next = new PreparedRun(
                rules, input -> terms.forEach(term -> input.add(term.inMemory())), prepared.seed(), settings.ranks);
        if (placement instanceof Placement.Devices devices) {
            for (Device device : devices.devices()) {
                next.obstacle(device.info()).ifPresent(reason -> {
                    throw VitroException.refused(
                            Diagnostic.error(device.info().name() + " cannot hold these terms: " + reason));
                });
            }
        }
        start(next, Optional.empty());
        rewritten = true;
    }

    /** Not after {@link #write}, whose terms the program's plan may not hold. It first finishes any {@code @once} rule that has begun. */
    @Override
    public void checkpoint(Path folder) {
        if (rewritten) {
            throw new IllegalStateException("a solution that has been written cannot be saved");
        }
        finishOnce().ifPresent(reason -> {
            throw VitroException.failed(
                    Diagnostic.error("cannot save part of a `@once` rule, nor finish it: " + reason));
        });
        PathLock lock = PathLock.onFolder(folder);
        try (lock) {
            save(program.checkpointsIn(folder, settings, ownCheckpoint));
        }
        ownCheckpoint = Optional.of(folder);
    }

    /** Collective: whether saving it now would first have to fire the rest of a {@code @once} rule. */
    boolean owesOnce() {
        return engine.owesOnce();
    }

    /** Collective: fires that rest, and gives why it cannot, if so. */
    Optional<String> finishOnce() {
        Optional<String> obstacle = loop.finishOnce();
        commitTrace();
        return obstacle;
    }

    /** Collective. A checkpoint does not say which matches have fired, so no {@code @once} rule may be under way. */
    void save(Checkpoints checkpoints) {
        Optional<SavedOutput> traced = trace.flatMap(file -> file.sync(checkpoints.folder()));
        checkpoints.save(writer -> SavedMemory.write(writer, prepared, engine, rounds(), traced));
        traced.ifPresent(saved -> trace.orElseThrow().markSaved(saved));
    }

    /** Frees the devices' memory, and ends the trace. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            engine.close();
            trace.ifPresent(TraceFile::close);
        }
    }

    /** Replaces the engine once the new one stands. */
    private void start(PreparedRun next, Optional<Checkpoint> resumed) {
        // Every rank records its reactions, though only the first has the file.
        Optional<Engine.Trace> listener =
                settings.gamma.trace.map(file -> trace.isPresent() ? trace.get().writer() : Engine.Trace.UNHEARD);
        Engine opened = resumed.isPresent()
                ? Engines.resume(resumed.get(), next, placement, listener)
                : Engines.open(next, placement, listener);
        if (engine != null) {
            engine.close();
        }
        prepared = next;
        engine = opened;
        loop = new RunLoop(prepared, engine, listener);
        earlierRounds = resumed.map(SavedMemory::in).map(SavedMemory::rounds).orElse(0L);
        over = false;
    }

    private void commitTrace() {
        if (trace.isPresent() && loop.rounds() > 0) {
            trace.get().commit();
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the solution is closed");
        }
    }
}

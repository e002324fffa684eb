package dev.vitro.runtime.api;

import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.Driver;
import dev.vitro.runtime.gamma.Engine;
import dev.vitro.runtime.gamma.Job;
import dev.vitro.runtime.gamma.Result;
import dev.vitro.runtime.gamma.spread.SavedMemory;
import dev.vitro.runtime.opencl.Device;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A Gamma multiset on its devices, for one thread at a time. */
public final class Solution implements AutoCloseable {
    private final Placement placement;
    private Job job;
    private Engine engine;
    private Driver driver;
    private boolean over;
    private boolean closed;

    /** @hidden */
    public Solution(Job job, Placement placement, Optional<Engine.Trace> trace, Optional<Checkpoint> resumed) {
        this.placement = placement;
        start(job, trace, resumed);
    }

    static Solution open(Program bound, Settings settings, Iterable<Term> terms) {
        Job job = job(bound, terms, settings.seed());
        return new Solution(job, settings.place(job::obstacle), Optional.empty(), Optional.empty());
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

    /** A copy of the terms, without {@code frozen}, in the order of a run's output. */
    public List<Term> read() {
        requireOpen();
        Result result = new Result(engine, job.plan().names(), Set.of(), Communicator.ALONE);
        if (result.unmade() > 0) {
            throw VitroException.failed(Diagnostic.error("there is no room to make all the terms of `@init`"));
        }
        List<Term> terms = new ArrayList<>();
        result.forEach(batch -> batch.list(result.names()).forEach(term -> terms.add(new Term(term))));
        return terms;
    }

    /** Starts again with these terms alone. Kernels are built for the values that terms can have, so this plans anew. */
    public void write(Iterable<Term> terms) {
        requireOpen();
        Job next = job(new Program(List.of(), List.of(), job.program().rules()), terms, job.seed());
        if (placement instanceof Placement.Devices devices) {
            for (Device device : devices.devices()) {
                next.obstacle(device.info()).ifPresent(reason -> {
                    throw VitroException.refused(
                            Diagnostic.error(device.info().name() + " cannot hold these terms: " + reason));
                });
            }
        }
        start(next, Optional.empty(), Optional.empty());
    }

    /** Frees the devices' memory. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            engine.close();
        }
    }

    /** @hidden */
    public Engine engine() {
        return engine;
    }

    /** @hidden */
    public Driver driver() {
        return driver;
    }

    private static Job job(Program bound, Iterable<Term> terms, long seed) {
        return new Job(bound, input -> terms.forEach(term -> input.add(term.inMemory())), seed, Communicator.ALONE);
    }

    /** Replaces the engine once the new one stands. */
    private void start(Job next, Optional<Engine.Trace> trace, Optional<Checkpoint> resumed) {
        Engine opened = resumed.map(saved -> SavedMemory.in(saved).open(saved, next, placement, trace))
                .orElseGet(() -> next.open(placement, trace));
        if (engine != null) {
            engine.close();
        }
        job = next;
        engine = opened;
        driver = new Driver(job, engine, trace);
        over = false;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the solution is closed");
        }
    }
}

package dev.vitro.runtime.caos;

import dev.vitro.frontend.caos.model.Evaluator;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.Monitor;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Steps an engine to the end of its run, and tells a listener what the observers see. */
public final class Driver {
    /** Long enough to hide the wait between batches, and short enough for Ctrl-C and the progress bar. */
    private static final double BATCH_SECONDS = 0.15;

    private static final int GROWTH = 16;
    private static final int MOST_PROBES = 1 << 14;

    /** Receives observations in time order. */
    public interface Listener {
        /** The values of the entries. */
        void row(Observer.Series series, int timestep, List<Value> values);

        /** The engine stands at the time step of the frame. */
        void frame(Observer.Snapshot snapshot, Engine engine);

        /** Called about once a batch, and no more often. */
        default void flush() {}
    }

    private final Engine engine;
    private final Listener listener;
    private final List<Observer.Series> series;
    private final List<Observer.Snapshot> snapshots;
    private final List<Observer.Until> untils;
    private Setup setup;

    /** The first time step whose observers have not been tested. */
    private long unobserved;

    private long batch = 1;
    private boolean untilHolds;

    /** The engine is at time step 0. */
    public Driver(Setup setup, Engine engine, Listener listener) {
        this.setup = setup;
        this.engine = engine;
        this.listener = listener;
        series = observers(Observer.Series.class);
        snapshots = observers(Observer.Snapshot.class);
        untils = observers(Observer.Until.class);
    }

    /** Whether the run came to its end, and was not stopped by the monitor. */
    public boolean run(Monitor monitor) {
        long flushed = System.nanoTime();
        while (unobserved <= setup.timesteps()) {
            if (engine.ranks().any(monitor.stopRequested())) {
                return false;
            }
            int from = engine.timestep();
            long started = System.nanoTime();
            if (untils.isEmpty()) {
                long stride = engine.stride();
                observeUpTo((int) Math.min(setup.timesteps(), from + Math.max(1, batch / stride) * stride));
            } else {
                testUntils();
                observeUpTo(engine.timestep());
            }
            long now = System.nanoTime();
            int made = engine.timestep() - from;
            // Ranks must agree on the batches, and each has its own clock.
            batch = engine.ranks().min((long)
                    Math.max(1, Math.min(made * BATCH_SECONDS * 1e9 / (now - started + 1), (double) made * GROWTH)));
            if (now - flushed > BATCH_SECONDS * 1e9 / 2) {
                listener.flush();
                flushed = now;
            }
            monitor.progress("steps", engine.timestep(), OptionalLong.of(setup.timesteps()), "");
        }
        return true;
    }

    /** Makes one step at most, since a state after the last must never be computed: it might hold a fault. */
    private void testUntils() {
        int timestep = (int) unobserved;
        List<Engine.Probe> probes = new ArrayList<>();
        for (Observer.Until until : untils) {
            probes.add(new Engine.Probe(timestep, until));
        }
        engine.advance(timestep, probes, this::answer);
        if (untilHolds) {
            engine.endHere();
            setup = setup.withTimesteps(timestep);
        }
    }

    /** Advances in one call to the engine, which ends at {@code limit} or at an earlier snapshot. */
    private void observeUpTo(int limit) {
        List<Engine.Probe> probes = new ArrayList<>();
        List<Observer.Snapshot> frames = new ArrayList<>();
        long first = unobserved;
        if (series.isEmpty() && snapshots.isEmpty()) {
            unobserved = limit + 1L;
        }
        while (unobserved <= limit && frames.isEmpty() && !isFull(probes)) {
            int planned = probes.size();
            try {
                plan((int) unobserved, probes, frames);
            } catch (VitroException faultInCondition) {
                if (unobserved == first) {
                    throw faultInCondition;
                }
                // The steps before it are observed first; the next batch starts with the fault.
                probes.subList(planned, probes.size()).clear();
                frames.clear();
                break;
            }
            unobserved++;
        }
        int target = (int) (unobserved - 1);
        if (target > engine.timestep() || !probes.isEmpty()) {
            engine.advance(target, probes, this::answer);
        }
        for (Observer.Snapshot snapshot : frames) {
            listener.frame(snapshot, engine);
        }
    }

    private boolean isFull(List<Engine.Probe> probes) {
        return probes.size() >= MOST_PROBES && (unobserved - 1 - engine.timestep()) % engine.stride() == 0;
    }

    private void plan(int timestep, List<Engine.Probe> probes, List<Observer.Snapshot> frames) {
        Evaluator now = new Evaluator(setup, timestep, List.of());
        for (Observer.Series observer : series) {
            if (now.holds(observer.when())) {
                probes.add(new Engine.Probe(timestep, observer));
            }
        }
        for (Observer.Snapshot observer : snapshots) {
            if (now.holds(observer.when())) {
                frames.add(observer);
            }
        }
    }

    private void answer(Engine.Probe probe, List<Value> totals) {
        Evaluator evaluator = new Evaluator(setup, probe.timestep(), totals);
        if (probe.observer() instanceof Observer.Series observer) {
            List<Value> values = new ArrayList<>(observer.entries().size());
            for (Observer.Entry entry : observer.entries()) {
                values.add(evaluator.value(entry.value()));
            }
            listener.row(observer, probe.timestep(), values);
        } else {
            untilHolds = untilHolds || evaluator.holds(((Observer.Until) probe.observer()).condition());
        }
    }

    private <T extends Observer> List<T> observers(Class<T> kind) {
        return setup.program().observers().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }
}

package dev.vitro.runtime.caos.engine;

import dev.vitro.frontend.caos.model.Evaluator;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.Monitor;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Steps an engine to the end of its run, and tells a listener what the observers see. */
public final class Driver {
    /** Long enough to hide the wait between batches, and short enough for Ctrl-C and the progress bar. */
    private static final double BATCH_SECONDS = 0.15;

    private static final int GROWTH = 16;
    /** The batch in which an {@code until} holds is made twice. */
    private static final int GROWTH_WITH_UNTIL = 2;

    private static final int MOST_PROBES = 1 << 14;

    /** Receives observations in time order. */
    public interface Listener {
        /** The values of the entries. */
        void row(Observer.Series series, int timestep, List<Value> values);

        /** The engine stands at the time step of the frame. */
        void frame(Observer.Snapshot snapshot, Engine engine);

        /** The engine stands at the time step of the rows. */
        default void roster(Observer.Roster roster, Engine engine) {}

        /** If not, the steps are not cut short at snapshots, nor at observers by group. */
        default boolean takesFrames() {
            return true;
        }

        /** Called about once a batch, and no more often. */
        default void flush() {}
    }

    /** Saves checkpoints. */
    public interface Saves {
        Saves NONE = engine -> {};

        /** The listener has seen all that comes before the engine's time step, and nothing else. */
        void save(Engine engine);

        /** The first later time step at which to save. */
        default long dueAfter(int timestep) {
            return Long.MAX_VALUE;
        }
    }

    private final Engine engine;
    private final Listener listener;
    private final List<Observer.Series> series;
    private final Map<Observer.Series, Expr> schedules = new IdentityHashMap<>();
    private final List<Observer.Snapshot> snapshots;
    private final List<Observer.Roster> rosters;
    private final List<Observer.Until> untils;
    private Setup setup;

    private long batch = 1;
    private boolean untilHolds;
    private Optional<String> objection = Optional.empty();

    /** The engine's time step has not been observed yet. */
    public Driver(Setup setup, Engine engine, Listener listener) {
        this.setup = setup;
        this.engine = engine;
        this.listener = listener;
        series = observers(Observer.Series.class).stream()
                .filter(each -> each.grouping().isEmpty() || listener.takesFrames())
                .toList();
        series.forEach(each -> schedules.put(each, each.schedule()));
        snapshots = listener.takesFrames() ? observers(Observer.Snapshot.class) : List.of();
        rosters = listener.takesFrames() ? observers(Observer.Roster.class) : List.of();
        untils = observers(Observer.Until.class);
    }

    /** Whether the run came to its end, and was not stopped by the monitor. */
    public boolean run(Monitor monitor) {
        return run(monitor, Saves.NONE);
    }

    /** The same, with the run saved when that is due, and where it ends or stops. */
    public boolean run(Monitor monitor, Saves saves) {
        long flushed = System.nanoTime();
        long due = saves.dueAfter(engine.timestep());
        while (true) {
            int from = engine.timestep();
            boolean stopped = engine.ranks().any(monitor.stopRequested());
            if (!stopped && !untils.isEmpty()) {
                testUntils();
            }
            // A time step is saved before it is observed, as a resumed run may be longer and observe it otherwise.
            if (stopped || from == due || from == setup.timesteps()) {
                saves.save(engine);
                due = saves.dueAfter(from);
            }
            if (stopped) {
                return false;
            }
            long started = System.nanoTime();
            long stride = engine.stride();
            long steps = makesBatches() ? Math.max(1, batch / stride) * stride : 1;
            observeBefore((int) Math.min(Math.min(setup.timesteps(), due), from + steps));
            if (from == setup.timesteps()) {
                return true;
            }
            long now = System.nanoTime();
            int made = engine.timestep() - from;
            // Ranks must agree on the batches, and each has its own clock.
            batch = engine.ranks().min((long) Math.max(
                    1,
                    Math.min(
                            made * BATCH_SECONDS * 1e9 / (now - started + 1),
                            (double) made * (untils.isEmpty() ? GROWTH : GROWTH_WITH_UNTIL))));
            if (now - flushed > BATCH_SECONDS * 1e9 / 2) {
                listener.flush();
                flushed = now;
            }
            monitor.progress("steps", engine.timestep(), OptionalLong.of(setup.timesteps()), "");
        }
    }

    /**
     * For a caller that sets its own pace: steps to {@code limit} or to the run's end. The last time step is observed
     * too, and once more by the next call.
     *
     * @return whether the run has ended
     */
    public boolean advanceTo(int limit) {
        long steps = 1;
        for (boolean last = false; !last; ) {
            if (!untils.isEmpty()) {
                testUntils();
            }
            int from = engine.timestep();
            int end = Math.min(limit, setup.timesteps());
            last = from >= end;
            observeBefore(last ? from : untils.isEmpty() ? end : (int) Math.min(end, from + steps));
            steps = makesBatches() ? Math.min(steps * GROWTH_WITH_UNTIL, MOST_PROBES) : 1;
        }
        return engine.timestep() >= setup.timesteps();
    }

    /** The message of the first {@code until} that has one and held when the run ended. */
    public Optional<String> objection() {
        return objection;
    }

    /** If not, a state after the last must never be computed: it might hold a fault. */
    private boolean makesBatches() {
        return untils.isEmpty() || engine.looksAhead();
    }

    private void testUntils() {
        List<Engine.Probe> probes = new ArrayList<>();
        planUntils(engine.timestep(), probes);
        engine.advance(engine.timestep(), probes, this::answer);
        if (untilHolds) {
            engine.endHere();
            setup = setup.withTimesteps(engine.timestep());
        }
    }

    /**
     * Observes the present time step, and advances to {@code limit} or to an earlier snapshot, observing the steps before
     * that. Leaving the last to the next batch keeps the batches' lengths, which follow the clock, out of the order in
     * which real numbers are summed.
     */
    private void observeBefore(int limit) {
        List<Engine.Probe> probes = new ArrayList<>();
        List<Observer> frames = new ArrayList<>();
        plan(engine.timestep(), probes, frames);
        if (!frames.isEmpty()) {
            advance(engine.timestep(), probes);
            frames.forEach(this::show);
            probes.clear();
        }
        int target = limit == engine.timestep()
                        || series.isEmpty() && snapshots.isEmpty() && rosters.isEmpty() && untils.isEmpty()
                ? limit
                : engine.timestep() + 1;
        while (target < limit && !isFull(probes, target) && planInPassing(target, probes)) {
            target++;
        }
        advance(target, probes);
    }

    private void show(Observer observer) {
        if (observer instanceof Observer.Snapshot snapshot) {
            listener.frame(snapshot, engine);
        } else if (observer instanceof Observer.Series table) {
            for (List<Value> totals : Groups.of(table.grouping().orElseThrow(), engine, Box.whole(setup.extents()))) {
                answer(new Engine.Probe(engine.timestep(), table), totals);
            }
        } else {
            listener.roster((Observer.Roster) observer, engine);
        }
    }

    private void advance(int target, List<Engine.Probe> probes) {
        if (!untils.isEmpty() && target > engine.timestep() + 1) {
            engine.advanceUntil(target, probes, (probe, totals) -> {
                answer(probe, totals);
                return untilHolds;
            });
        } else if (target > engine.timestep() || !probes.isEmpty()) {
            engine.advance(target, probes, this::answer);
        }
    }

    private boolean isFull(List<Engine.Probe> probes, int target) {
        return probes.size() >= MOST_PROBES && (target - engine.timestep()) % engine.stride() == 0;
    }

    /** Adds a time step's probes, unless it must start a batch: for a snapshot, or for a fault in a condition. */
    private boolean planInPassing(int timestep, List<Engine.Probe> probes) {
        int planned = probes.size();
        List<Observer> frames = new ArrayList<>();
        boolean passes;
        try {
            planUntils(timestep, probes);
            plan(timestep, probes, frames);
            passes = frames.isEmpty();
        } catch (VitroException faultInCondition) {
            passes = false;
        }
        if (!passes) {
            probes.subList(planned, probes.size()).clear();
        }
        return passes;
    }

    private void planUntils(int timestep, List<Engine.Probe> probes) {
        for (Observer.Until until : untils) {
            probes.add(new Engine.Probe(timestep, until));
        }
    }

    private void plan(int timestep, List<Engine.Probe> probes, List<Observer> frames) {
        Evaluator now = new Evaluator(setup, timestep);
        for (Observer.Series observer : series) {
            if (!now.holds(schedules.get(observer))) {
                continue;
            } else if (observer.grouping().isPresent()) {
                frames.add(observer);
            } else {
                probes.add(new Engine.Probe(timestep, observer));
            }
        }
        for (Observer.Roster observer : rosters) {
            if (now.holds(observer.when())) {
                frames.add(observer);
            }
        }
        for (Observer.Snapshot observer : snapshots) {
            if (now.holds(observer.when())) {
                frames.add(observer);
            }
        }
    }

    private void answer(Engine.Probe probe, List<Value> totals) {
        Evaluator evaluator = new Evaluator(
                setup,
                probe.timestep(),
                totals,
                totals.subList(totals.size() - setup.program().globalValues(), totals.size()));
        if (probe.observer() instanceof Observer.Series observer) {
            if (!evaluator.holds(observer.when())) {
                return;
            }
            List<Value> values = new ArrayList<>(observer.entries().size());
            for (Observer.Entry entry : observer.entries()) {
                values.add(evaluator.entry(entry));
            }
            listener.row(observer, probe.timestep(), values);
        } else {
            Observer.Until until = (Observer.Until) probe.observer();
            boolean matters =
                    !untilHolds || objection.isEmpty() && until.message().isPresent();
            if (matters && evaluator.holds(until.condition())) {
                untilHolds = true;
                objection = until.message().map(message -> message + " (at time step " + probe.timestep() + ")");
            }
        }
    }

    private <T extends Observer> List<T> observers(Class<T> kind) {
        return setup.program().observers().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }
}

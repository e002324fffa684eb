package dev.vitro.runtime.api;

import dev.vitro.runtime.Monitor;
import java.util.EnumMap;
import java.util.Map;
import java.util.OptionalLong;

/** Times a run's phases, and passes everything on to another monitor. */
final class Stopwatch implements Monitor {
    private final Monitor next;
    private final Map<Phase, Double> seconds = new EnumMap<>(Phase.class);
    private Phase phase = Phase.CHECK;
    private long since = System.nanoTime();

    Stopwatch(Monitor next, double checkSeconds) {
        this.next = next;
        seconds.put(phase, checkSeconds);
    }

    @Override
    public void enter(Phase entered) {
        next.enter(entered);
        lap();
        phase = entered;
    }

    @Override
    public void progress(String unit, long done, OptionalLong total, String detail) {
        next.progress(unit, done, total, detail);
    }

    @Override
    public boolean stopRequested() {
        return next.stopRequested();
    }

    /** Up to now, for the phases that were entered. */
    Map<Phase, Double> seconds() {
        lap();
        return new EnumMap<>(seconds);
    }

    private void lap() {
        long now = System.nanoTime();
        seconds.put(phase, seconds.getOrDefault(phase, 0.0) + (now - since) / 1e9);
        since = now;
    }
}

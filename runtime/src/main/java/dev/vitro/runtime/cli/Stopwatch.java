package dev.vitro.runtime.cli;

import dev.vitro.runtime.Monitor;
import java.util.EnumMap;
import java.util.Map;

/** The time that a command has spent in each phase. */
final class Stopwatch {
    private final Map<Monitor.Phase, Double> seconds = new EnumMap<>(Monitor.Phase.class);
    private Monitor.Phase phase = Monitor.Phase.CHECK;
    private long since = System.nanoTime();

    void enter(Monitor.Phase next) {
        long now = System.nanoTime();
        seconds.put(phase, seconds.getOrDefault(phase, 0.0) + (now - since) / 1e9);
        phase = next;
        since = now;
    }

    /** Up to now, for the phases that were entered. */
    Map<Monitor.Phase, Double> seconds() {
        enter(phase);
        return new EnumMap<>(seconds);
    }
}

package dev.vitro.runtime.gamma.engine;

import java.util.List;
import java.util.Optional;

/**
 * Opens a run's engines on one device.
 *
 * @param device as {@link Engine#device} gives it
 * @param schedule as {@link Engine#schedule} gives it
 */
public record EngineFactory(String device, String schedule, Opener opener) {
    /** Makes an empty engine, which will generate some ranges of {@code @init}. */
    public interface Opener {
        SingleDeviceEngine open(List<InitRange> unmade, long seed, Optional<Engine.Trace> trace);
    }
}

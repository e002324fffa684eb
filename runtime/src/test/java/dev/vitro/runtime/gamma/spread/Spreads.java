package dev.vitro.runtime.gamma.spread;

import dev.vitro.runtime.Placement;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.Engine;
import dev.vitro.runtime.gamma.Job;
import dev.vitro.runtime.gamma.Stretch;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;

/** Reference engines as sites that are told they have little room, so that small programs need every arrangement. */
public final class Spreads {
    private Spreads() {}

    /** See {@link Capacity}. */
    public static Engine open(Job job, int sites, long few, long most, Optional<Engine.Trace> trace) {
        return new SpreadEngine(
                job,
                Collections.nCopies(sites, new Placement.Reference()),
                Communicator.ALONE,
                trace,
                new SpreadEngine.Start(job.takeGiven(), Stretch.all(job.plan()), Map.of()),
                new Capacity(few, most));
    }
}

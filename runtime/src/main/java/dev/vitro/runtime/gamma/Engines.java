package dev.vitro.runtime.gamma;

import dev.vitro.runtime.Placement;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.gamma.distributed.SavedMemory;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import java.util.Optional;

/** Opens the engine that a placement asks for. */
public final class Engines {
    private Engines() {}

    /** Collective: an engine that holds the initial memory. Every rank passes a trace or none, and rank 0's hears. */
    public static Engine open(PreparedRun run, Placement placement, Optional<Engine.Trace> trace) {
        return run.open(placement, trace);
    }

    /** Collective: an engine that goes on from a checkpoint. */
    public static Engine resume(
            Checkpoint checkpoint, PreparedRun run, Placement placement, Optional<Engine.Trace> trace) {
        return SavedMemory.in(checkpoint).open(checkpoint, run, placement, trace);
    }

    /** The plan, and the OpenCL that the first device may build. */
    public static String emit(PreparedRun run, Placement.Devices placement, boolean traced) {
        return run.emit(placement, traced);
    }
}

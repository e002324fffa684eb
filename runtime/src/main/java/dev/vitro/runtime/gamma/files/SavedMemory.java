package dev.vitro.runtime.gamma.files;

import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.CheckpointWriter;
import dev.vitro.runtime.checkpoint.SavedOutput;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.InputSummary;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import java.util.List;
import java.util.Optional;

/** A Gamma run in a checkpoint. */
public record SavedMemory(long rounds, List<Long> reactions, Optional<SavedOutput> trace) {
    public static SavedMemory in(Checkpoint checkpoint) {
        var saved = dev.vitro.runtime.gamma.distributed.SavedMemory.in(checkpoint);
        return new SavedMemory(saved.rounds(), saved.reactions(), saved.trace());
    }

    public static InputSummary inputSummaryIn(Checkpoint checkpoint) {
        return dev.vitro.runtime.gamma.distributed.SavedMemory.surveyIn(checkpoint);
    }

    public static void write(
            CheckpointWriter writer, PreparedRun run, Engine engine, long rounds, Optional<SavedOutput> trace) {
        dev.vitro.runtime.gamma.distributed.SavedMemory.write(writer, run, engine, rounds, trace);
    }
}

package dev.vitro.runtime.caos;

import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.CheckpointWriter;
import dev.vitro.runtime.checkpoint.SavedOutput;
import dev.vitro.runtime.format.Unpacker;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What a checkpoint says of a CAOS run, beside its cells.
 *
 * @param timestep at which the cells stand; it has not been observed yet
 * @param infiles as {@code --infile} took them
 * @param output absent if the run has no folder yet
 */
public record SavedRun(
        List<Integer> extents, int timesteps, int timestep, List<String> infiles, Optional<SavedOutput> output) {
    private static final String PART = "run";

    public static SavedRun in(Checkpoint checkpoint) {
        Unpacker in = checkpoint.note(PART);
        return new SavedRun(
                in.numbers().stream().map(Long::intValue).toList(),
                (int) in.number(),
                (int) in.number(),
                in.list(Unpacker::text),
                in.list(SavedOutput::readFrom).stream().findFirst());
    }

    /** The settings of the resumed run, which may change its length only. */
    Overrides resumed(Overrides asked) {
        if (asked.extents().isPresent() && !asked.extents().get().equals(extents)) {
            throw VitroException.refused(Diagnostic.error(
                            "--dimsizes disagrees with the checkpoint, whose grid is " + Spelling.ofSize(extents))
                    .withHelp("leave it out: a resumed run keeps its sizes"));
        }
        if (asked.timesteps().orElse(timesteps) < timestep) {
            throw VitroException.refused(
                    Diagnostic.error("the checkpoint is at time step " + timestep + ", beyond --timesteps")
                            .withHelp("--timesteps counts from the start of the first run"));
        }
        return new Overrides(
                asked.parameters(),
                Optional.of(extents),
                OptionalInt.of(asked.timesteps().orElse(timesteps)),
                asked.seed());
    }

    void writeTo(CheckpointWriter writer) {
        writer.note(
                PART,
                out -> out.numbers(extents)
                        .number(timesteps)
                        .number(timestep)
                        .list(infiles, out::text)
                        .list(output.stream().toList(), files -> files.writeTo(out)));
    }
}

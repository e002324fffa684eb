package dev.vitro.runtime.caos.saved;

import dev.vitro.frontend.caos.model.Precision;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.CheckpointWriter;
import dev.vitro.runtime.checkpoint.SavedOutput;
import dev.vitro.runtime.format.Unpacker;
import dev.vitro.runtime.format.gis.Georeference;
import java.util.List;
import java.util.Optional;

/**
 * What a checkpoint says of a CAOS run, beside its cells.
 *
 * @param timestep at which the cells stand; it has not been observed yet
 * @param infiles as {@code --infile} took them, if the run is yet to read them
 * @param output absent if the run has no folder yet
 */
public record SavedRun(
        List<Integer> extents,
        int timesteps,
        int timestep,
        List<String> infiles,
        Optional<SavedOutput> output,
        int streamOffset,
        Precision precision,
        boolean fastMath,
        Optional<Georeference> georeference) {
    private static final String PART = "run";

    public SavedRun(
            Setup setup,
            boolean fastMath,
            Optional<Georeference> georeference,
            int timestep,
            List<String> infiles,
            Optional<SavedOutput> output) {
        this(
                setup.extents(),
                setup.timesteps(),
                timestep,
                infiles,
                output,
                setup.streamOffset(),
                setup.program().precision(),
                fastMath,
                georeference);
    }

    /** Format 1 ends after the output. */
    public static SavedRun in(Checkpoint checkpoint) {
        Unpacker in = checkpoint.note(PART);
        return new SavedRun(
                in.numbers().stream().map(Long::intValue).toList(),
                (int) in.number(),
                (int) in.number(),
                in.list(Unpacker::text),
                in.list(SavedOutput::readFrom).stream().findFirst(),
                in.hasMore() ? (int) in.number() : 0,
                in.hasMore() && in.truth() ? Precision.SINGLE : Precision.DOUBLE,
                in.hasMore() && in.truth(),
                in.hasMore() ? in.list(Georeference::readFrom).stream().findFirst() : Optional.empty());
    }

    public void writeTo(CheckpointWriter writer) {
        writer.note(
                PART,
                out -> out.numbers(extents)
                        .number(timesteps)
                        .number(timestep)
                        .list(infiles, out::text)
                        .list(output.stream().toList(), files -> files.writeTo(out))
                        .number(streamOffset)
                        .truth(precision == Precision.SINGLE)
                        .truth(fastMath)
                        .list(georeference.stream().toList(), place -> place.writeTo(out)));
    }
}

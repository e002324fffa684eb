package dev.vitro.runtime.caos.saved;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.runtime.caos.GridArray;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.CheckpointWriter;
import dev.vitro.runtime.checkpoint.Piece;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The grid in a checkpoint: a part for each field, whose pieces are boxes of values as a snapshot would hold them. */
public final class SavedGrid {
    private static final int PIECE_BYTES = 4 << 20;

    private SavedGrid() {}

    /** The state of a resumed run. Each rank checks a share of the pieces. */
    public static InitialState read(Checkpoint checkpoint, Program program, int timestep, Communicator ranks) {
        Map<Field, InitialState.Values> values = new LinkedHashMap<>();
        for (Field field : Field.of(program)) {
            Optional<Range> planned = checkpoint.pieces(rangeOf(field.toString())).stream()
                    .map(Piece::label)
                    .map(label ->
                            new Range(label.get(0), label.get(1), label.get(2).intValue()))
                    .findFirst();
            values.put(field, new SavedValues(checkpoint, partOf(field.toString()), field.type(), planned, ranks));
        }
        return new InitialState(
                values,
                false,
                timestep,
                SavedAgents.read(checkpoint, program, ranks),
                SavedGlobals.read(checkpoint, program));
    }

    /** Collective: saves the run with this rank's cells and agents. */
    public static void write(SavedRun run, Engine engine, Setup setup, CheckpointWriter writer, HostMemory memory) {
        run.writeTo(writer);
        if (engine.ranks().isFirst()) {
            SavedDatasets.write(setup, writer);
        }
        SavedGlobals.write(engine.globals(), writer);
        SavedAgents.write(engine, setup.program(), writer);
        List<GridArray> fields = GridArray.fieldsOf(setup.program());
        for (int number = 0; number < fields.size(); number++) {
            GridArray field = fields.get(number);
            int size = field.type().bytes();
            engine.planned(number)
                    .filter(range -> engine.ranks().isFirst())
                    .ifPresent(range -> writer.add(
                            rangeOf(field.name()),
                            List.of(range.lo(), range.hi(), (long) range.shift()),
                            ByteBuffer.allocate(0)));
            for (Box block :
                    engine.held(Box.whole(setup.extents())).get(engine.ranks().rank())) {
                for (Box slab : block.slabs(PIECE_BYTES / size)) {
                    ByteBuffer values = memory.of((int) slab.cells() * size);
                    field.reader().read(engine, slab, values);
                    writer.add(partOf(field.name()), SavedValues.labelOf(slab), values.flip());
                }
            }
        }
    }

    /** A part without bytes, whose label is what a device's kernels were built for. */
    private static String rangeOf(String field) {
        return "range " + field;
    }

    private static String partOf(String field) {
        return "cells " + field;
    }
}

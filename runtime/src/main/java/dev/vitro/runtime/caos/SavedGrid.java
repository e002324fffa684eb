package dev.vitro.runtime.caos;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.CheckpointWriter;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The grid in a checkpoint: a part for each field, whose pieces are boxes of values as a snapshot would hold them. */
final class SavedGrid {
    private static final int PIECE_BYTES = 4 << 20;

    private final Observer.Snapshot fields;

    SavedGrid(Program program) {
        List<Observer.Entry> entries = new ArrayList<>();
        for (Field field : Field.of(program)) {
            Span span = field.attribute().span();
            Expr element = new Expr.Literal(Type.Basic.INT, new Value.Int(field.element()));
            Optional<Expr.Index> index = field.attribute().length().isPresent()
                    ? Optional.of(new Expr.Index(element, span))
                    : Optional.empty();
            entries.add(new Observer.Entry(
                    field.toString(), new Expr.AttributeValue(field.attribute(), index, Optional.empty()), span));
        }
        fields = new Observer.Snapshot(
                "checkpoint",
                new Expr.Literal(Type.Basic.BOOL, new Value.Int(0)),
                entries,
                program.axes().get(0).span());
    }

    /** The state of a resumed run. Each rank checks a share of the pieces. */
    static InitialState read(Checkpoint checkpoint, Program program, int timestep, Communicator ranks) {
        Map<Field, InitialState.Values> values = new LinkedHashMap<>();
        for (Field field : Field.of(program)) {
            values.put(field, new SavedValues(checkpoint, partOf(field.toString()), field.type(), ranks));
        }
        return new InitialState(values, false, timestep, SavedAgents.read(checkpoint, program));
    }

    Observer.Snapshot fields() {
        return fields;
    }

    /** The set-up for an engine that can show every field: one with a snapshot of them, which is never due. */
    Setup shownIn(Setup setup) {
        return new Setup(
                setup.program().withObserver(fields),
                setup.parameters(),
                setup.firstCoordinates(),
                setup.extents(),
                setup.timesteps(),
                setup.seed());
    }

    void write(Engine engine, Box grid, CheckpointWriter writer) {
        ByteBuffer values = Buffer.onHost((int) Math.min(PIECE_BYTES, grid.cells() * Double.BYTES));
        for (Observer.Entry field : fields.entries()) {
            for (Box block : engine.held(grid)) {
                for (Box slab : block.slabs(PIECE_BYTES / field.value().type().bytes())) {
                    engine.read(field, slab, values.clear());
                    writer.add(partOf(field.name()), SavedValues.labelOf(slab), values.flip());
                }
            }
        }
    }

    private static String partOf(String field) {
        return "cells " + field;
    }
}

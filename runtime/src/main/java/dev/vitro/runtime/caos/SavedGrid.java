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
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.CheckpointWriter;
import dev.vitro.runtime.checkpoint.Piece;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.HostMemory;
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
    private final HostMemory memory = new HostMemory();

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
            Optional<Range> planned = checkpoint.pieces(rangeOf(field.toString())).stream()
                    .map(Piece::label)
                    .map(label ->
                            new Range(label.get(0), label.get(1), label.get(2).intValue()))
                    .findFirst();
            values.put(field, new SavedValues(checkpoint, partOf(field.toString()), field.type(), planned, ranks));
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
        for (int number = 0; number < fields.entries().size(); number++) {
            Observer.Entry field = fields.entries().get(number);
            int size = field.value().type().bytes();
            engine.planned(number)
                    .filter(range -> engine.ranks().isFirst())
                    .ifPresent(range -> writer.add(
                            rangeOf(field.name()),
                            List.of(range.lo(), range.hi(), (long) range.shift()),
                            ByteBuffer.allocate(0)));
            for (Box block : engine.held(grid).get(engine.ranks().rank())) {
                for (Box slab : block.slabs(PIECE_BYTES / size)) {
                    ByteBuffer values = memory.of((int) slab.cells() * size);
                    engine.read(field, slab, values);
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

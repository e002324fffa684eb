package dev.vitro.runtime.caos.saved;

import dev.vitro.frontend.caos.model.DatasetValues;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.CheckpointWriter;
import dev.vitro.runtime.checkpoint.Piece;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The tables that files supplied, in a checkpoint, so that a resumed run needs the files no more. */
public final class SavedDatasets {
    private static final int PIECE_VALUES = 1 << 19;

    private SavedDatasets() {}

    /** Those that the checkpoint has: none if it has no state. */
    public static Map<Symbol.Dataset, DatasetValues> read(Checkpoint checkpoint, Program program) {
        Map<Symbol.Dataset, DatasetValues> all = new HashMap<>();
        for (Symbol.Dataset dataset : program.datasets()) {
            List<Piece> pieces = checkpoint.pieces(partOf(dataset));
            DoubleBuffer values = DoubleBuffer.allocate(
                    pieces.stream().mapToInt(Piece::length).sum() / Double.BYTES);
            pieces.forEach(piece -> values.put(checkpoint.read(piece).rewind().asDoubleBuffer()));
            if (!pieces.isEmpty()) {
                all.put(dataset, new DatasetValues(dataset, values.array()));
            }
        }
        return all;
    }

    /** For one rank alone to call. */
    static void write(Setup setup, CheckpointWriter writer) {
        for (Symbol.Dataset dataset : setup.program().datasets()) {
            DoubleBuffer values = setup.datasets().get(dataset).numbers();
            for (int first = 0; first < values.limit(); first += PIECE_VALUES) {
                int count = Math.min(PIECE_VALUES, values.limit() - first);
                ByteBuffer bytes = ByteBuffer.allocate(count * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
                bytes.asDoubleBuffer().put(values.slice(first, count));
                writer.add(partOf(dataset), List.of(), bytes);
            }
        }
    }

    private static String partOf(Symbol.Dataset dataset) {
        return "table " + dataset.type() + " " + dataset;
    }
}

package dev.vitro.runtime.caos.saved;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.CheckpointWriter;
import java.util.List;
import java.util.Map;

/** The globals in a checkpoint. */
final class SavedGlobals {
    private static final String PART = "globals";

    private SavedGlobals() {}

    static Map<Symbol.Global, List<Value>> read(Checkpoint checkpoint, Program program) {
        if (program.globals().isEmpty()) {
            return Map.of();
        }
        return InitialState.byGlobal(
                program,
                checkpoint
                        .note(PART)
                        .list(in -> in.truth()
                                ? new Value.Real(Double.longBitsToDouble(in.number()))
                                : new Value.Int(in.number())));
    }

    static void write(List<Value> globals, CheckpointWriter writer) {
        writer.note(
                PART,
                out -> out.list(
                        globals,
                        value -> out.truth(value instanceof Value.Real)
                                .number(
                                        value instanceof Value.Real real
                                                ? Double.doubleToRawLongBits(real.value())
                                                : value.asLong())));
    }
}

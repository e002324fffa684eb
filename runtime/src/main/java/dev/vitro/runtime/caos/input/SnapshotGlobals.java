package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.caos.engine.Encoding;
import dev.vitro.runtime.caos.snapshot.LastFrame;
import dev.vitro.runtime.caos.snapshot.SnapshotIndex;
import dev.vitro.runtime.format.Counts;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.NpyReader;
import dev.vitro.runtime.format.TableWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The values that a snapshot's last frame gives to a program's globals of the same names. */
final class SnapshotGlobals {
    private SnapshotGlobals() {}

    static Map<Symbol.Global, List<Value>> read(LastFrame last, Program program) {
        Map<Symbol.Global, List<Value>> globals = new LinkedHashMap<>();
        for (Symbol.Global global : program.globals()) {
            long column = 0;
            for (SnapshotIndex.Entry stored : last.index().globals()) {
                if (stored.name().equals(global.name())) {
                    globals.put(global, read(last, stored, column, global));
                }
                column += stored.length();
            }
        }
        return globals;
    }

    private static List<Value> read(LastFrame last, SnapshotIndex.Entry stored, long column, Symbol.Global global) {
        if (stored.length() != global.elements()) {
            throw misfit(last, Counts.of(stored.length(), "value"), global);
        }
        Path file = SnapshotIndex.globalsIn(last.folder());
        double[] numbers = new double[global.elements()];
        try (NpyReader rows = NpyReader.open(file)) {
            long width = last.index().globals().stream()
                    .mapToLong(SnapshotIndex.Entry::length)
                    .sum();
            List<Long> shape = rows.shape();
            if (shape.size() != 2 || shape.get(0) <= last.frame() || shape.get(1) != width) {
                throw FileErrors.malformed(file, "it lacks the globals of the snapshot's last frame");
            }
            rows.read(last.frame() * width + column, numbers, numbers.length);
        }
        new Renumbering(stored.values(), global.type()).apply(numbers, numbers.length);
        List<Value> values = new ArrayList<>();
        for (double number : numbers) {
            if (!Encoding.fits(global.type(), number)) {
                throw misfit(last, "the value " + TableWriter.spell(number), global);
            }
            values.add(
                    global.type().isReal()
                            ? new Value.Real(number).convertedTo(global.type())
                            : new Value.Int((long) number));
        }
        return values;
    }

    private static VitroException misfit(LastFrame last, String held, Symbol.Global global) {
        return VitroException.refused(Diagnostic.error(last.folder() + " has " + held + " for the global `"
                        + global.name() + "`, which is declared as `"
                        + global.type() + " " + global.name()
                        + (global.length().isPresent() ? "[" + global.elements() + "]`" : "`"))
                .withHelp("declare it as the snapshot's program did, or rename it so that it starts afresh"));
    }
}

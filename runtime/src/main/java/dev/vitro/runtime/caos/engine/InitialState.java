package dev.vitro.runtime.caos.engine;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Range;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The fields, agents and globals that come from files. What an init assigns to such a field or global is ignored.
 *
 * @param plainInits whether plain inits run at all; the boundary's and the globals' always do
 * @param timestep at which the run starts, which is 0 unless it is resumed
 */
public record InitialState(
        Map<Field, Values> fields,
        boolean plainInits,
        int timestep,
        Population population,
        Map<Symbol.Global, List<Value>> globals) {
    public static final InitialState FROM_INITS = new InitialState(Map.of(), true);

    public InitialState(Map<Field, Values> fields, boolean plainInits) {
        this(fields, plainInits, 0, Population.NONE, Map.of());
    }

    /** The values of all a run's globals, in order, before any init. */
    public List<Value> firstGlobals(Setup setup) {
        return setup.program().globals().stream()
                .flatMap(global -> globals.getOrDefault(global, setup.initial(global)).stream())
                .toList();
    }

    /** Those values by their globals. */
    public static Map<Symbol.Global, List<Value>> byGlobal(Program program, List<Value> values) {
        Map<Symbol.Global, List<Value>> each = new LinkedHashMap<>();
        program.globals()
                .forEach(global -> each.put(
                        global,
                        values.subList(program.positionOf(global), program.positionOf(global) + global.elements())));
        return each;
    }

    /** A field's value at every cell, already known to fit its type. */
    public interface Values {
        /** Holds every value. Not asked of a floating-point field. */
        Range range();

        /** If so, {@link #read} is asked for boxes of the grid with its axes in reverse order, as the file has it. */
        default boolean isTransposed() {
            return false;
        }

        /**
         * Appends the values to a buffer, little-endian and {@code Type.bytes()} each. A rank is asked for its
         * {@link Stripes}, in order.
         */
        void read(Box box, ByteBuffer into);
    }
}

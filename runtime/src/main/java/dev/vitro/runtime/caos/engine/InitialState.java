package dev.vitro.runtime.caos.engine;

import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Range;
import java.nio.ByteBuffer;
import java.util.Map;

/**
 * The fields and agents that come from files. What a plain init assigns to such a field is ignored.
 *
 * @param plainInits whether plain inits run at all; boundary inits always do
 * @param timestep at which the run starts, which is 0 unless it is resumed
 */
public record InitialState(Map<Field, Values> fields, boolean plainInits, int timestep, Population population) {
    public static final InitialState FROM_INITS = new InitialState(Map.of(), true);

    public InitialState(Map<Field, Values> fields, boolean plainInits) {
        this(fields, plainInits, 0, Population.NONE);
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

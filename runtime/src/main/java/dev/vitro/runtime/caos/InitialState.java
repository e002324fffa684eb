package dev.vitro.runtime.caos;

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
        /** No value is less than this. Not asked of a floating-point field. */
        int least();

        /** No value is greater than this. Not asked of a floating-point field. */
        int greatest();

        /** Holds every value. Not asked of a floating-point field. */
        default Range range() {
            return Range.between(least(), greatest());
        }

        /**
         * Appends the values to a buffer, little-endian and {@code Type.bytes()} each. The box is one of the whole
         * grid's {@link Box#slabs}; boxes are asked for in order, and a rank skips those that it has no part of.
         */
        void read(Box box, ByteBuffer into);
    }
}

package dev.vitro.runtime.caos.picture;

import dev.vitro.kernels.caos.Box;
import java.util.function.IntUnaryOperator;

/** Where a picture shows agents. */
public interface AgentMarks {
    AgentMarks NONE = region -> new byte[0];

    /** For each pixel, 0 or the {@link #mark} of the last kind that has an agent under it; empty if there are no kinds. */
    byte[] in(Region region);

    /** Stands for the nth kind's colour. */
    static byte mark(int kind) {
        return (byte) (1 + kind % Byte.MAX_VALUE);
    }

    /** Marks the pixel over a position, which is given by axis, if that is in the region. */
    static void put(byte[] marks, Region region, IntUnaryOperator position, int kind) {
        Box box = region.box();
        for (int axis = 0; axis < box.rank(); axis++) {
            if (position.applyAsInt(axis) < box.start(axis) || position.applyAsInt(axis) >= box.end(axis)) {
                return;
            }
        }
        int row = position.applyAsInt(1) - box.start(1) >> region.shift();
        marks[row * region.width() + (position.applyAsInt(0) - box.start(0) >> region.shift())] = mark(kind);
    }
}

package dev.vitro.runtime.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Ints and longs as the members of one argument, which costs one call into the driver however many have changed. It has a long. */
public final class Struct {
    private ByteBuffer members = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);

    public Struct with(int value) {
        roomFor(Integer.BYTES).putInt(value);
        return this;
    }

    public Struct with(long value) {
        roomFor(Long.BYTES).putLong(value);
        return this;
    }

    byte[] bytes() {
        ByteBuffer padded = roomFor(Long.BYTES);
        return Arrays.copyOf(padded.array(), padded.position());
    }

    /** A member is aligned to its size. */
    private ByteBuffer roomFor(int size) {
        int start = members.position() + size - 1 & -size;
        if (start + size > members.capacity()) {
            members = ByteBuffer.wrap(Arrays.copyOf(members.array(), 2 * start)).order(ByteOrder.LITTLE_ENDIAN);
        }
        return members.position(start);
    }
}

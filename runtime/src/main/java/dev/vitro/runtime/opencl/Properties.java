package dev.vitro.runtime.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jocl.Pointer;

/** One of OpenCL's {@code clGet…Info} functions, bound to its object. */
interface Properties {
    void query(int property, long size, Pointer value, long[] sizeNeeded);

    default byte[] bytes(int property) {
        long[] size = new long[1];
        query(property, 0, null, size);
        byte[] value = new byte[(int) size[0]];
        if (value.length > 0) {
            query(property, value.length, Pointer.to(value), null);
        }
        return value;
    }

    /** An unsigned number of any width, or the first of an array of sizes. */
    default long number(int property) {
        return ByteBuffer.wrap(Arrays.copyOf(bytes(property), Long.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getLong();
    }

    default String text(int property) {
        return new String(bytes(property), StandardCharsets.UTF_8).trim();
    }
}

package dev.vitro.runtime.gamma.distributed;

import dev.vitro.runtime.gamma.terms.Column;
import dev.vitro.runtime.gamma.terms.Terms;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Terms of one table, on the host. */
record Batch(int table, Terms terms) {
    /** Few enough for one message, or one piece of a checkpoint. */
    static final int MOST_ROWS = 1 << 16;

    static Batch readFrom(ByteBuffer in) {
        return new Batch(in.getInt(), Terms.readFrom(in));
    }

    int bytes() {
        return Integer.BYTES + terms.bytes();
    }

    ByteBuffer writeTo(ByteBuffer out) {
        return terms.writeTo(out.putInt(table));
    }

    ByteBuffer toBytes() {
        return writeTo(ByteBuffer.allocate(bytes()).order(ByteOrder.LITTLE_ENDIAN))
                .flip();
    }

    /** Mixes some columns of a row. */
    long hash(int row, int[] columns) {
        long hash = 0;
        for (int number : columns) {
            Column column = terms.column(number);
            hash = (hash + column.bits(row) + column.kind(row).ordinal()) * 0x9e3779b97f4a7c15L;
            hash = (hash ^ hash >>> 29) * 0xbf58476d1ce4e5b9L;
        }
        return hash >>> 32;
    }
}

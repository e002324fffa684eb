package dev.vitro.runtime.gamma.spread;

import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.runtime.gamma.Column;
import dev.vitro.runtime.gamma.Terms;
import java.nio.ByteBuffer;

/** Terms of one table, on the host. */
record Batch(int table, Terms terms) {
    /** Few enough for one message, or one piece of a checkpoint. */
    static final int MOST_ROWS = 1 << 16;

    private static final int HEADER_BYTES = 3 * Integer.BYTES;
    private static final int CONSTANT_BYTES = 1 + Long.BYTES;

    static Batch readFrom(ByteBuffer in) {
        Batch batch = new Batch(in.getInt(), new Terms(in.getInt()));
        int rows = in.getInt();
        for (int number = 0; number <= batch.terms.arity(); number++) {
            Column column = batch.terms.column(number);
            boolean uniform = in.get() != 0;
            Kind kind = Kind.INTEGER;
            long bits = 0;
            column.reserve(rows);
            for (int row = 0; row < rows; row++) {
                if (row == 0 || !uniform) {
                    kind = Kind.ofTag(in.get());
                    bits = in.getLong();
                }
                column.add(kind, bits);
            }
        }
        batch.terms.added(rows);
        return batch;
    }

    int bytes() {
        int bytes = HEADER_BYTES;
        for (int number = 0; number <= terms.arity(); number++) {
            bytes += 1 + CONSTANT_BYTES * storedRows(terms.column(number));
        }
        return bytes;
    }

    ByteBuffer writeTo(ByteBuffer out) {
        out.putInt(table).putInt(terms.arity()).putInt(terms.size());
        for (int number = 0; number <= terms.arity(); number++) {
            Column column = terms.column(number);
            out.put((byte) (column.isUniform() ? 1 : 0));
            for (int row = 0, rows = storedRows(column); row < rows; row++) {
                out.put((byte) column.kind(row).ordinal()).putLong(column.bits(row));
            }
        }
        return out;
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

    private int storedRows(Column column) {
        return column.isUniform() ? Math.min(1, terms.size()) : terms.size();
    }
}

package dev.vitro.runtime.gamma.terms;

import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Range;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Function;

/** A growing list of constants, as kinds and bits. It takes no room while all are alike, and four bytes while they fit. */
public final class Column {
    private int size;
    private int capacity = 16;
    private Kind firstKind = Kind.INTEGER;
    private long firstBits;
    private byte[] kinds;
    private int[] narrow;
    private long[] wide;

    public Kind kind(int row) {
        return kinds == null ? firstKind : Kind.ofTag(kinds[row]);
    }

    public long bits(int row) {
        return narrow != null ? narrow[row] : wide != null ? wide[row] : firstBits;
    }

    /** Whether all its constants are the same. */
    public boolean isUniform() {
        return kinds == null && narrow == null && wide == null;
    }

    public void add(Kind kind, long bits) {
        if (size == 0) {
            firstKind = kind;
            firstBits = bits;
        } else if (size == capacity) {
            reserve(doubled());
        }
        if (kinds == null && kind != firstKind) {
            kinds = new byte[capacity];
            Arrays.fill(kinds, 0, size, (byte) firstKind.ordinal());
        }
        if (kinds != null) {
            kinds[size] = (byte) kind.ordinal();
        }
        set(size++, bits);
    }

    void addAll(Column from) {
        int row = 0;
        for (; row < from.size && !holdsLike(from); row++) {
            add(from.kind(row), from.bits(row));
        }
        int rest = from.size - row;
        if (size + rest > capacity) {
            reserve(Math.max(size + rest, doubled()));
        }
        if (rest > 0 && !isUniform()) {
            System.arraycopy(narrow != null ? from.narrow : from.wide, row, narrow != null ? narrow : wide, size, rest);
        }
        size += rest;
    }

    /** Makes room for so many constants in all. */
    public void reserve(int rows) {
        if (rows > capacity) {
            capacity = rows;
            kinds = kinds == null ? null : Arrays.copyOf(kinds, rows);
            narrow = narrow == null ? null : Arrays.copyOf(narrow, rows);
            wide = wide == null ? null : Arrays.copyOf(wide, rows);
        }
    }

    public Domain domain() {
        long[] least = {Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE};
        long[] most = {Long.MIN_VALUE, Long.MIN_VALUE, Long.MIN_VALUE};
        if (kinds == null) {
            long low = Long.MAX_VALUE;
            long high = Long.MIN_VALUE;
            for (int row = 0, rows = storedRows(); row < rows; row++) {
                low = Math.min(low, bits(row));
                high = Math.max(high, bits(row));
            }
            least[firstKind.ordinal()] = low;
            most[firstKind.ordinal()] = high;
        }
        for (int row = 0; row < size && kinds != null; row++) {
            least[kinds[row]] = Math.min(least[kinds[row]], bits(row));
            most[kinds[row]] = Math.max(most[kinds[row]], bits(row));
        }
        Function<Kind, Range> range = kind -> new Range(least[kind.ordinal()], most[kind.ordinal()]);
        return new Domain(range.apply(Kind.INTEGER), !range.apply(Kind.REAL).isEmpty(), range.apply(Kind.NAME));
    }

    Column select(int[] rows, int from, int to) {
        Column selected = new Column();
        selected.size = to - from;
        selected.capacity = selected.size;
        selected.firstKind = firstKind;
        selected.firstBits = firstBits;
        selected.kinds = kinds == null ? null : new byte[selected.size];
        selected.wide = narrow == null && wide == null ? null : new long[selected.size];
        for (int at = from; at < to && selected.kinds != null; at++) {
            selected.kinds[at - from] = kinds[rows[at]];
        }
        for (int at = from; at < to && selected.wide != null; at++) {
            selected.wide[at - from] = bits(rows[at]);
        }
        return selected;
    }

    public void renumberNames(int[] numbers) {
        if (isUniform()) {
            firstBits = firstKind == Kind.NAME ? numbers[(int) firstBits] : firstBits;
            return;
        }
        for (int row = 0; row < size && (kinds != null || firstKind == Kind.NAME); row++) {
            if (kind(row) == Kind.NAME) {
                set(row, numbers[(int) bits(row)]);
            }
        }
    }

    int bytes() {
        return 1 + (1 + Long.BYTES) * storedRows();
    }

    void writeTo(ByteBuffer out) {
        out.put((byte) (isUniform() ? 1 : 0));
        for (int row = 0, rows = storedRows(); row < rows; row++) {
            out.put((byte) kind(row).ordinal()).putLong(bits(row));
        }
    }

    /** Fills an empty column. */
    void readFrom(ByteBuffer in, int rows) {
        boolean uniform = in.get() != 0;
        reserve(rows);
        for (int row = 0; row < (uniform ? Math.min(1, rows) : rows); row++) {
            add(Kind.ofTag(in.get()), in.getLong());
        }
        size = rows;
    }

    /** Fills an empty column, which keeps the array. It has one value for each row, or one for all. */
    void fill(Kind kind, long[] values, int rows) {
        size = rows;
        capacity = rows;
        firstKind = kind;
        firstBits = values[0];
        wide = values.length > 1 ? values : null;
    }

    private int storedRows() {
        return isUniform() ? Math.min(1, size) : size;
    }

    private int doubled() {
        return (int) Math.min(Integer.MAX_VALUE - 8, 2L * size);
    }

    /** Whether the other's constants can be copied as they are stored. */
    private boolean holdsLike(Column other) {
        return size > 0
                && kinds == null
                && other.kinds == null
                && firstKind == other.firstKind
                && (narrow == null) == (other.narrow == null)
                && (wide == null) == (other.wide == null)
                && (!isUniform() || firstBits == other.firstBits);
    }

    private void set(int row, long bits) {
        if (narrow != null && bits == (int) bits) {
            narrow[row] = (int) bits;
        } else if (wide != null) {
            wide[row] = bits;
        } else if (narrow != null || bits != firstBits) {
            widenFor(bits);
            set(row, bits);
        }
    }

    private void widenFor(long bits) {
        if (bits == (int) bits && firstBits == (int) firstBits) {
            narrow = new int[capacity];
            Arrays.fill(narrow, 0, size, (int) firstBits);
        } else {
            long[] all = new long[capacity];
            for (int row = 0; row < size; row++) {
                all[row] = bits(row);
            }
            narrow = null;
            wide = all;
        }
    }
}

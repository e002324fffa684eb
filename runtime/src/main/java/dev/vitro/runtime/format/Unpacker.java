package dev.vitro.runtime.format;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads what a {@link Packer} has packed, in the same order, from a little-endian buffer. */
public record Unpacker(ByteBuffer bytes) {
    public long number() {
        return bytes.getLong();
    }

    public double real() {
        return bytes.getDouble();
    }

    /** Whether more follows: a later version of a format may add to its end. */
    public boolean hasMore() {
        return bytes.hasRemaining();
    }

    public boolean truth() {
        return number() != 0;
    }

    public String text() {
        return new String(array(), StandardCharsets.UTF_8);
    }

    public byte[] array() {
        byte[] array = new byte[(int) number()];
        bytes.get(array);
        return array;
    }

    public List<Long> numbers() {
        return list(Unpacker::number);
    }

    public <T> List<T> list(Function<Unpacker, T> unpack) {
        List<T> items = new ArrayList<>();
        for (long left = number(); left > 0; left--) {
            items.add(unpack.apply(this));
        }
        return items;
    }
}

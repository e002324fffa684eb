package dev.vitro.runtime.format;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.function.Consumer;

/** Packs numbers and texts into bytes, for a checkpoint or for another rank. {@link Unpacker} reads them back. */
public final class Packer {
    private ByteBuffer bytes = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);

    public Packer number(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    public Packer real(double value) {
        return number(Double.doubleToLongBits(value));
    }

    public Packer truth(boolean value) {
        return number(value ? 1 : 0);
    }

    public Packer text(String value) {
        return array(value.getBytes(StandardCharsets.UTF_8));
    }

    public Packer array(byte[] value) {
        number(value.length).room(value.length).put(value);
        return this;
    }

    public Packer numbers(Collection<? extends Number> values) {
        return list(values, value -> number(value.longValue()));
    }

    /** {@code pack} adds one item to this packer. */
    public <T> Packer list(Collection<T> items, Consumer<T> pack) {
        number(items.size());
        items.forEach(pack);
        return this;
    }

    /** What has been packed so far. */
    public ByteBuffer bytes() {
        return bytes.slice(0, bytes.position()).order(ByteOrder.LITTLE_ENDIAN);
    }

    private ByteBuffer room(int more) {
        if (bytes.remaining() < more) {
            bytes = ByteBuffer.allocate(2 * bytes.position() + more)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(bytes.flip());
        }
        return bytes;
    }
}

package dev.vitro.runtime.format;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Writes a {@code .npy} array that grows along its first dimension. The header counts only what has been committed,
 * so the file loads whenever the writing ends.
 */
public final class NpyWriter implements AutoCloseable {
    private static final int ALIGNMENT = 64;

    private final Path file;
    private final NpyType type;
    private final String laterDimensions;
    private final long itemBytes;
    private final int headerBytes;
    private final FileChannel channel;
    private long written;
    private long committed;

    /** Replaces the file by an array of no items, each of which would have this shape. */
    public NpyWriter(Path file, NpyType type, List<Integer> itemShape) {
        this(file, type, itemShape, false);
    }

    /** The same or, to {@code extend} a file that such a writer made, an array of the whole items that follow its header. */
    public NpyWriter(Path file, NpyType type, List<Integer> itemShape, boolean extend) {
        this.file = file;
        this.type = type;
        laterDimensions = itemShape.stream().map(extent -> " " + extent).collect(Collectors.joining(","));
        itemBytes = itemShape.stream().mapToLong(extent -> extent).reduce(type.bytes(), Math::multiplyExact);
        int longest = NpyReader.MAGIC.length + 4 + dictionary(Long.MAX_VALUE).length() + 1;
        headerBytes = (longest + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        try {
            channel = FileChannel.open(
                    file,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE,
                    extend ? StandardOpenOption.READ : StandardOpenOption.TRUNCATE_EXISTING);
            written = Math.max(0, channel.size() - headerBytes);
        } catch (IOException e) {
            throw FileErrors.creating(file, e);
        }
        commit();
    }

    /** Cuts an array that such a writer made back to a length. The header goes first, so that it always loads. */
    public static void truncate(Path file, long bytes) {
        NpyType type;
        List<Integer> itemShape;
        try (NpyReader array = NpyReader.open(file)) {
            type = array.type();
            itemShape = array.shape().stream().skip(1).map(Long::intValue).toList();
        }
        try (NpyWriter array = new NpyWriter(file, type, itemShape, true)) {
            array.written = bytes - array.headerBytes;
            array.commit();
        }
    }

    /** Adds what remains of a buffer of little-endian elements. */
    public void append(ByteBuffer elements) {
        int bytes = elements.remaining();
        write(elements, headerBytes + written);
        written += bytes;
    }

    /** The byte at which the next item starts. */
    public long end() {
        return headerBytes + written;
    }

    /** Counts an item that has been written at the {@link #end} through another channel. */
    public void skipItem() {
        written += itemBytes;
    }

    /** Makes the whole items appended so far part of the array. */
    public void commit() {
        long items = itemBytes == 0 ? 0 : written / itemBytes;
        ByteBuffer header = ByteBuffer.allocate(headerBytes).order(ByteOrder.LITTLE_ENDIAN);
        header.put(NpyReader.MAGIC).put((byte) 1).put((byte) 0);
        header.putShort((short) (header.remaining() - Short.BYTES));
        header.put(dictionary(items).getBytes(StandardCharsets.US_ASCII));
        Arrays.fill(header.array(), header.position(), headerBytes, (byte) ' ');
        write(header.put(headerBytes - 1, (byte) '\n').clear(), 0);
        committed = items * itemBytes;
    }

    /** Drops what has not been committed. */
    @Override
    public void close() {
        try (channel) {
            channel.truncate(headerBytes + committed);
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }

    private String dictionary(long items) {
        return "{'descr': '" + (type.bytes() == 1 ? "|" : "<") + type.code() + "', 'fortran_order': False, 'shape': ("
                + items + "," + laterDimensions + "), }";
    }

    private void write(ByteBuffer bytes, long position) {
        try {
            for (long at = position; bytes.hasRemaining(); ) {
                at += channel.write(bytes, at);
            }
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }
}

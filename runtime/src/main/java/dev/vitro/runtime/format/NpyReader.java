package dev.vitro.runtime.format;

import dev.vitro.frontend.source.VitroException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A {@code .npy} array on disk. Whatever the file's own order, elements are numbered with the last dimension fastest. */
public final class NpyReader implements AutoCloseable {
    static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y'};

    private static final int LARGEST_HEADER = 1 << 16;
    private static final int MOST_DIMENSIONS = 64;
    private static final int WINDOW_BITS = 30;

    private final Path file;
    private final FileChannel channel;
    private final NpyType type;
    private final ByteOrder order;
    private final long[] shape;
    private final long start;

    private final boolean isInFortranOrder;

    /** The data, which is mapped once elements that lie far apart are read. */
    private final List<ByteBuffer> windows = new ArrayList<>();

    private ByteBuffer staging = ByteBuffer.allocate(0);

    private NpyReader(Path file, FileChannel channel) throws IOException {
        this.file = file;
        this.channel = channel;
        ByteBuffer lead = bytes(0, 12).order(ByteOrder.LITTLE_ENDIAN);
        if (!lead.slice(0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC))) {
            throw FileErrors.malformed(file, "this is not a file that numpy.save wrote");
        }
        int version = lead.get(6);
        if (version < 1 || version > 3) {
            throw FileErrors.malformed(file, "version " + version + " of the .npy format is not known");
        }
        int length = version == 1 ? lead.getChar(8) : lead.getInt(8);
        if (length < 0 || length > LARGEST_HEADER) {
            throw FileErrors.malformed(file, "the header is longer than " + LARGEST_HEADER + " bytes");
        }
        start = (version == 1 ? 10 : 12) + length;
        String header = StandardCharsets.ISO_8859_1
                .decode(bytes(start - length, length))
                .toString();
        String descriptor = member(header, "descr", "(\\[|['\"][^'\"]*)").substring(1);
        order = descriptor.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        type = NpyType.ofCode(descriptor.replaceFirst("^[<>|=]", ""))
                .orElseThrow(() -> FileErrors.malformed(
                        file,
                        "the array holds " + (descriptor.isEmpty() ? "records" : "`" + descriptor + "`")
                                + ", not booleans, integers or floating-point numbers of up to 64 bits"));
        shape = dimensions(member(header, "shape", "\\(([\\d\\sL,]*)\\)"));
        if (channel.size() - start < elements() * type.bytes()) {
            throw new EOFException();
        }
        isInFortranOrder = member(header, "fortran_order", "(True|False)").equals("True") && shape.length > 1;
    }

    public static NpyReader open(Path file) {
        try {
            FileChannel channel = InputFile.seekable(file, "\u0093").getChannel();
            try {
                return new NpyReader(file, channel);
            } catch (IOException | VitroException e) {
                channel.close();
                throw e;
            }
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    public NpyType type() {
        return type;
    }

    public List<Long> shape() {
        return Arrays.stream(shape).boxed().toList();
    }

    public long elements() {
        return Arrays.stream(shape).reduce(1, (a, b) -> a * b);
    }

    /** Reads {@code count} elements, the first of which has the number {@code first}. */
    public void read(long first, double[] into, int count) {
        type.decode(fetch(first, count), into, count);
    }

    /** The same for a type that is not real, without rounding. */
    public void read(long first, long[] into, int count) {
        ByteBuffer elements = fetch(first, count);
        for (int i = 0; i < count; i++) {
            into[i] = type.whole(elements, i);
            if (into[i] < 0 && type == NpyType.UINT64) {
                throw FileErrors.malformed(
                        file,
                        Long.toUnsignedString(into[i]) + " at " + Arrays.toString(indices(first + i))
                                + " is too large");
            }
        }
    }

    /** Reads from the elements whose last index is {@code last}, as NumPy's {@code array[..., last]} numbers them. */
    public void readSlice(int last, long first, double[] into, int count) {
        type.decode(gather(shape.length - 1, last * stride(shape.length - 1), first, count), into, count);
    }

    /** Appends elements to a buffer as they lie in the file. */
    public void copy(long first, int count, ByteBuffer into) {
        int size = count * type.bytes();
        try {
            fill(into.slice(into.position(), size), start + first * type.bytes());
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
        into.position(into.position() + size);
    }

    /** Whether the file has the first dimension fastest. */
    public boolean isInFortranOrder() {
        return isInFortranOrder;
    }

    /** The byte at which the elements start, for a caller that reads them by other means. */
    public long start() {
        return start;
    }

    public ByteOrder order() {
        return order;
    }

    /** An element's index along each dimension. */
    public long[] indices(long element) {
        return indices(element, shape.length);
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    private long[] indices(long element, int dimensions) {
        long[] indices = new long[dimensions];
        long rest = element;
        for (int dimension = dimensions - 1; dimension >= 0; dimension--) {
            indices[dimension] = rest % shape[dimension];
            rest /= shape[dimension];
        }
        return indices;
    }

    /** The bytes from one index of a dimension to the next. */
    private long stride(int dimension) {
        return (isInFortranOrder
                        ? Arrays.stream(shape, 0, dimension)
                        : Arrays.stream(shape, dimension + 1, shape.length))
                .reduce(type.bytes(), (a, b) -> a * b);
    }

    private ByteBuffer stage(int count) {
        if (staging.capacity() < count * type.bytes()) {
            staging = ByteBuffer.allocateDirect(count * type.bytes()).order(order);
        }
        return staging.clear().limit(count * type.bytes());
    }

    private ByteBuffer fetch(long first, int count) {
        try {
            return isInFortranOrder
                    ? gather(shape.length, 0, first, count)
                    : fill(stage(count), start + first * type.bytes());
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    private void map() {
        long dataBytes = elements() * type.bytes();
        try {
            for (long at = (long) windows.size() << WINDOW_BITS; at < dataBytes; at += 1L << WINDOW_BITS) {
                windows.add(channel.map(
                                FileChannel.MapMode.READ_ONLY, start + at, Math.min(1L << WINDOW_BITS, dataBytes - at))
                        .order(order));
            }
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    /** From the array of the first so many dimensions that starts at a byte of the data. */
    private ByteBuffer gather(int dimensions, long origin, long first, int count) {
        map();
        stage(count);
        int size = type.bytes();
        long[] strides = IntStream.range(0, dimensions).mapToLong(this::stride).toArray();
        long stride = strides[dimensions - 1];
        for (long element = first; staging.hasRemaining(); ) {
            long[] indices = indices(element, dimensions);
            long at = origin;
            for (int dimension = 0; dimension < dimensions; dimension++) {
                at += indices[dimension] * strides[dimension];
            }
            long run = Math.min(shape[dimensions - 1] - indices[dimensions - 1], staging.remaining() / size);
            for (long i = 0; i < run; i++, at += stride) {
                ByteBuffer window = windows.get((int) (at >>> WINDOW_BITS));
                int offset = (int) at & (1 << WINDOW_BITS) - 1;
                switch (size) {
                    case 1 -> staging.put(window.get(offset));
                    case 2 -> staging.putShort(window.getShort(offset));
                    case 4 -> staging.putInt(window.getInt(offset));
                    default -> staging.putLong(window.getLong(offset));
                }
            }
            element += run;
        }
        return staging.flip();
    }

    private ByteBuffer bytes(long position, int count) throws IOException {
        return fill(ByteBuffer.allocate(count), position);
    }

    private ByteBuffer fill(ByteBuffer buffer, long position) throws IOException {
        while (buffer.hasRemaining()) {
            if (channel.read(buffer, position + buffer.position()) < 0) {
                throw new EOFException();
            }
        }
        return buffer.flip();
    }

    /** The header is a Python dictionary. */
    private String member(String header, String key, String value) {
        Matcher matcher =
                Pattern.compile("['\"]" + key + "['\"]\\s*:\\s*" + value).matcher(header);
        if (!matcher.find()) {
            throw FileErrors.malformed(file, "the header's `" + key + "` is missing or damaged");
        }
        return matcher.group(1);
    }

    private long[] dimensions(String tuple) {
        try {
            long[] dimensions = Arrays.stream(tuple.split("[\\sL,]+"))
                    .filter(word -> !word.isEmpty())
                    .mapToLong(Long::parseLong)
                    .toArray();
            if (dimensions.length <= MOST_DIMENSIONS
                    && Arrays.stream(dimensions).reduce(type.bytes(), Math::multiplyExact) >= 0) {
                return dimensions;
            }
        } catch (NumberFormatException | ArithmeticException e) {
            throw FileErrors.malformed(file, "the header's shape is too large");
        }
        throw FileErrors.malformed(file, "the array has more than " + MOST_DIMENSIONS + " dimensions");
    }
}

package dev.vitro.runtime.format.gis;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** TIFF's variant of LZW, which the library keeps to its own reader of images. */
final class LzwInputStream extends InputStream {
    private static final int CLEAR = 256;
    private static final int END = 257;
    private static final int CODES = 1 << 12;
    private static final int MOST_BITS = 12;
    private static final int LITERALS = 256;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final InputStream in;
    private final byte[] packed = new byte[1 << 13];
    private int bit;
    private int filledBits;

    /** Each byte's value, and then all that was decoded since the table was cleared. Every code stands for a stretch of it. */
    private byte[] history = new byte[1 << 14];

    private final int[] starts = new int[CODES + 1];
    private int written;
    private int given;

    LzwInputStream(InputStream in) {
        this.in = in;
        for (int value = 0; value <= LITERALS; value++) {
            history[value] = (byte) value;
            starts[value] = value;
        }
    }

    @Override
    public int read() throws IOException {
        return given < written || decode() ? history[given++] & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && given == written && !decode()) {
            return -1;
        }
        int count = Math.min(length, written - given);
        System.arraycopy(history, given, into, offset, count);
        given += count;
        return count;
    }

    /** Decodes up to the next clearing of the table, and says whether that gave anything. */
    private boolean decode() throws IOException {
        int end = LITERALS;
        int nextCode = END;
        for (int code = code(nextCode); code != END && (code != CLEAR || end == LITERALS); code = code(nextCode)) {
            if (code == CLEAR) {
                continue;
            }
            if (code > nextCode || nextCode == CODES) {
                throw new IOException("a code is not in the table");
            }
            // Each code's string is the one that was written for it, and the first byte of the next.
            starts[++nextCode] = end;
            int from = starts[code];
            int length = starts[code + 1] - from + (CLEAR - code >>> Integer.SIZE - 1);
            if (end + length + Long.BYTES > history.length) {
                history = Arrays.copyOf(history, 2 * history.length);
            }
            copy(history, from, end, length);
            end += length;
        }
        given = LITERALS;
        written = end;
        return written > given;
    }

    /** Copies whole words, so that most strings need no loop. Only a string's last byte can lie in its own copy. */
    private static void copy(byte[] bytes, int from, int to, int length) {
        if (length <= Long.BYTES) {
            WORDS.set(bytes, to, (long) WORDS.get(bytes, from));
        } else {
            System.arraycopy(bytes, from, bytes, to, length);
        }
        if (from + length > to) {
            bytes[to + length - 1] = bytes[to];
        }
    }

    /** Codes widen one step before they must. */
    private int code(int nextCode) throws IOException {
        int width = Math.min(MOST_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(nextCode + 1));
        if (bit + width > filledBits && !refill(width)) {
            return END;
        }
        int code = (int) ((long) WORDS.get(packed, bit >> 3) << (bit & 7) >>> Long.SIZE - width);
        bit += width;
        return code;
    }

    private boolean refill(int width) throws IOException {
        int kept = (filledBits >> 3) - (bit >> 3);
        System.arraycopy(packed, bit >> 3, packed, 0, kept);
        filledBits = Byte.SIZE * (kept + in.readNBytes(packed, kept, packed.length - Long.BYTES - kept));
        bit &= 7;
        return bit + width <= filledBits;
    }
}

package dev.vitro.runtime.format.gis;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** TIFF's variant of LZW, which the library keeps to its own reader of images. */
final class LzwInputStream extends InputStream {
    private static final int CLEAR = 256;
    private static final int END = 257;
    private static final int CODES = 1 << 12;
    private static final int LEAST_BITS = 9;
    private static final int MOST_BITS = 12;

    private final InputStream in;
    private final byte[] packed = new byte[1 << 12];
    private int position;
    private int filled;
    private int bits;
    private int bitCount;

    /** All that was decoded since the table was cleared. Every code stands for a stretch of it. */
    private byte[] history = new byte[1 << 14];

    private final int[] starts = new int[CODES + 1];
    private int nextCode = END;
    private int written;
    private int given;

    LzwInputStream(InputStream in) {
        this.in = in;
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
        given = 0;
        written = 0;
        nextCode = END;
        for (int code = code(); code != END && (code != CLEAR || written == 0); code = code()) {
            if (code == CLEAR) {
                continue;
            }
            if (code > nextCode || nextCode == CODES) {
                throw new IOException("a code is not in the table");
            }
            // Each code's string is the one that was written for it, and the first byte of the next.
            starts[++nextCode] = written;
            int length = code < CLEAR ? 1 : starts[code + 1] - starts[code] + 1;
            if (written + length > history.length) {
                history = Arrays.copyOf(history, 2 * history.length);
            }
            if (code < CLEAR) {
                history[written++] = (byte) code;
            } else {
                for (int from = starts[code], end = from + length; from < end; from++) {
                    history[written++] = history[from];
                }
            }
        }
        return written > 0;
    }

    /** Codes widen one step before they must. */
    private int code() throws IOException {
        int width =
                Math.min(MOST_BITS, Math.max(LEAST_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(nextCode + 1)));
        while (bitCount < width) {
            if (position == filled) {
                position = 0;
                filled = in.readNBytes(packed, 0, packed.length);
                if (filled == 0) {
                    return END;
                }
            }
            bits = bits << Byte.SIZE | packed[position++] & 0xff;
            bitCount += Byte.SIZE;
        }
        bitCount -= width;
        return bits >>> bitCount & (1 << width) - 1;
    }
}

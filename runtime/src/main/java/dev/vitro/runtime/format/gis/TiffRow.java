package dev.vitro.runtime.format.gis;

import dev.vitro.runtime.format.NpyType;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Turns one unpacked row of a strip or a tile into the numbers of its first band. */
final class TiffRow {
    /** In the order of their codes, from 1. */
    enum Predictor {
        NONE,
        HORIZONTAL,
        FLOATING_POINT
    }

    private final NpyType type;
    private final Predictor predictor;
    private final int bands;
    private final int width;
    private final byte[] stored;
    private final ByteBuffer samples;
    private final double[] numbers;

    /** {@code bands} are those that are interleaved in the row. */
    TiffRow(NpyType type, ByteOrder order, Predictor predictor, int bands, int width) {
        this.type = type;
        this.predictor = predictor;
        this.bands = bands;
        this.width = width;
        stored = new byte[width * bands * type.bytes()];
        samples = predictor == Predictor.FLOATING_POINT
                ? ByteBuffer.allocate(width * type.bytes()).order(ByteOrder.BIG_ENDIAN)
                : ByteBuffer.wrap(stored).order(order);
        numbers = new double[width];
    }

    /** Reads the next row, and keeps its first {@code count} cells. */
    void read(InputStream in, double[] into, int offset, int count) throws IOException {
        if (in.readNBytes(stored, 0, stored.length) < stored.length) {
            throw new EOFException();
        }
        int unit = predictor == Predictor.FLOATING_POINT ? 1 : type.bytes();
        for (int at = unit; bands > 1 && at < width * type.bytes(); at += unit) {
            System.arraycopy(stored, at * bands, stored, at, unit);
        }
        if (predictor != Predictor.NONE) {
            accumulate(unit, width * type.bytes() / unit);
        }
        if (predictor == Predictor.FLOATING_POINT) {
            gatherBytes();
        }
        type.decode(samples, numbers, count);
        System.arraycopy(numbers, 0, into, offset, count);
    }

    /** Each unit was stored as its difference from the one before it. A loop for each size is several times as fast. */
    private void accumulate(int unit, int count) {
        if (unit == Byte.BYTES) {
            for (int i = 0, sum = 0; i < count; i++) {
                sum += stored[i];
                stored[i] = (byte) sum;
            }
        } else if (unit == Short.BYTES) {
            for (int i = 0, sum = 0; i < count; i++) {
                sum += samples.getShort(2 * i);
                samples.putShort(2 * i, (short) sum);
            }
        } else if (unit == Integer.BYTES) {
            for (int i = 0, sum = 0; i < count; i++) {
                sum += samples.getInt(4 * i);
                samples.putInt(4 * i, sum);
            }
        } else {
            for (int i = 1; i < count; i++) {
                samples.putLong(8 * i, samples.getLong(8 * i) + samples.getLong(8 * i - 8));
            }
        }
    }

    /** The row has every sample's highest byte first, then the next ones. */
    private void gatherBytes() {
        byte[] whole = samples.array();
        int size = type.bytes();
        if (size == Float.BYTES) {
            for (int i = 0; i < width; i++) {
                samples.putInt(
                        4 * i,
                        stored[i] << 24
                                | (stored[width + i] & 0xff) << 16
                                | (stored[2 * width + i] & 0xff) << 8
                                | stored[3 * width + i] & 0xff);
            }
            return;
        }
        for (int plane = 0; plane < size; plane++) {
            for (int i = 0; i < width; i++) {
                whole[i * size + plane] = stored[plane * width + i];
            }
        }
    }
}

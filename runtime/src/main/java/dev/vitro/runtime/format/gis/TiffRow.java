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
    private final byte[] stored;
    private final ByteBuffer samples;
    private final double[] numbers;

    /** {@code bands} are those that are interleaved in the row. */
    TiffRow(NpyType type, ByteOrder order, Predictor predictor, int bands, int width) {
        this.type = type;
        this.predictor = predictor;
        this.bands = bands;
        stored = new byte[width * bands * type.bytes()];
        samples = predictor == Predictor.FLOATING_POINT
                ? ByteBuffer.allocate(stored.length).order(ByteOrder.LITTLE_ENDIAN)
                : ByteBuffer.wrap(stored).order(order);
        numbers = new double[width * bands];
    }

    /** Reads the next row, and keeps its first {@code count} cells. */
    void read(InputStream in, double[] into, int offset, int count) throws IOException {
        if (in.readNBytes(stored, 0, stored.length) < stored.length) {
            throw new EOFException();
        }
        if (predictor == Predictor.HORIZONTAL) {
            accumulate();
        } else if (predictor == Predictor.FLOATING_POINT) {
            gatherBytes();
        }
        type.decode(samples, numbers, count * bands);
        for (int i = 1; bands > 1 && i < count; i++) {
            numbers[i] = numbers[i * bands];
        }
        System.arraycopy(numbers, 0, into, offset, count);
    }

    /** Each sample was stored as its difference from the one before it. */
    private void accumulate() {
        int size = type.bytes();
        long sum = 0;
        for (int at = 0; at < stored.length; at += bands * size) {
            switch (size) {
                case 1 -> sum += stored[at];
                case 2 -> sum += samples.getShort(at);
                case 4 -> sum += samples.getInt(at);
                default -> sum += samples.getLong(at);
            }
            switch (size) {
                case 1 -> stored[at] = (byte) sum;
                case 2 -> samples.putShort(at, (short) sum);
                case 4 -> samples.putInt(at, (int) sum);
                default -> samples.putLong(at, sum);
            }
        }
    }

    /** The row has every sample's highest byte first, then the next ones, all as differences. */
    private void gatherBytes() {
        byte[] whole = samples.array();
        int size = type.bytes();
        byte sum = 0;
        for (int plane = 0; plane < size; plane++) {
            for (int i = 0; i < numbers.length; i += bands) {
                sum += stored[plane * numbers.length + i];
                whole[i * size + size - 1 - plane] = sum;
            }
        }
    }
}

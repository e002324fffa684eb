package dev.vitro.runtime.format.gis;

import com.twelvemonkeys.imageio.metadata.Entry;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFEntry;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFWriter;
import dev.vitro.runtime.format.AtomicFile;
import dev.vitro.runtime.format.NpyType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Streams a GeoTIFF of plain strips, one for each row, after its tags. */
public final class GeoTiffWriter {
    /** With room for the tags, the most bytes of cells that offsets of 32 bits can reach. */
    private static final long MOST_CLASSIC = 0xf0000000L;

    private final RasterBand band;
    private final int rowBytes;
    private final boolean isBig;

    GeoTiffWriter(RasterBand band, long mostClassic) {
        this.band = band;
        rowBytes = band.width() * band.type().bytes();
        isBig = (rowBytes + 2L * Integer.BYTES) * band.height() > mostClassic;
    }

    public static void write(Path file, RasterBand band) {
        AtomicFile.write(file, new GeoTiffWriter(band, MOST_CLASSIC)::write);
    }

    void write(OutputStream out) throws IOException {
        out.write(header(header(0).length));
        double[] values = new double[band.width()];
        ByteBuffer bytes = ByteBuffer.allocate(rowBytes).order(ByteOrder.LITTLE_ENDIAN);
        for (int row = 0; row < band.height(); row++) {
            band.rows().accept(values, row);
            for (double value : values) {
                switch (band.type()) {
                    case FLOAT64 -> bytes.putDouble(value);
                    case FLOAT32 -> bytes.putFloat((float) value);
                    case INT32 -> bytes.putInt((int) value);
                    default -> bytes.put((byte) (int) value);
                }
            }
            out.write(bytes.clear().array());
        }
    }

    private byte[] header(long firstRow) throws IOException {
        short offset = isBig ? TIFF.TYPE_LONG8 : TIFF.TYPE_LONG;
        long[] rows = LongStream.range(0, band.height()).toArray();
        List<Entry> tags = new ArrayList<>(List.of(
                new TIFFEntry(TIFF.TAG_IMAGE_WIDTH, TIFF.TYPE_LONG, band.width()),
                new TIFFEntry(TIFF.TAG_IMAGE_HEIGHT, TIFF.TYPE_LONG, band.height()),
                small(TIFF.TAG_BITS_PER_SAMPLE, Byte.SIZE * band.type().bytes()),
                small(TIFF.TAG_COMPRESSION, 1),
                small(TIFF.TAG_PHOTOMETRIC_INTERPRETATION, 1),
                new TIFFEntry(
                        TIFF.TAG_STRIP_OFFSETS,
                        offset,
                        LongStream.of(rows)
                                .map(row -> firstRow + row * rowBytes)
                                .toArray()),
                small(TIFF.TAG_SAMPLES_PER_PIXEL, 1),
                small(TIFF.TAG_ROWS_PER_STRIP, 1),
                new TIFFEntry(
                        TIFF.TAG_STRIP_BYTE_COUNTS,
                        TIFF.TYPE_LONG,
                        LongStream.of(rows).map(row -> rowBytes).toArray()),
                small(TIFF.TAG_SAMPLE_FORMAT, band.type().isReal() ? 3 : band.type() == NpyType.INT32 ? 2 : 1)));
        band.georeference().ifPresent(place -> addGeoreference(tags, place));
        if (band.type().isReal()) {
            tags.add(new TIFFEntry(TiffTags.NO_DATA, TIFF.TYPE_ASCII, "nan"));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
            out.setByteOrder(ByteOrder.LITTLE_ENDIAN);
            new TIFFWriter(isBig ? Long.BYTES : Integer.BYTES).write(tags, out);
        }
        return bytes.toByteArray();
    }

    private static void addGeoreference(List<Entry> tags, Georeference place) {
        CoordinateSystem system = place.system();
        tags.add(reals(TiffTags.PIXEL_SCALE, place.cellWidth(), place.cellHeight(), 0));
        tags.add(reals(TiffTags.TIE_POINTS, 0, 0, 0, place.left(), place.top(), 0));
        if (system.isKnown()) {
            tags.add(new TIFFEntry(
                    TiffTags.GEO_KEYS,
                    TIFF.TYPE_SHORT,
                    system.keys().stream().mapToInt(key -> key).toArray()));
        }
        if (!system.numbers().isEmpty()) {
            tags.add(reals(
                    TiffTags.GEO_DOUBLES,
                    system.numbers().stream().mapToDouble(number -> number).toArray()));
        }
        if (!system.text().isEmpty()) {
            tags.add(new TIFFEntry(TiffTags.GEO_ASCII, TIFF.TYPE_ASCII, system.text()));
        }
    }

    private static Entry small(int tag, int value) {
        return new TIFFEntry(tag, TIFF.TYPE_SHORT, value);
    }

    private static Entry reals(int tag, double... values) {
        return new TIFFEntry(tag, TIFF.TYPE_DOUBLE, values);
    }
}

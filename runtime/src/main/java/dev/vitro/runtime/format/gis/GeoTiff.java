package dev.vitro.runtime.format.gis;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.InputFile;
import dev.vitro.runtime.format.NpyType;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import javax.imageio.stream.FileImageInputStream;
import javax.imageio.stream.ImageInputStream;

/**
 * A TIFF or BigTIFF. The library reads its tags, but has no floating-point predictor and decodes whole images, so the
 * cells are streamed here. A strip counts as a tile as wide as the image.
 */
final class GeoTiff implements RasterFile {
    private static final int MOST_TILES_ACROSS = 1 << 12;

    private final Path file;
    private final RandomAccessFile data;
    private final TiffTags tags;
    private final int width;
    private final int height;
    private final boolean isTiled;
    private final int tileWidth;
    private final int tileHeight;
    private final int across;
    private final TiffCompression compression;
    private final double[] offsets;
    private final double[] lengths;
    private final double noData;
    private final Optional<Georeference> georeference;
    private final Supplier<TiffRow> rows;

    private GeoTiff(Path file, RandomAccessFile data) throws IOException {
        this.file = file;
        this.data = data;
        ImageInputStream input = new FileImageInputStream(data) {
            /** The stream would otherwise close the file when it is collected. */
            @Override
            public void close() {}
        };
        tags = new TiffTags(file, input);
        width = size(TIFF.TAG_IMAGE_WIDTH, 0, Integer.MAX_VALUE);
        height = size(TIFF.TAG_IMAGE_HEIGHT, 0, Integer.MAX_VALUE);
        RasterFile.refusalOf(width, height).ifPresent(problem -> {
            throw FileErrors.malformed(file, "cannot read the header's " + problem);
        });
        isTiled = tags.has(TIFF.TAG_TILE_WIDTH);
        tileWidth = isTiled ? size(TIFF.TAG_TILE_WIDTH, 0, MOST_COLUMNS) : width;
        tileHeight = isTiled ? size(TIFF.TAG_TILE_HEIGTH, 0, MOST_COLUMNS) : rowsPerStrip();
        across = (width - 1) / tileWidth + 1;
        int bands = size(TIFF.TAG_PLANAR_CONFIGURATION, 1, 2) == 2 ? 1 : size(TIFF.TAG_SAMPLES_PER_PIXEL, 1, 1 << 16);
        if (across > MOST_TILES_ACROSS || (long) tileWidth * bands > MOST_COLUMNS) {
            throw unsupported("so many tiles or bands in a row");
        }
        if (tags.whole(TIFF.TAG_ORIENTATION, 1) != 1 || tags.whole(TIFF.TAG_FILL_ORDER, 1) != 1) {
            throw unsupported("a turned image or reversed bits");
        }
        int code = size(TIFF.TAG_COMPRESSION, 1, 1 << 16);
        compression = TiffCompression.ofCode(code)
                .orElseThrow(() -> unsupported("compression " + code + " (only LZW, deflate and PackBits)"));
        NpyType type = sampleType();
        offsets = tags.numbers(isTiled ? TIFF.TAG_TILE_OFFSETS : TIFF.TAG_STRIP_OFFSETS);
        lengths = tags.numbers(isTiled ? TIFF.TAG_TILE_BYTE_COUNTS : TIFF.TAG_STRIP_BYTE_COUNTS);
        checkTiles((long) tileWidth * bands * type.bytes());
        noData = type == NpyType.FLOAT32 ? (float) tags.noData() : tags.noData();
        georeference = tags.georeference();
        int predictor = compression.takesPredictor() ? size(TIFF.TAG_PREDICTOR, 1, 3) : 1;
        ByteOrder order = input.getByteOrder();
        rows = () -> new TiffRow(type, order, TiffRow.Predictor.values()[predictor - 1], bands, tileWidth);
    }

    static RasterFile open(Path file) {
        try {
            RandomAccessFile data = InputFile.seekable(file, "IM");
            try {
                return new GeoTiff(file, data);
            } catch (IOException | VitroException e) {
                data.close();
                throw e;
            }
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    @Override
    public int width() {
        return width;
    }

    @Override
    public int height() {
        return height;
    }

    @Override
    public Optional<Georeference> georeference() {
        return georeference;
    }

    @Override
    public int rowsTogether() {
        return tileHeight;
    }

    @Override
    public void eachRow(int from, int to, ObjIntConsumer<double[]> action) {
        double[] values = new double[width];
        TiffRow row = rows.get();
        InputStream[] tiles = new InputStream[across];
        for (int y = from - from % tileHeight; y < to; y++) {
            for (int i = 0; i < across; i++) {
                int tile = y / tileHeight * across + i;
                try {
                    if (y % tileHeight == 0) {
                        tiles[i] = compression.unpack(new Stored(tile));
                    }
                    readRow(row, tile, tiles[i], values, i * tileWidth);
                    if (y % tileHeight == tileHeight - 1 || y == height - 1) {
                        finish(tiles[i], lengths[tile] > 0);
                    }
                } catch (IOException e) {
                    throw FileErrors.malformed(file, nameOf(tile) + " is damaged, at row " + (y + 1) + " of the image");
                }
            }
            if (y >= from) {
                markMissing(values);
                action.accept(values, y);
            }
        }
    }

    @Override
    public void close() {
        try {
            data.close();
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    private void markMissing(double[] values) {
        for (int x = 0; x < values.length; x++) {
            if (values[x] == noData) {
                values[x] = Double.NaN;
            }
        }
    }

    /** GDAL leaves out a tile that has no data, or only zeros if no value stands for that. */
    private void readRow(TiffRow row, int tile, InputStream in, double[] values, int left) throws IOException {
        int count = Math.min(tileWidth, width - left);
        if (lengths[tile] == 0) {
            Arrays.fill(values, left, left + count, tags.has(TiffTags.NO_DATA) ? Double.NaN : 0);
        } else {
            row.read(in, values, left, count);
        }
    }

    /** Deflate's checksum is only tested at the end of a tile. */
    private void finish(InputStream tile, boolean isStored) throws IOException {
        try (tile) {
            if (compression == TiffCompression.DEFLATE && isStored) {
                tile.skip(1 << 24);
            }
        }
    }

    /** A damaged size is refused here, before it claims memory or time. */
    private void checkTiles(long rowBytes) throws IOException {
        long count = (long) across * ((height - 1) / tileHeight + 1);
        if (offsets.length < count || lengths.length < count) {
            throw FileErrors.malformed(
                    file,
                    "the TIFF is damaged or cut short: " + width + "x" + height + " cells need " + count + " of its "
                            + (isTiled ? "tiles" : "strips") + ", but it lists "
                            + Math.min(offsets.length, lengths.length));
        }
        long size = data.length();
        for (int tile = 0; tile < count; tile++) {
            long lines = Math.min(tileHeight, height - tile / across * tileHeight);
            if (!(offsets[tile] >= 0 && lengths[tile] >= 0 && offsets[tile] + lengths[tile] <= size)) {
                throw FileErrors.malformed(file, "the file is cut short: " + nameOf(tile) + " lies past its end");
            }
            if ((lengths[tile] > 0 || offsets[tile] > 0)
                    && lengths[tile] * compression.greatestRatio < lines * rowBytes) {
                throw FileErrors.malformed(
                        file, nameOf(tile) + " is too short for the header's size of " + width + "x" + height);
            }
        }
    }

    private NpyType sampleType() {
        int bits = size(TIFF.TAG_BITS_PER_SAMPLE, 1, 1 << 16);
        int format = size(TIFF.TAG_SAMPLE_FORMAT, 1, 1 << 16);
        boolean areAlike = Arrays.stream(tags.numbers(TIFF.TAG_BITS_PER_SAMPLE)).allMatch(each -> each == bits);
        return (format <= 3 && bits % Byte.SIZE == 0 && areAlike
                        ? NpyType.ofCode("uif".substring(format - 1, format) + bits / Byte.SIZE)
                        : Optional.<NpyType>empty())
                .orElseThrow(() -> unsupported(format > 3 ? "complex samples" : "samples of " + bits + " bits"));
    }

    /** The greatest number, which may be read as -1, means one strip. */
    private int rowsPerStrip() {
        long count = tags.whole(TIFF.TAG_ROWS_PER_STRIP, height);
        return count < 1 || count > height ? height : (int) count;
    }

    private int size(int tag, int otherwise, int greatest) {
        long size = tags.whole(tag, otherwise);
        if (size < 1 || size > greatest) {
            throw tags.damaged(tag);
        }
        return (int) size;
    }

    private String nameOf(int tile) {
        return (isTiled ? "tile " : "strip ") + (tile + 1);
    }

    private VitroException unsupported(String what) {
        return VitroException.refused(Diagnostic.error(file + ": cannot read a TIFF with " + what)
                .withHelp("convert it with `gdal_translate -b 1 -ot Float32 -co COMPRESS=DEFLATE`"));
    }

    /** A tile's bytes as they lie in the file. */
    private final class Stored extends InputStream {
        private long position;
        private final long end;

        Stored(int tile) {
            position = (long) offsets[tile];
            end = position + (long) lengths[tile];
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (position == end) {
                return -1;
            }
            int count = data.getChannel()
                    .read(ByteBuffer.wrap(into, offset, (int) Math.min(length, end - position)), position);
            position += Math.max(count, 0);
            return count;
        }
    }
}

package dev.vitro.runtime.format.gis;

import dev.vitro.runtime.format.InputFile;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.ObjIntConsumer;

/** The first band of a GIS raster, north up, which is decoded a row at a time. */
public sealed interface RasterFile extends AutoCloseable permits AsciiGrid, GeoTiff {
    int MOST_COLUMNS = 1 << 24;
    long MOST_CELLS = 1L << 32;

    static boolean isNamedBy(Path file) {
        return InputFile.ending(file).matches("asc|tiff?");
    }

    /** Reads the header of an ESRI ASCII grid or a GeoTIFF. */
    static RasterFile open(Path file) {
        return InputFile.ending(file).equals("asc") ? AsciiGrid.open(file) : GeoTiff.open(file);
    }

    /** Why a raster cannot have this size, if it cannot. */
    static Optional<String> refusalOf(long width, long height) {
        return width < 1
                        || height < 1
                        || width > MOST_COLUMNS
                        || height > Math.min(Integer.MAX_VALUE, MOST_CELLS / width)
                ? Optional.of(width + "x" + height + " cells, as a raster has from 1 to " + MOST_CELLS + ", in at most "
                        + MOST_COLUMNS + " columns")
                : Optional.empty();
    }

    int width();

    int height();

    Optional<Georeference> georeference();

    /** The rows come in groups of so many, each of which can only be decoded from its start. */
    default int rowsTogether() {
        return height();
    }

    /**
     * Gives the values, with NaN for no data, and the number of each row from one up to another. Threads may ask for
     * different groups of rows at once. A raster of one group serves once.
     */
    void eachRow(int from, int to, ObjIntConsumer<double[]> action);

    @Override
    void close();
}

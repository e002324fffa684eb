package dev.vitro.runtime.format.gis;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.AtomicFile;
import dev.vitro.runtime.format.NpyType;
import dev.vitro.runtime.format.TableWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Writes an ESRI ASCII grid, and beside it the {@code .prj} file that its input had. */
public final class AsciiGridWriter {
    private static final double USUAL_NO_DATA = -9999;

    private AsciiGridWriter() {}

    public static void write(Path file, RasterBand band, Consumer<String> notices) {
        Georeference place =
                band.georeference().orElse(new Georeference(0, band.height(), 1, 1, CoordinateSystem.UNKNOWN));
        AtomicFile.write(file, out -> write(out, band, place));
        Path projection = AsciiGrid.projectionOf(file);
        if (place.system().wellKnownText().isPresent()) {
            AtomicFile.write(
                    projection, out -> put(out, place.system().wellKnownText().get()));
        } else if (Files.exists(projection)) {
            notices.accept("note: " + projection + " is left as it was, and may name another coordinate system");
        } else if (place.system().isKnown()) {
            notices.accept(
                    "note: an .asc holds the raster's position, but not its coordinate system; a .tif holds both");
        }
    }

    private static void write(OutputStream out, RasterBand band, Georeference place) throws IOException {
        String noData = band.type().isReal() ? TableWriter.spell(unusedValue(band)) : "";
        put(out, "ncols " + band.width() + "\nnrows " + band.height() + "\n");
        put(out, "xllcorner " + TableWriter.spell(place.left()) + "\n");
        put(out, "yllcorner " + TableWriter.spell(place.top() - band.height() * place.cellHeight()) + "\n");
        String across = TableWriter.spell(place.cellWidth());
        // Sizes in degrees often differ in their last digits, and only GDAL knows `dx` and `dy`.
        boolean isSquare = Math.abs(place.cellWidth() - place.cellHeight()) <= 1e-12 * place.cellWidth();
        put(
                out,
                isSquare
                        ? "cellsize " + across + "\n"
                        : "dx " + across + "\ndy " + TableWriter.spell(place.cellHeight()) + "\n");
        put(out, noData.isEmpty() ? "" : "NODATA_value " + noData + "\n");
        double[] values = new double[band.width()];
        StringBuilder line = new StringBuilder();
        for (int row = 0; row < band.height(); row++) {
            band.rows().accept(values, row);
            line.setLength(0);
            for (double value : values) {
                line.append(Double.isNaN(value) ? noData : spell(value, band.type()))
                        .append(' ');
            }
            line.setCharAt(line.length() - 1, '\n');
            put(out, line.toString());
        }
    }

    private static String spell(double value, NpyType type) {
        return switch (type) {
            case FLOAT32 -> Float.toString((float) value);
            case FLOAT64 -> TableWriter.spell(value);
            default -> Long.toString((long) value);
        };
    }

    /** Not every reader knows {@code nan}, so no data is a number below all the others. */
    private static double unusedValue(RasterBand band) {
        double least = 0;
        double[] values = new double[band.width()];
        for (int row = 0; row < band.height(); row++) {
            band.rows().accept(values, row);
            for (double value : values) {
                if (Double.isInfinite(2 * value)) {
                    throw VitroException.refused(Diagnostic.error(
                                    "an .asc cannot hold the " + TableWriter.spell(value) + " in row " + (row + 1))
                            .withHelp("export it as .tif"));
                }
                least = value < least ? value : least;
            }
        }
        return least > USUAL_NO_DATA ? USUAL_NO_DATA : Math.floor(2 * least);
    }

    private static void put(OutputStream out, String text) throws IOException {
        out.write(text.getBytes(StandardCharsets.US_ASCII));
    }
}

package dev.vitro.runtime.format.gis;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;

/** An ESRI ASCII grid: keywords with their numbers, and then the cells from the north. Line ends mean nothing. */
final class AsciiGrid implements RasterFile {
    private static final int LONGEST_WORD = 400;
    private static final int LONGEST_PROJECTION = 60_000;

    private enum Keyword {
        NCOLS,
        NROWS,
        XLLCORNER,
        YLLCORNER,
        XLLCENTER,
        YLLCENTER,
        CELLSIZE,
        DX,
        DY,
        NODATA_VALUE
    }

    private final Path file;
    private final InputStream in;
    private final byte[] buffer = new byte[1 << 16];
    private final char[] word = new char[LONGEST_WORD];
    private final Map<Keyword, Double> header = new EnumMap<>(Keyword.class);
    private final int width;
    private final int height;
    private final Georeference georeference;
    private int position;
    private int filled;

    /** Of the present word; 0 at the file's end. */
    private int length;

    private long line = 1;
    private long lineOfWord = 1;

    private AsciiGrid(Path file, InputStream in) throws IOException {
        this.file = file;
        this.in = in;
        for (advance(); keyword().isPresent(); advance()) {
            Keyword keyword = keyword().get();
            advance();
            header.put(keyword, number());
        }
        long columns = count(Keyword.NCOLS);
        long rows = count(Keyword.NROWS);
        RasterFile.refusalOf(columns, rows).ifPresent(problem -> {
            throw FileErrors.malformed(file, "cannot read the header's " + problem);
        });
        width = (int) columns;
        height = (int) rows;
        double across = stated(header.containsKey(Keyword.DX) ? Keyword.DX : Keyword.CELLSIZE);
        double down = stated(header.containsKey(Keyword.DY) ? Keyword.DY : Keyword.CELLSIZE);
        georeference = new Georeference(
                edge(Keyword.XLLCORNER, Keyword.XLLCENTER, across),
                edge(Keyword.YLLCORNER, Keyword.YLLCENTER, down) + height * down,
                across,
                down,
                projection());
        if (!georeference.isValid()) {
            throw FileErrors.malformed(file, "the header's cell size must be above 0, and its corner finite");
        }
    }

    static RasterFile open(Path file) {
        try {
            InputStream in = InputFile.stream(file);
            try {
                return new AsciiGrid(file, in);
            } catch (IOException | VitroException e) {
                in.close();
                throw e;
            }
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    /** The file beside a grid that names its coordinate system. */
    static Path projectionOf(Path grid) {
        return grid.resolveSibling(String.valueOf(grid.getFileName()).replaceFirst("(?i)\\.asc(\\.gz)?$", ".prj"));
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
        return Optional.of(georeference);
    }

    @Override
    public void eachRow(int from, int to, ObjIntConsumer<double[]> action) {
        double noData = header.getOrDefault(Keyword.NODATA_VALUE, Double.NaN);
        double[] values = new double[width];
        try {
            for (int row = 0; row < to; row++) {
                for (int column = 0; column < width; column++, advance()) {
                    if (length == 0) {
                        throw error("the file is cut short, in row " + (row + 1) + " of " + height);
                    }
                    double value = row < from ? 0 : number();
                    values[column] = value == noData ? Double.NaN : value;
                }
                if (row >= from) {
                    action.accept(values, row);
                }
            }
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
        if (to == height && length > 0) {
            throw error("there are more cells than the header's " + height + " rows of " + width);
        }
    }

    @Override
    public void close() {
        try {
            in.close();
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    private CoordinateSystem projection() throws IOException {
        if (!Files.isRegularFile(projectionOf(file))) {
            return CoordinateSystem.UNKNOWN;
        }
        try (InputStream text = Files.newInputStream(projectionOf(file))) {
            String definition = new String(text.readNBytes(LONGEST_PROJECTION), StandardCharsets.US_ASCII).strip();
            // ArcInfo's older form of the file is no well-known text.
            return definition.matches("[A-Z_]+\\[[\\s\\p{Print}&&[^|]]*\\]")
                    ? CoordinateSystem.ofWellKnownText(definition)
                    : CoordinateSystem.UNKNOWN;
        }
    }

    private double edge(Keyword corner, Keyword centre, double cell) {
        return header.containsKey(centre) ? stated(centre) - cell / 2 : stated(corner);
    }

    private long count(Keyword keyword) {
        double count = stated(keyword);
        if (count != Math.rint(count)) {
            throw FileErrors.malformed(file, "the header's " + spelt(keyword) + " is not a whole number");
        }
        return (long) count;
    }

    private double stated(Keyword keyword) {
        if (!header.containsKey(keyword)) {
            throw error(
                    "the header of an ESRI ASCII grid needs " + spelt(keyword) + ", which is missing before this line");
        }
        return header.get(keyword);
    }

    private static String spelt(Keyword keyword) {
        return "`" + keyword.name().toLowerCase(Locale.ROOT) + "`";
    }

    private Optional<Keyword> keyword() {
        // The first may follow a byte-order mark.
        String text = new String(word, 0, length).replace("\u00ef\u00bb\u00bf", "");
        return Arrays.stream(Keyword.values())
                .filter(keyword -> keyword.name().equalsIgnoreCase(text))
                .findFirst();
    }

    private double number() {
        if (length > 0 && word[length - 1] <= '9') {
            try {
                double value = NumberInput.parseDouble(word, 0, length, true);
                if (Double.isFinite(value)) {
                    return value;
                }
            } catch (NumberFormatException e) {
                throw notANumber();
            }
        } else if (new String(word, 0, length).matches("(?i)-?nan")) {
            return Double.NaN;
        }
        throw notANumber();
    }

    private VitroException notANumber() {
        String shown = new String(word, 0, Math.min(length, 40)).replaceAll("\\P{Print}", "?");
        return error(length == 0 ? "the file is cut short" : "`" + shown + "` is not a number");
    }

    /** Reads the next word. ArcGIS writes decimal commas where the language has them. */
    private void advance() throws IOException {
        length = 0;
        while (position < filled || refill()) {
            int next = buffer[position] & 0xff;
            if (next == ' ' || next >= '\t' && next <= '\r') {
                if (length > 0) {
                    return;
                }
                line += next == '\n' ? 1 : 0;
            } else {
                lineOfWord = line;
                if (length == LONGEST_WORD) {
                    throw notANumber();
                }
                word[length++] = next == ',' ? '.' : (char) next;
            }
            position++;
        }
    }

    private boolean refill() throws IOException {
        position = 0;
        filled = in.readNBytes(buffer, 0, buffer.length);
        return filled > 0;
    }

    private VitroException error(String problem) {
        return FileErrors.malformed(file, lineOfWord, problem);
    }
}

package dev.vitro.runtime.caos.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.gis.Gdal;
import dev.vitro.runtime.format.gis.RasterFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RasterFilesTest {
    private static final int WIDTH = 301;
    private static final int HEIGHT = 70;
    private static final String HEADER = "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 2\nNODATA_value -1\n";
    private static final Program REALS = Loaded.plane("double v;");

    /** Noise fills LZW's table many times, and the last rows have no data, so that a tile can be left out. */
    private static final double[] HEIGHTS = new double[WIDTH * HEIGHT];

    @TempDir
    private static Path folder;

    @BeforeAll
    static void writeHeights() throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        StringBuilder text = new StringBuilder(
                "ncols 301\nnrows 70\nxllcorner 500000\nyllcorner 4100000\ncellsize 30\nNODATA_value 255\n");
        for (int cell = 0; cell < HEIGHTS.length; cell++) {
            int value = cell >= 64 * WIDTH ? 255 : cell % 100 < 30 ? 7 : random.nextInt(256);
            HEIGHTS[cell] = value == 255 ? Double.NaN : value;
            text.append(value).append(cell % WIDTH == WIDTH - 1 ? '\n' : ' ');
        }
        write("heights.asc", text.toString());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-ot Byte -co COMPRESS=PACKBITS",
                "-ot Byte -co COMPRESS=LZW -co PREDICTOR=2 -co BLOCKYSIZE=70",
                "-ot Int16 -co COMPRESS=LZW -co PREDICTOR=2 -co ENDIANNESS=BIG",
                "-ot UInt16 -co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=16 -co SPARSE_OK=YES -co COMPRESS=DEFLATE",
                "-ot Int32 -b 1 -b mask -co INTERLEAVE=PIXEL -co COMPRESS=DEFLATE -co PREDICTOR=2",
                "-ot UInt32 -b 1 -b mask -co INTERLEAVE=BAND -co BIGTIFF=YES -co ENDIANNESS=BIG",
                "-ot Float32 -co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=3 -co BIGTIFF=YES",
                "-ot Float32 -co NBITS=16 -mo AREA_OR_POINT=Point -a_srs EPSG:32633",
                "-ot Float64 -b 1 -b mask -co COMPRESS=LZW -co PREDICTOR=3",
                "-ot Float64 -co COMPRESS=LZW -co PREDICTOR=2",
                "-of COG -co BLOCKSIZE=128"
            })
    void aGeoTiffReadsAsGdalWroteIt(String options) throws Exception {
        Path tiff = translated("heights.asc", "heights.tif", options);
        Loaded loaded =
                Loaded.from(Loaded.plane("double a; float b;"), "a=" + tiff, "b=" + folder.resolve("heights.asc"));
        assertThat(loaded.extents()).containsExactly(WIDTH, HEIGHT);
        assertThat(loaded.fields()).containsExactly(HEIGHTS, HEIGHTS);
        // A rank reads only its own rows.
        try (RasterFile raster = RasterFile.open(tiff)) {
            raster.eachRow(37, 39, (values, row) -> assertThat(values[40]).isEqualTo(HEIGHTS[row * WIDTH + 40]));
        }
    }

    @Test
    void anAsciiGridMayBeSpeltInManyWays() throws IOException {
        Path other = write(
                "b.ASC",
                "\uFEFFNROWS 2\r\nNCOLS\t3\r\nXLLCENTER 11\r\nYLLCENTER 21\r\ndx 2\r\ndy 2,0\r\n1,5 nan\r\n3 4 5e0\r\n-6");
        Path packed = Files.write(
                folder.resolve("a.asc.gz"),
                Samples.gzip(Files.readAllBytes(write("a.asc", HEADER + "1.5 -1 3\n4 5 -6\n"))));
        double[] expected = {1.5, Double.NaN, 3, 4, 5, -6};
        assertThat(Loaded.from(Loaded.plane("double a; float b;"), "a=" + packed, "b=" + other)
                        .fields())
                .containsExactly(expected, expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "| 0 | 0",
                "init { v = 9; w = z > 1 ? 1 : 0; } | 9 | 9",
                "init { w = X; } init { int k = 10 * Y; if (w > 0) { v = w + k; } } | 1 | 12"
            })
    void aCellWithNoDataKeepsWhatInitGivesIt(String inits, int first, int second) throws IOException {
        Program program = withInits(inits == null ? "" : inits);
        Path file = write("v.asc", HEADER + "1 -1 3\n4 5 -1\n");
        assertThat(Loaded.from(program, "v=" + file, "z=" + file).fields().get(0))
                .containsExactly(1, first, 3, 4, 5, second);
    }

    @Test
    void anInitThatNeedsAnotherFileCannotFillCells() throws IOException {
        Path file = write("v.asc", HEADER + "1 -1 3\n4 5 -1\n");
        assertRefused("depends on the file of `z`", withInits("init { v = z > 1 ? 1 : 0; }"), "v=" + file, "z=" + file);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1 2 3 | 1 2 | v.asc:8: error: the file is cut short, in row 2 of 2",
                "1 2 3 | 4 5 6 7 | v.asc:8: error: there are more cells",
                "1 NA 3 | 4 5 6 | v.asc:7: error: `NA` is not a number",
                "1 2 3 | 4 5.5 6 | 5.5 in row 2, column 2 does not fit `int v`",
                "ncols 99999999 | 1 | cannot read the header's 99999999x2 cells",
                "cellsize 0 | 1 | cell size must be above 0"
            })
    void aFaultIsNamed(String first, String second, String message) throws IOException {
        assertRefused(message, Loaded.plane("int v;"), write("v.asc", HEADER + first + "\n" + second + "\n"));
    }

    @Test
    void rastersMustLineUp() throws Exception {
        Program program = Loaded.plane("double a; double b;");
        Path grid = write("a.asc", HEADER + "1 2 3 4 5 6");
        assertRefused(
                "do not line up", program, "a=" + grid, "b=" + write("b.asc", HEADER + "xllcorner 11\n1 2 3 4 5 6"));
        assertRefused(
                "in EPSG:32634",
                program,
                "a=" + translated("a.asc", "a.tif", "-a_srs EPSG:32633"),
                "b=" + translated("a.asc", "b.tif", "-a_srs EPSG:32634"));
    }

    @Test
    void anUnsupportedTiffSaysHowToConvertIt() throws Exception {
        assertRefused("compression 7", REALS, translated("heights.asc", "v.tif", "-ot Byte -co COMPRESS=JPEG"));
        assertRefused("gdalwarp", REALS, translated("heights.asc", "v.tif", "-a_ullr 0 0 301 70"));
    }

    /** Anything but a {@code VitroException} would reach the user as a stack trace. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "-of AAIGrid",
                "-co COMPRESS=LZW -co PREDICTOR=2 -a_srs EPSG:4326",
                "-co COMPRESS=PACKBITS",
                "-ot Float32 -co COMPRESS=DEFLATE -co PREDICTOR=3 -co BIGTIFF=YES -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16"
            })
    void aDamagedRasterLoadsOrIsRefused(String options) throws Exception {
        String name = options.contains("AAIGrid") ? "damaged.asc" : "damaged.tif";
        byte[] sample = Files.readAllBytes(translated("heights.asc", name, "-srcwin 25 0 20 3 " + options));
        SplittableRandom random = new SplittableRandom(1);
        int refused = 0;
        for (int round = 0; round < 600; round++) {
            try (RasterFile raster =
                    RasterFile.open(Files.write(folder.resolve(name), Samples.mutated(sample, random)))) {
                raster.eachRow(0, raster.height(), (values, row) -> {});
            } catch (VitroException e) {
                assertThat(e.kind()).isEqualTo(VitroException.Kind.REFUSED);
                assertThat(e).hasMessageContaining(name);
                refused++;
            }
        }
        assertThat(refused).isBetween(1, 599);
    }

    private static Program withInits(String inits) {
        return Loaded.program("grid X:9:l<.>r:cyclic, Y:7:u<.>d:cyclic; cell { int v; int w; double z; } " + inits);
    }

    private static Path translated(String from, String to, String options) throws Exception {
        Files.deleteIfExists(folder.resolve(to));
        Gdal.run(folder, "gdal_translate " + options + " " + from + " " + to);
        return folder.resolve(to);
    }

    private static void assertRefused(String message, Program program, Object... infiles) {
        assertThatThrownBy(() -> Loaded.from(program, infiles))
                .isInstanceOf(VitroException.class)
                .hasMessageContaining(message);
    }

    private static Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }
}

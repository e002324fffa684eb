package dev.vitro.runtime.caos.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.source.VitroException;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.FileImageOutputStream;
import javax.imageio.stream.ImageOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class InputFilesTest {
    private static final Program REALS = Loaded.plane("double v;");
    private static final Program INTEGERS = Loaded.plane("int v;");
    private static final Program TRUTHS = Loaded.plane("bool v;");
    private static final Program WIRES = Loaded.plane("wire v;");
    private static final Program CUBE =
            Loaded.program("grid X:1:l<.>r:cyclic, Y:1:u<.>d:cyclic, Z:1:f<.>b:cyclic; cell { int v; }");

    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.5,2,3\n4,-5,6\n",
                "\uFEFF1.5, 2, 3\r\n\r\n4, -5, 6\r\n,,\r\n",
                "1.5,2,3\r4,-5,6",
                "1,5;2;3\n4;-5;6",
                "1.5\t2\t3\n\n4\t-5\t6\n",
                "1.5,\t2,\t3\n4 , -5 , 6\t\n",
                "\"1.5\",\"2\",\"3\",\n+4,-5.,6e0,\n",
                "sep=;\n1,5;2;3\n4;-5;6",
                "Plate, run 2;;\n;;\nleft;middle;right\n1,5;2;3\n4;-5;6",
                "Plate\na,b,c\n1.5,2,3\n4,-5,6",
                ",0,1,2\n0,1.5,2.0,3.0\n1,4.0,-5.0,6.0\n",
                "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,2,3\n\"2\",4,-5,6\n",
                "# run 2\n1.500000e+00 2.000000e+00 3.000000e+00\n4.000000e+00 -5.000000e+00 6.000000e+00\n"
            })
    void aTableReadsTheSameHoweverItWasSaved(String text) throws IOException {
        Loaded loaded = Loaded.from(REALS, write("v.CSV", text));
        assertThat(loaded.extents()).containsExactly(3, 2);
        assertThat(loaded.only()).containsExactly(1.5, 2, 3, 4, -5, 6);
    }

    @Test
    void aTableMayHoldWords() throws IOException {
        assertThat(Loaded.from(WIRES, write("v.csv", "copper,head\n2,empty")).only())
                .containsExactly(3, 1, 2, 0);
        assertThat(Loaded.from(TRUTHS, write("v.csv", "TRUE,False\n0,true")).only())
                .containsExactly(1, 0, 0, 1);
        assertThat(Loaded.from(REALS, write("v.csv", "nan,-Inf")).only())
                .containsExactly(Double.NaN, Double.NEGATIVE_INFINITY);
    }

    @ParameterizedTest
    @CsvSource({"false, 01 07 02 08 03 09 04 0a 05 0b 06 0c", "true, 01 04 02 05 03 06 07 0a 08 0b 09 0c"})
    void anArrayAttributeLoadsFromOneFile(boolean fortran, String data) throws IOException {
        Path file = Files.write(folder.resolve("c.npy"), Samples.npy(1, "'|u1'", fortran, "(2, 3, 2)", data));
        Loaded loaded = Loaded.from(Loaded.plane("bool wall; int c[2];"), "c=" + file);
        assertThat(loaded.extents()).containsExactly(3, 2);
        assertThat(loaded.fields())
                .containsExactly(new double[] {1, 2, 3, 4, 5, 6}, new double[] {7, 8, 9, 10, 11, 12});
        assertThat(Loaded.from(Loaded.plane("float c[2];"), file).fields()).hasSize(2);
        assertRefused("needs the shape (Y, X, 3), but " + file + " has (2, 3, 2)", Loaded.plane("int c[3];"), file);
        assertRefused(
                "7 at X = 0, Y = 0 does not fit `wire c[1]`",
                Loaded.program(
                        "enum wire { a, b, c0, d0, e, f, g }; grid X:3:l<.>r:cyclic, Y:2:u<.>d:cyclic; cell { wire c[2]; }"),
                file);
        assertRefused("are given for `c[1]`", Loaded.plane("int c[2];"), file, "c[1]=" + write("c.csv", "5,2"));
    }

    @Test
    void tablesServeOtherRanks() throws IOException {
        Program line = Loaded.program("grid X:1:l<.>r:cyclic; cell { int v; }");
        assertThat(Loaded.from(line, write("v.csv", "1,2,3")).extents()).containsExactly(3);
        assertThat(Loaded.from(line, write("v.csv", "v\n1\n2\n3")).only()).containsExactly(1, 2, 3);
        assertThat(Loaded.from(CUBE, Optional.of(List.of(2, 1, 2)), write("v.csv", "1,2\n3,4"))
                        .only())
                .containsExactly(1, 2, 3, 4);
    }

    @ParameterizedTest
    @CsvSource({
        "|i1, ff 02, -1, 2",
        "|u1, ff 02, 255, 2",
        "|b1, 01 00, 1, 0",
        "<i2, ffff 0001, -1, 256",
        ">u2, ffff 0001, 65535, 1",
        ">i4, fffffffe 00000003, -2, 3",
        "<u4, ffffffff 01000000, 4294967295, 1",
        "<i8, feffffffffffffff 0000000001000000, -2, 4294967296",
        ">u8, 8000000000000000 0000000000000001, 9223372036854775808, 1",
        "<f2, 003e 0180, 1.5, -5.9604644775390625e-8",
        ">f4, 3fc00000 c0000000, 1.5, -2",
        ">f8, 3ff8000000000000 c000000000000000, 1.5, -2"
    })
    void anArrayMayHaveAnyNumericType(String type, String data, double first, double second) throws IOException {
        for (int version = 1; version <= 3; version++) {
            Path file = write("v.npy", Samples.npy(version, "'" + type + "'", version == 2, "(1, 2)", data));
            assertThat(Loaded.from(REALS, file).only()).containsExactly(first, second);
        }
    }

    @Test
    void fortranOrderIsTransposed() throws IOException {
        Loaded loaded = Loaded.from(
                CUBE, write("v.npy", Samples.npy(1, "'|u1'", true, "(2, 2, 3)", "00060309 0107040a 0208050b")));
        assertThat(loaded.extents()).containsExactly(3, 2, 2);
        assertThat(loaded.only()).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
    }

    @Test
    void anImageGivesItsGreyLevels() throws IOException {
        for (byte[] png : List.of(
                Samples.png(BufferedImage.TYPE_BYTE_GRAY, 3, 0, 51, 255),
                Samples.png(BufferedImage.TYPE_USHORT_GRAY, 3, 0, 13107, 65535),
                Samples.png(BufferedImage.TYPE_BYTE_INDEXED, 3, 0, 43, 215),
                Samples.png(BufferedImage.TYPE_INT_RGB, 3, 0, 0, 0, 51, 51, 51, 255, 255, 255),
                Samples.png(BufferedImage.TYPE_INT_ARGB, 3, 0, 0, 0, 255, 0, 0, 0, 204, 0, 0, 0, 0))) {
            assertThat(Loaded.from(REALS, write("v.png", png)).only()).containsExactly(0, 0.2, 1);
            assertThat(Loaded.from(TRUTHS, write("v.png", png)).only()).containsExactly(0, 0, 1);
        }
        assertThat(Loaded.from(INTEGERS, write("v.png", Samples.png(BufferedImage.TYPE_BYTE_BINARY, 2, 1, 0)))
                        .only())
                .containsExactly(1, 0);
    }

    /** The image is larger than the strip in which an interlaced one is decoded. */
    @ParameterizedTest
    @ValueSource(ints = {ImageWriteParam.MODE_DISABLED, ImageWriteParam.MODE_DEFAULT})
    void anImageIsReadRowByRowWhetherInterlacedOrNot(int interlacing) throws IOException {
        BufferedImage image = new BufferedImage(2051, 2100, BufferedImage.TYPE_BYTE_BINARY);
        int[] pixels = new SplittableRandom(1).ints(2051 * 2100, 0, 2).toArray();
        image.getRaster().setPixels(0, 0, 2051, 2100, pixels);
        ImageWriter png = ImageIO.getImageWritersByFormatName("png").next();
        ImageWriteParam settings = png.getDefaultWriteParam();
        settings.setProgressiveMode(interlacing);
        Path file = write("v.png", new byte[0]);
        try (ImageOutputStream out = new FileImageOutputStream(file.toFile())) {
            png.setOutput(out);
            png.write(null, new IIOImage(image, null, null), settings);
        }

        double[] read = Loaded.from(TRUTHS, file).only();
        assertThat(Arrays.mismatch(read, Arrays.stream(pixels).asDoubleStream().toArray()))
                .isEqualTo(-1);
    }

    static Stream<Arguments> patterns() {
        return Stream.of(
                arguments("v.rle", "#N Two rows\nx = 3, y = 3, rule = B3/S23\nbo2$3o!\nnotes"),
                arguments("v.RLE", "\uFEFF#CXRLE Pos=-1,-1\r\n\r\nx=3,y=3\r\n.A$\r\n#C remark\r\n$3\r\nA"),
                arguments("v.rle.gz", "bo$$oxy!"),
                arguments("v.lif", "#Life 1.05\r\n#D text\r\n#P -7 2\r\n***\r\n#P -8 0\r\n..*\r\n"),
                arguments("v.lif", "#Life 1.06\n0 1\n-1 1\n0 -1\n1 1\n0 1"),
                arguments("v.mcl", "#MCell 4.00\n#BOARD 60x60\n#D text\n#L 2$4.A$\n#L $3.3A\n"),
                arguments("v.mc", "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$.......*$\n......**$\n*$\n4 1 0 2 3\n"),
                arguments("v.mc", "[M2]\n1 0 1 0 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 0 2 3\n"),
                arguments("v.cells", "!Name: Two rows\n\n.O\n\n!remark\nOO*\n\n"),
                arguments("v.cells", "\uFEFF.O. \r\n...\r\nOOO"));
    }

    @ParameterizedTest
    @MethodSource("patterns")
    void aPatternIsCentred(String name, String text) throws IOException {
        double[] expected = new double[9 * 7];
        IntStream.of(2 * 9 + 4, 4 * 9 + 3, 4 * 9 + 4, 4 * 9 + 5).forEach(cell -> expected[cell] = 1);
        for (Program program : List.of(TRUTHS, INTEGERS, REALS, Loaded.plane("float v;"))) {
            assertThat(Loaded.from(program, write(name, text)).only()).containsExactly(expected);
        }
    }

    @Test
    void aPatternMayHave256States() throws IOException {
        assertThat(Loaded.from(INTEGERS, Optional.of(List.of(5, 1)), write("v.rle", "x = 5, y = 1\nX2pA.yO!"))
                        .only())
                .containsExactly(24, 25, 25, 0, 255);
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                arguments(
                        INTEGERS,
                        "v.csv",
                        "1,2\n\n3\n",
                        "v.csv:3: error: this row has 1 cell, but the one on line 1 has 2"),
                arguments(INTEGERS, "v.csv", "1,2\n3,4.5\n", "v.csv:2: error: `4.5` in column 2 does not fit `int v`"),
                arguments(INTEGERS, "v.csv", "1,,3\n", "the empty cell in column 2"),
                arguments(INTEGERS, "v.csv", "NA,NA\n1,2\n", "v.csv:1: error: `NA`"),
                arguments(INTEGERS, "v.csv", "1,\"2\n", "v.csv:1: error: a quoted cell"),
                arguments(INTEGERS, "v.csv", "\n", "the table is empty"),
                arguments(REALS, "v.csv", "1\t2,5\n", "semicolons"),
                arguments(REALS, "v.csv", "1,5;3\n2.000;4", "v.csv:2: error: `2.000` is ambiguous"),
                arguments(REALS, "v.csv", "#DIV/0!,3\n2,4", "v.csv:1: error: `#DIV/0!`"),
                arguments(REALS, "v.csv", "1,1e999\n", "`1e999`"),
                arguments(WIRES, "v.csv", "coper,haed\nhead,tail", "did you mean `copper`?"),
                arguments(CUBE, "v.csv", "1,2\n3,4", "needs a --dimsizes"),
                arguments(TRUTHS, "v.rle", "x = 2, y = 2\nA$\nB!", "v.rle:3: error: state 2 does not fit `bool v`"),
                arguments(TRUTHS, "v.rle", "x = 10, y = 1\no!", "10x1 cells does not fit the grid of 9x7"),
                arguments(TRUTHS, "v.rle", "x = 1, y = 1\n6o!", "goes on beyond"),
                arguments(TRUTHS, "v.rle", "x = 1, y = 1\n99999999999o!", "reaches further"),
                arguments(TRUTHS, "v.rle", "x = 3, y = 1\no2", "ends in the middle"),
                arguments(TRUTHS, "v.cells", "!a\n.O\nO?", "v.cells:3: error: `?`"),
                arguments(INTEGERS, "v.dat", "1,2\n,\n3,4", "v.dat:2: error: this row's cells are all empty"),
                arguments(
                        TRUTHS,
                        "v.rle",
                        "#CXRLE Pos=4,0\nx = 2, y = 1, rule = B3/S23:P9,7\n2o!",
                        "where the file puts it"),
                arguments(TRUTHS, "v.lif", "#Life 1.06\n1 2\n3", "v.lif:3: error: a position"),
                arguments(TRUTHS, "v.mcl", "#MCell 4\n#L A\n#L aA", "v.mcl:3: error: state 25"),
                arguments(TRUTHS, "v.mc", "[M2]\n*$\n4 1 2 0 0", "v.mc:3: error: node 2 is used before"),
                arguments(TRUTHS, "v.mc", "[M2]\n*$\n5 1 0 0 0", "v.mc:3: error: node 1 has level 3"),
                arguments(TRUTHS, "v.mc", "[M2]\n*$\n**$", "cut short"),
                arguments(
                        TRUTHS,
                        "v.mc",
                        IntStream.range(1, 40)
                                .mapToObj(node -> "\n" + (node + 1) + (" " + node).repeat(4))
                                .reduce("[M2]\n1 1 1 1 1", String::concat),
                        "1099511627776x1099511627776 cells does not fit"),
                arguments(TRUTHS, "v.png", "GIF89a", "not a PNG"),
                arguments(TRUTHS, "v.npy", "1,2,3,4,5,6,7,8", "numpy.save"),
                arguments(TRUTHS, "v.jpg", "", "ends in .npy"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultIsNamed(Program program, String name, String text, String message) throws IOException {
        assertRefused(message, program, write(name, text));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "'|i1'; (2, 2); 00 01 04 00; 4 at X = 0, Y = 1 does not fit `wire v`, which holds 0 to 3 (empty to copper)",
                "'|i1'; (2, 2); 00 01 02; cut short",
                "'|i1'; (1, 1, 1); 00; it has 3 dimensions, but the grid has 2",
                "'|i1'; (0, 2); 00; cannot have its size of 2x0",
                "'|i1'; (9999999999, 9999999999); 00; too large",
                "'<c8'; (1, 1); 00; holds `<c8`",
                "[('a', '<i4')]; (1, 1); 00; holds records"
            })
    void aWrongArrayIsRefused(String type, String shape, String data, String message) throws IOException {
        assertRefused(message, WIRES, write("v.npy", Samples.npy(1, type, false, shape, data)));
    }

    @Test
    void filesNameTheirAttributesAndAgreeOnTheSize() throws IOException {
        Program program = Loaded.plane("int wall; int f[2];");
        Path wide = write("a=b.csv", "1,2");
        Path tall = write("tall.csv", "1\n2");
        assertThat(Loaded.from(program, "f[1]=" + wide, "wall=" + write("w.csv", "3,4"))
                        .fields())
                .containsExactly(new double[] {3, 4}, new double[] {1, 2});
        assertThat(Loaded.from(INTEGERS, wide).only()).containsExactly(1, 2);
        assertRefused("must name one", program, tall);
        assertRefused("did you mean `wall`?", program, "wal=" + tall);
        assertRefused("is an array", program, "f=" + tall);
        assertRefused("a grid of 1x2, but " + wide + " gives 2x1", program, "wall=" + wide, "f[0]=" + tall);
        assertRefused("are given for `wall`", program, "wall=" + tall, "wall=" + tall);
        assertRefused("not a snapshot", program, folder);
        assertThatThrownBy(() -> Loaded.from(INTEGERS, Optional.of(List.of(5, 5)), tall))
                .hasMessageContaining("--dimsizes gives 5x5");
    }

    @Test
    void anyFileMayBeGzipped() throws IOException {
        Map<String, byte[]> samples = Map.of(
                "v.npy", Samples.npy(1, "'|u1'", true, "(2, 2)", "00 01 00 01"),
                "v.png", Samples.png(BufferedImage.TYPE_BYTE_BINARY, 3, 0, 1, 0),
                "v.txt", "0 1\n1 1\n".getBytes(StandardCharsets.UTF_8),
                "v.rle", "bo$3o!".getBytes(StandardCharsets.UTF_8));
        for (Map.Entry<String, byte[]> sample : samples.entrySet()) {
            byte[] packed = Samples.gzip(sample.getValue());
            assertThat(Loaded.from(INTEGERS, write(sample.getKey() + ".GZ", packed))
                            .only())
                    .containsExactly(Loaded.from(INTEGERS, write(sample.getKey(), sample.getValue()))
                            .only());
            assertRefused(
                    "cut short", INTEGERS, write(sample.getKey() + ".gz", Arrays.copyOf(packed, packed.length - 3)));
            packed[packed.length - 6]++;
            assertRefused("gzip data is damaged", INTEGERS, write(sample.getKey() + ".gz", packed));
        }
    }

    /** Anything but a {@code VitroException} would reach the user as a stack trace. */
    @Test
    void aDamagedFileLoadsOrIsRefused() throws IOException {
        Map<String, byte[]> samples = new TreeMap<>(Map.of(
                "v.npy", Samples.npy(1, "'<i2'", true, "(2, 2)", "0100 0200 0300 0400"),
                "v.png", Samples.png(BufferedImage.TYPE_BYTE_BINARY, 3, 0, 1, 0),
                "v.csv", "title\n,0,1\n0,\"1\",2\n1,3,4e0\n".getBytes(StandardCharsets.UTF_8),
                "v.rle", "#C c\nx = 3, y = 3, rule = R\nbo$2.pA$3o!".getBytes(StandardCharsets.UTF_8),
                "v.cells", "!c\n.O\n\nOOO\n".getBytes(StandardCharsets.UTF_8)));
        samples.put("v.lif", "#Life 1.05\n#R 23/3:T9,7\n#P -1 -1\n.*\n**\n2 2\n".getBytes(StandardCharsets.UTF_8));
        samples.put("v.mcl", "#MCell 4\n#BOARD 9x7\n#L .A2$\n#L 2aB\n".getBytes(StandardCharsets.UTF_8));
        samples.put("v.mc", "[M2]\n#R 23/3:P9,7\n.*$**$\n4 0 0 0 1\n".getBytes(StandardCharsets.UTF_8));
        samples.put("v.csv.gz", Samples.gzip(samples.get("v.csv")));
        SplittableRandom random = new SplittableRandom(1);
        for (Map.Entry<String, byte[]> sample : samples.entrySet()) {
            int refused = 0;
            for (int round = 0; round < 400; round++) {
                try {
                    Loaded.from(INTEGERS, write(sample.getKey(), Samples.mutated(sample.getValue(), random)));
                } catch (VitroException e) {
                    assertThat(e.kind()).isEqualTo(VitroException.Kind.REFUSED);
                    assertThat(e).hasMessageContaining(sample.getKey());
                    refused++;
                }
            }
            assertThat(refused).as(sample.getKey()).isBetween(1, 399);
        }
    }

    private static void assertRefused(String message, Program program, Object... infiles) {
        assertThatThrownBy(() -> Loaded.from(program, infiles))
                .isInstanceOf(VitroException.class)
                .hasMessageContaining(message);
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private Path write(String name, byte[] bytes) throws IOException {
        return Files.write(folder.resolve(name), bytes);
    }
}

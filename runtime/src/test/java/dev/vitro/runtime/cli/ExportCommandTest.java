package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.plot.Colours;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportCommandTest {
    private static final String PLANE = "grid X:37:l<.>r:cyclic, Y:21:u<.>d:cyclic; ";

    @TempDir
    private Path folder;

    private String err;

    @BeforeEach
    void runAProgram() throws IOException {
        run("enum kind { a, b, c }; " + PLANE + """
                cell { int n; }
                init { n = X; }
                behaviour { n = n + 1; }
                observe ("o", true) { int "total" = sum(n); bool "big" = any(n > 38); kind "k" = b; }
                observeall ("s", timestep % 2 == 0) {
                  int "n" = n; kind "k" = (kind) (n % 3); double "a<&b" = n / 2.0; bool "dot" = X == 20 && Y == 9;
                }
                """);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "bool | random() < 0.1 && Y > 2 | x.rle",
                "bool | random() < 0.5 | x.png",
                "bool | false | x.rle",
                "bool | random() < 0.5 | x.csv",
                "int | Y % 4 == 0 ? 0 : (int) (random() * 256) | x.RLE",
                "int | (int) (normal() * 1e9) | x.csv",
                "float | (float) (normal() * 1e-20) | x.csv",
                "double | X == 3 ? 1.0 / 0.0 : normal() | x.csv"
            })
    void whatIsExportedReadsBackAsTheSameGrid(String type, String value, String file) throws IOException {
        run(PLANE
                + "cell { %s v; } init { v = %s; } observeall (\"s\", timestep == 0) { %s \"v\" = v; }"
                        .formatted(type, value, type));
        vitro(ExitCode.DONE, "export @/out/s @/" + file);
        vitro(ExitCode.DONE, "run @/p.caos --device=reference --seed=1 --out=@/again --infile @/" + file);
        assertThat(folder.resolve("again/s/v.npy")).hasSameBinaryContentAs(folder.resolve("out/s/v.npy"));
    }

    @Test
    void aPictureHasTheChosenFrameEntryAndSize() throws IOException {
        BufferedImage image = picture("--field k --timestep 2 --size 120");
        assertThat(List.of(image.getWidth(), image.getHeight())).containsExactly(111, 63);
        assertThat(List.of(colour(image, 2, 2), colour(image, 3, 0), colour(image, 8, 62)))
                .containsExactly(Colours.distinct(1), Colours.EMPTY, Colours.distinct(0));
    }

    @Test
    void numbersSpanTheColourMap() throws IOException {
        BufferedImage image = picture("");
        assertThat(err).contains("`n` runs from 4 (black) to 40");
        assertThat(List.of(colour(image, 0, 0), colour(image, 36, 0)))
                .containsExactly(Colours.magnitude(0), Colours.magnitude(1));
        assertThat(colour(picture("--range=-10:20"), 16, 0)).isEqualTo(Colours.magnitude(1));
    }

    @Test
    void oneCellSurvivesShrinking() throws IOException {
        BufferedImage image = picture("--field dot --size 16");
        assertThat(image.getWidth()).isEqualTo(10);
        assertThat(colour(image, 5, 2) & 0xff).isGreaterThan(160);
        assertThat(colour(image, 4, 2)).isEqualTo(Colours.EMPTY);
    }

    @Test
    void oneAxisIsDrawnAgainstTime() throws IOException {
        run("grid X:9:l<.>r:cyclic; cell { bool v; } observeall (\"s\", true) { bool \"v\" = X == timestep; }");
        BufferedImage image = picture("");
        assertThat(image.getHeight()).isEqualTo(5);
        assertThat(List.of(colour(image, 3, 3), colour(image, 3, 4))).containsExactly(Colours.share(1), Colours.EMPTY);
    }

    @Test
    void laterAxesAreSliced() throws IOException {
        run("grid X:2:l<.>r:cyclic, Y:1:u<.>d:cyclic, Z:5..7:f<.>b:cyclic; cell { int v; }"
                + " observeall (\"s\", true) { int \"v\" = 10 * Z + X; }");
        vitro(ExitCode.DONE, "export @/out/s @/x.csv --slice Z=7");
        assertThat(folder.resolve("x.csv")).hasContent("70,71");
        vitro(ExitCode.DONE, "export @/out/s @/x.csv");
        assertThat(folder.resolve("x.csv")).hasContent("50,51\n60,61\n70,71");
        vitro(ExitCode.REFUSED, "export @/out/s @/x.csv --slice 2");
        assertThat(err).contains("Z runs from 5 to 7");
    }

    @Test
    void anAnimationKeepsItsColoursFromFrameToFrame() throws IOException {
        vitro(ExitCode.DONE, "export @/out/s @/x.gif");
        ImageReader reader = ImageIO.getImageReadersByFormatName("gif").next();
        try (ImageInputStream stream =
                ImageIO.createImageInputStream(folder.resolve("x.gif").toFile())) {
            reader.setInput(stream);
            assertThat(reader.getNumImages(true)).isEqualTo(3);
            assertThat(colour(reader.read(0), 20, 0))
                    .isEqualTo(colour(reader.read(2), 16, 0))
                    .isEqualTo(Colours.magnitude(0.5));
        }
    }

    @Test
    void anImageForParaViewHoldsEveryEntry() throws IOException {
        vitro(ExitCode.DONE, "export @/out/s @/x.vti");
        byte[] bytes = Files.readAllBytes(folder.resolve("x.vti"));
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        int offset = 2 * 8 + 37 * 21 * 5;
        assertThat(text)
                .contains("WholeExtent=\"0 37 0 21 0 0\"")
                .contains("Name=\"a&lt;&amp;b\" type=\"Float64\" format=\"appended\" offset=\"" + offset + "\"");
        ByteBuffer data =
                ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).position(text.indexOf("\n_") + 2 + offset);
        assertThat(data.getLong()).isEqualTo(37 * 21 * 8);
        assertThat(List.of(data.getDouble(), data.getDouble())).containsExactly(2.0, 2.5);
    }

    @Test
    void aTableIsPlottedHoweverItWasSaved() throws IOException {
        vitro(ExitCode.DONE, "export @/out/o.csv @/x.png");
        assertThat(err).contains("`k` is left out");
        BufferedImage image = ImageIO.read(folder.resolve("x.png").toFile());
        assertThat(Arrays.stream(image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth()))
                        .filter(colour -> (colour & 0xffffff) == Colours.distinct(1))
                        .count())
                .isGreaterThan(1000);
        String table = Files.readString(folder.resolve("out/o.csv"));
        Files.writeString(
                folder.resolve("saved.CSV"),
                "\uFEFFMy run\r\n"
                        + table.replace(',', ';').replace("true", "TRUE").replace("\n", "\r\n\r\n"));
        vitro(ExitCode.DONE, "export @/saved.CSV @/y.png");
        assertThat(folder.resolve("y.png")).hasSameBinaryContentAs(folder.resolve("x.png"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "@/out/s | vitro export SNAPSHOT FILE",
                "@/out/s @/x.jpg | ends in .png",
                "@/out @/x.rle | is not a snapshot",
                "@/absent @/x.rle | no such file",
                "@/p.caos @/x.png | not a snapshot or an observer's table",
                "@/out/s @/x.rle --field dott | did you mean `dot`?",
                "@/out/s @/x.rle --feild dot | did you mean `--field`?",
                "@/out/s @/x.rle --timestep 3 | the nearest are at 2 and 4",
                "@/out/s @/x.rle --slice 1 | fewer than three axes",
                "@/out/s @/x.rle --field a<&b | whole numbers from 0 to 255",
                "@/out/s @/x.rle --size 100 | does not apply",
                "@/out/s @/x.png --range 2:1 | a greater one",
                "@/out/o.csv @/x.rle | plotted as a .png",
                "@/out/o.csv @/x.png --field totl | did you mean `total`?"
            })
    void aRefusalLeavesAnEarlierFileAlone(String words, String message) throws IOException {
        Files.writeString(folder.resolve("x.rle"), "earlier");
        vitro(ExitCode.REFUSED, "export " + words);
        assertThat(err).contains(message);
        assertThat(folder.resolve("x.rle")).hasContent("earlier");
        assertThat(folder).isDirectoryNotContaining("glob:**.part");
    }

    private BufferedImage picture(String options) throws IOException {
        vitro(ExitCode.DONE, "export @/out/s @/x.png " + options);
        return ImageIO.read(folder.resolve("x.png").toFile());
    }

    private static int colour(BufferedImage image, int x, int y) {
        return image.getRGB(x, y) & 0xffffff;
    }

    private void run(String program) throws IOException {
        Files.writeString(folder.resolve("p.caos"), program);
        vitro(ExitCode.DONE, "run @/p.caos --device=reference --timesteps=4 --out=@/out");
    }

    private void vitro(ExitCode code, String line) {
        err = CommandLines.expect(code, line, folder).err();
    }
}

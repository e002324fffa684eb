package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.vitro.runtime.plot.Colours;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A program's colours, {@code show} and hexagons go through its snapshots into pictures. */
class LooksTest {
    private static final String AXES = " X:4:l<.>r:cyclic, Y:3:u<.>d:cyclic; ";
    private static final String USES = "grid" + AXES + """
            cell { use v; }
            observeall ("s", true) { use "v" = v; }
            """;

    @TempDir
    private Path folder;

    @Test
    void statesAndListedKindsHaveTheProgramsColours() throws IOException {
        run("enum use { water #2060c0, forest, town #d32 }; grid" + AXES + """
                cell { use v; }
                agent unlisted #111111 { int n; }
                agent sheep { int n; }
                agent wolf #202020 { int n; }
                init { v = (use) (X % 3); if (Y == 1 && X == 0) spawn sheep; if (Y == 1 && X == 1) spawn wolf; }
                observeall ("s", true) { use "v" = v; }
                observeall wolf ("wolves", true) { int "n" = n; }
                observeall sheep ("flock", true) { int "n" = n; }
                """, "");
        BufferedImage image = picture("");
        assertThat(row(image, 0)).containsExactly(0x2060c0, Colours.distinct(0), 0xdd3322, 0x2060c0);
        assertThat(row(image, 1)).startsWith(Colours.agent(1), 0x202020);
        BufferedImage explained = picture("--legend");
        assertThat(row(explained, 0)).startsWith(row(image, 0));
        assertThat(areas(explained.getSubimage(4, 0, explained.getWidth() - 4, explained.getHeight())))
                .containsKeys(0x2060c0, 0xdd3322, 0x202020);
    }

    @ParameterizedTest
    @ValueSource(strings = {"reference", "0"})
    void picturesShowTheShowAndTablesTheEntries(String device) throws IOException {
        run("grid" + AXES + """
                cell { int n; }
                init { n = X; }
                behaviour { n++; }
                show (n[l] == 1 ? #123456 : rgb(n / 4.0, 0, 1));
                observeall ("s", true) { int "n" = n; }
                """, "--timesteps=1 --device=" + device);
        int[] last = {0x4000ff, 0x123456, 0xbf00ff, 0xff00ff};
        assertThat(row(picture(""), 2)).containsExactly(last);
        assertThat(row(picture("--field n"), 2))
                .startsWith(Colours.magnitude(0))
                .endsWith(Colours.magnitude(1));
        vitro(ExitCode.DONE, "export @/out/s @/x.csv");
        assertThat(folder.resolve("x.csv")).content().startsWith("1,2,3,4");
        vitro(ExitCode.DONE, "export @/out/s @/x.gif");
        ImageReader frames = ImageIO.getImageReadersByFormatName("gif").next();
        try (ImageInputStream in =
                ImageIO.createImageInputStream(folder.resolve("x.gif").toFile())) {
            frames.setInput(in);
            assertThat(row(frames.read(1), 2)).containsExactly(last);
        }
    }

    @Test
    void aShownEntryIsStoredOnceAndAnEarlierShowIsRemoved() throws IOException {
        String program = "grid" + AXES + """
                cell { int n; bool on; }
                init { on = X == 1; }
                show (%s);
                observeall ("s", true) { int "show" = n; bool "lit" = on; }
                """;
        run(program.formatted("!on"), "");
        assertThat(row(picture(""), 0)).startsWith(Colours.share(1), Colours.EMPTY);
        assertThat(areas(picture("--field show"))).hasSize(1);
        run(program.formatted("on"), "");
        assertThat(folder.resolve("out/s")).isDirectoryNotContaining("glob:**/@show.npy");
        assertThat(row(picture(""), 0)).startsWith(Colours.EMPTY, Colours.share(1));
    }

    @Test
    void coloursArePooledByChannel() throws IOException {
        run("grid" + AXES + """
                cell { int n; }
                show (X == 0 && Y == 0 ? #ff0040 : #0000c0);
                observeall ("s", true) { int "n" = n; }
                """, "--dimsizes=32x2");
        assertThat(row(picture("--size 16"), 0)).startsWith(0x600090, 0x0000c0);
    }

    @Test
    void aHexagonsSixNeighboursLieEvenlyAroundIt() throws IOException {
        run("""
                grid hex X:3:l<.>r:static, Y:3:u<.>d:static;
                cell { int n; }
                show (rgb(X / 255.0, Y / 255.0, 1));
                observeall ("s", true) { int "n" = n; }
                """, "");
        BufferedImage image = picture("--size 400");
        assertThat(List.of(image.getWidth(), image.getHeight())).containsExactly(400, 289);
        int[] around = IntStream.range(0, 6)
                .map(side -> image.getRGB(
                                200 + (int) (53 * Math.cos(side * Math.PI / 3)),
                                144 + (int) (53 * Math.sin(side * Math.PI / 3)))
                        & 0xffffff)
                .toArray();
        assertThat(around).containsExactly(0x0201ff, 0x0202ff, 0x0102ff, 0x0001ff, 0x0000ff, 0x0100ff);
        Map<Integer, Long> areas = areas(image);
        areas.remove(Colours.BACKGROUND);
        assertThat(areas.values())
                .hasSize(9)
                .allSatisfy(area -> assertThat(area).isCloseTo(8660, within(100L)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a #fff, b #000", "a, b", "a #123, b, c #123", "a, b, c, e", "256", "300"})
    void anExportedPictureReadsBack(String values) throws IOException {
        String names = values.contains(",")
                ? values
                : IntStream.range(0, Integer.parseInt(values))
                        .mapToObj(i -> "s" + i + " #" + (100_000 + i))
                        .collect(Collectors.joining(", "));
        String model = "enum use { " + names + " }; " + USES;
        run(
                model.replace(
                        "observeall",
                        "init { v = (use) ((X + 20 * Y) % " + names.split(",").length + "); } observeall"),
                "--dimsizes=20x15");
        picture("");
        byte[] cells = Files.readAllBytes(folder.resolve("out/s/v.npy"));
        run(model, "--infile=@/x.png");
        assertThat(folder.resolve("out/s/v.npy")).hasBinaryContent(cells);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a #000, b #00f, c #f00 | false | 2,1",
                "a #000, b #00f, c #f00 | true | 2,1",
                "a #f00, b #00e | false | row 1, column 2 is #0000ff, the colour of no value of `use`",
                "a #f00, b #00f, c #00f | false | the colour of several values",
                "a, b, c | true | has the palette's index 180"
            })
    void aDrawnImageIsReadByItsColours(String values, boolean indexed, String expected) throws IOException {
        BufferedImage image =
                new BufferedImage(2, 1, indexed ? BufferedImage.TYPE_BYTE_INDEXED : BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, 2, 1, new int[] {0xffff0000, 0xff0000ff}, 0, 2);
        ImageIO.write(image, "png", folder.resolve("map.png").toFile());
        Files.writeString(folder.resolve("p.caos"), "enum use { " + values + " }; " + USES);
        String line = "run @/p.caos --device=reference --timesteps=0 --out=@/out --infile=@/map.png";
        if (expected.contains(" ")) {
            assertThat(vitro(ExitCode.REFUSED, line)).contains("map.png", expected);
        } else {
            vitro(ExitCode.DONE, line);
            vitro(ExitCode.DONE, "export @/out/s @/x.csv");
            assertThat(folder.resolve("x.csv")).hasContent(expected);
        }
    }

    @ParameterizedTest
    @CsvSource({"#2060c0,blue", "@show,../v", "seed,hexagonal"})
    void aDamagedIndexIsRefused(String good, String bad) throws IOException {
        run("enum use { a #2060c0, b }; " + USES + "show (#fff);", "");
        Path index = folder.resolve("out/s/index.json");
        Files.writeString(index, Files.readString(index).replace(good, bad));
        assertThat(vitro(ExitCode.REFUSED, "export @/out/s @/x.png")).contains("index.json");
    }

    private static int[] row(BufferedImage image, int y) {
        return IntStream.range(0, image.getWidth())
                .map(x -> image.getRGB(x, y) & 0xffffff)
                .toArray();
    }

    private static Map<Integer, Long> areas(BufferedImage image) {
        return IntStream.range(0, image.getHeight())
                .flatMap(y -> Arrays.stream(row(image, y)))
                .boxed()
                .collect(Collectors.groupingBy(colour -> colour, HashMap::new, Collectors.counting()));
    }

    private BufferedImage picture(String options) throws IOException {
        vitro(ExitCode.DONE, "export @/out/s @/x.png " + options);
        return ImageIO.read(folder.resolve("x.png").toFile());
    }

    private void run(String program, String options) throws IOException {
        Files.writeString(folder.resolve("p.caos"), program);
        String rest = options.contains("--device") ? "" : "--device=reference --timesteps=0 ";
        vitro(ExitCode.DONE, "run @/p.caos --out=@/out " + rest + options);
    }

    private String vitro(ExitCode code, String line) {
        return CommandLines.expect(code, line, folder).err();
    }
}

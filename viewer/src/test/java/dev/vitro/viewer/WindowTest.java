package dev.vitro.viewer;

import static dev.vitro.viewer.VirtualDisplay.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.caos.snapshot.SnapshotFolder;
import dev.vitro.runtime.plot.Colours;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drives the real window with a mouse and a keyboard, and reads its title and its pixels. */
class WindowTest {
    /** In a window of 800x600, the grid's centre is at (241, 309), and a cell is 29 pixels wide. */
    private static final String PROGRAM = """
            enum kind { none, green, orange, blue };
            param "What the left half becomes" kind fill = green;
            timesteps 100000;
            grid X:16:l<.>r:cyclic, Y:16:u<.>d:cyclic;
            cell { kind k; }
            behaviour { if (X < 8) k = fill; }
            observe ("o", true) { int "n" = cnt(k != none); }
            """;

    private static final int GREEN = Colours.distinct(0);
    private static final int ORANGE = Colours.distinct(1);
    private static final int BLUE = Colours.distinct(2);

    private static VirtualDisplay display;

    @TempDir
    private Path folder;

    private Process viewer;

    @BeforeAll
    static void startDisplay(@TempDir Path scratch) throws IOException {
        display = new VirtualDisplay(scratch);
    }

    @AfterAll
    static void stopDisplay() {
        display.close();
    }

    @AfterEach
    void stopViewer() throws InterruptedException {
        viewer.destroyForcibly().waitFor();
    }

    @Test
    void itPausesStepsZoomsAndPans() throws Exception {
        open("p.caos", PROGRAM);
        awaitTitle("p.caos - step [1-9].* - playing");
        display.xdotool("key space");
        awaitTitle(".* - paused");
        display.xdotool("key r");
        awaitTitle(".* step 0 - paused");
        awaitColour(110, 295, Colours.EMPTY);
        display.xdotool("mousemove 110 22 click 1");
        awaitTitle(".* step 1 - paused");
        display.xdotool("key n n");
        awaitTitle(".* step 3 - paused");
        awaitColour(110, 295, GREEN);

        // Zooming at x = 191 doubles, or nearly, the 50 pixels from there to the edge of the green.
        display.xdotool("mousemove 191 295 click --repeat 3 --delay 10 4");
        await("the edge", () -> display.row(0, 295, 482).lastIndexOf(GREEN), edge -> Math.abs(edge - 288) <= 2);
        display.xdotool("mousedown 1 mousemove 151 295 mouseup 1");
        await("the edge", () -> display.row(0, 295, 482).lastIndexOf(GREEN), edge -> Math.abs(edge - 248) <= 2);
        display.xdotool("key f");
        await("the edge", () -> display.row(0, 295, 482).lastIndexOf(GREEN), edge -> Math.abs(edge - 240) <= 2);
        quit();
    }

    @Test
    void itPaintsAValueThatTheKernelsWereNotBuiltForAndSavesIt() throws Exception {
        open("p.caos", PROGRAM, "--paused", "--out=saved");
        display.xdotool("key n");
        awaitTitle(".* step 1 - paused");
        display.xdotool("mousemove 680 74 click 1 mousemove 315 295 mousedown 1 mousemove 375 295 mouseup 1");
        awaitColour(345, 295, BLUE);
        display.xdotool("key g n s p");
        awaitTitle(".* step 2 - paused");
        quit();

        try (SnapshotFolder saved = new SnapshotFolder(folder.resolve("saved/step-2"))) {
            double[] row = new double[16];
            saved.cells(0, 0).read(saved.axes().whole().along(1, 7, 1), row);
            assertThat(row).containsExactly(1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 3, 3, 3, 0, 0, 0);
        }
        BufferedImage still = ImageIO.read(folder.resolve("saved/step-2.png").toFile());
        assertThat(still.getRGB(11 * 48, 7 * 48) & 0xffffff).isEqualTo(BLUE);
        assertThat(ImageIO.read(folder.resolve("saved/step-1.gif").toFile()).getWidth())
                .isEqualTo(768);
    }

    @Test
    void itReloadsAndTakesParametersWhileItRuns() throws Exception {
        open("p.caos", PROGRAM, "--device=reference", "--play-speed=20");
        awaitColour(110, 295, GREEN);
        Files.writeString(folder.resolve("p.caos"), PROGRAM.replace("k = fill", "k = fil"));
        await("the error's frame", () -> display.row(0, 544, 482), row -> Collections.frequency(row, 0xff8a7a) > 200);
        assertThat(log()).contains("p.caos:6:", "did you mean `fill`?");
        String before = title();
        await("the old program going on", this::title, now -> !now.equals(before) && now.endsWith("playing"));

        Files.writeString(folder.resolve("p.caos"), PROGRAM.replace("X < 8", "X >= 12"));
        awaitColour(430, 295, GREEN);
        display.xdotool(
                "mousemove 740 252 click 1 key End BackSpace BackSpace BackSpace BackSpace BackSpace type orange");
        display.xdotool("key Return");
        awaitColour(430, 295, ORANGE);
        assertThat(display.row(110, 295, 1))
                .as("the cells that the first version made")
                .containsExactly(GREEN);
        quit();
    }

    @Test
    void itReplaysASnapshotWithASlider() throws Exception {
        Files.writeString(folder.resolve("p.caos"), """
                grid X:16:l<.>r:cyclic, Y:16:u<.>d:cyclic, Z:3:f<.>b:cyclic;
                cell { bool on; }
                observeall ("s", timestep % 10 == 0) { bool "on" = Z == 1 && X < timestep / 10; }
                """);
        start("run", "p.caos", "--device=reference", "--out=out");
        awaitExit(0);
        start("view", "out/s", "--window=800x600", "--paused");
        awaitTitle("s - step 0 - paused");
        display.xdotool("mousemove 241 58 click 1");
        awaitTitle("s - step 50 - paused");
        awaitColour(110, 310, Colours.share(1));
        display.xdotool("key Prior");
        awaitColour(110, 310, Colours.EMPTY);
        quit();
    }

    @Test
    void itRunsGammaToItsEndAndAgain() throws Exception {
        open("p.gamma", "@init 2..100\nwhen !X Y if Y mod X = 0", "--device=reference", "--paused");
        display.xdotool("key n");
        awaitTitle("p.gamma - 1 reaction - paused");
        display.xdotool("key plus plus plus plus plus space");
        awaitTitle("p.gamma - 74 reactions - finished");
        display.xdotool("key r");
        awaitTitle("p.gamma - 0 reactions - paused");
        quit();
    }

    @Test
    void aScreenshotShowsTheLastStepAtTheScreensDensity() throws Exception {
        Files.writeString(folder.resolve("p.caos"), PROGRAM);
        start(
                "view",
                "p.caos",
                "--device=reference",
                "--timesteps=1",
                "--fill=blue",
                "--window=800x600",
                "--ui-scale=2",
                "--screenshot=shot.png");
        awaitExit(0);
        BufferedImage shot = ImageIO.read(folder.resolve("shot.png").toFile());
        assertThat(List.of(shot.getWidth(), shot.getRGB(220, 590) & 0xffffff, shot.getRGB(690, 590) & 0xffffff))
                .containsExactly(1600, BLUE, Colours.EMPTY);
    }

    @Test
    void anOldOpenGlIsExplained() throws Exception {
        Files.writeString(folder.resolve("p.caos"), PROGRAM);
        ProcessBuilder old = display.vitro(List.of("view", "p.caos", "--device=reference"));
        old.environment().put("MESA_GL_VERSION_OVERRIDE", "2.1");
        start(old);
        awaitExit(1);
        assertThat(log()).contains("no OpenGL 3.3", "`vitro run`", "`vitro export`");
    }

    private void open(String file, String program, String... options) throws Exception {
        Files.writeString(folder.resolve(file), program);
        start(Stream.concat(Stream.of("view", file, "--window=800x600"), Stream.of(options))
                .toArray(String[]::new));
        awaitTitle(file + " - .*");
        // With no window manager, keys go to the window under the pointer.
        display.xdotool("mousemove 400 20");
    }

    private void start(String... words) throws IOException {
        start(display.vitro(List.of(words)));
    }

    private void start(ProcessBuilder command) throws IOException {
        viewer = command.directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log.txt").toFile())
                .start();
    }

    private void quit() throws Exception {
        display.xdotool("key ctrl+q");
        awaitExit(0);
    }

    private void awaitExit(int code) throws Exception {
        assertThat(viewer.waitFor(1, TimeUnit.MINUTES)).as("ends in time").isTrue();
        assertThat(viewer.exitValue()).as(log()).isEqualTo(code);
        assertThat(log()).doesNotContain("\tat ");
    }

    private String log() throws IOException {
        return Files.readString(folder.resolve("log.txt"));
    }

    private String title() throws Exception {
        assertThat(viewer.isAlive()).as(log()).isTrue();
        return display.xdotool("search --onlyvisible --name .-. getwindowname");
    }

    private void awaitTitle(String pattern) throws Exception {
        await("a title like " + pattern, this::title, title -> title.matches(pattern));
    }

    private void awaitColour(int x, int y, int colour) throws Exception {
        await("the colour at " + x + ", " + y, () -> display.row(x, y, 1).get(0), seen -> seen == colour);
    }
}

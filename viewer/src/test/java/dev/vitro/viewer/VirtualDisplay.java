package dev.vitro.viewer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.cli.Main;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** An X server of the test's own, whose pixels can be read, and to which xdotool sends input. */
final class VirtualDisplay implements AutoCloseable {
    private static final long PATIENCE_NANOS = 60_000_000_000L;

    /** Places in the header of the XWD file in which Xvfb keeps its screen. */
    private static final int BYTES_PER_LINE = 48;

    private static final int COLOURS = 76;
    private static final int COLOUR_BYTES = 12;

    private final Path folder;
    private final Process server;
    private final String name;

    VirtualDisplay(Path folder) throws IOException {
        this.folder = folder;
        server = new ProcessBuilder(
                        "Xvfb",
                        "-displayfd",
                        "1",
                        "-nolisten",
                        "tcp",
                        "-noreset",
                        "-screen",
                        "0",
                        "1024x768x24",
                        "-fbdir",
                        folder.toString())
                .redirectError(folder.resolve("Xvfb.log").toFile())
                .start();
        name = ":" + server.inputReader().readLine();
    }

    /** The {@code vitro} command, on this display. */
    ProcessBuilder vitro(List<String> words) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.awt.headless=true",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(words);
        return onDisplay(command);
    }

    /** Gives what xdotool prints. */
    String xdotool(String words) throws IOException, InterruptedException {
        Process process = onDisplay(List.of(("xdotool " + words).split(" ")))
                .redirectErrorStream(true)
                .start();
        String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        process.waitFor();
        return printed.strip();
    }

    /** The colours along a part of one of the screen's rows. */
    List<Integer> row(int x, int y, int length) throws IOException {
        ByteBuffer screen = ByteBuffer.wrap(Files.readAllBytes(folder.resolve("Xvfb_screen0")));
        int start = screen.getInt(0) + screen.getInt(COLOURS) * COLOUR_BYTES + y * screen.getInt(BYTES_PER_LINE);
        screen.order(ByteOrder.LITTLE_ENDIAN);
        return IntStream.range(x, x + length)
                .mapToObj(column -> screen.getInt(start + column * Integer.BYTES) & 0xffffff)
                .toList();
    }

    /** Waits until what is probed passes a test. */
    static <T> T await(String what, Callable<T> probe, Predicate<T> test) throws Exception {
        long started = System.nanoTime();
        T seen = probe.call();
        for (; !test.test(seen) && System.nanoTime() - started < PATIENCE_NANOS; seen = probe.call()) {
            Thread.sleep(40);
        }
        assertThat(seen).as(what).matches(test);
        return seen;
    }

    @Override
    public void close() {
        server.destroy();
        server.onExit().join();
    }

    private ProcessBuilder onDisplay(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("DISPLAY", name);
        builder.environment().remove("WAYLAND_DISPLAY");
        return builder;
    }
}

package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Runs command lines in the test's own process. */
final class CommandLines {
    record Printed(String out, String err) {}

    private CommandLines() {}

    /** Puts the files of a folder among the tests' resources into another. */
    static void copyFixture(String name, Path folder) throws IOException, URISyntaxException {
        copy(Path.of(CommandLines.class.getResource(name).toURI()), folder);
    }

    /** Puts what one folder holds into another. */
    static Path copy(Path from, Path to) throws IOException {
        Files.createDirectories(to);
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, to.resolve(from.relativize(file)), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        return to;
    }

    /** The contents of a folder's files by their relative names, without Vitro's hidden ones. */
    static Map<String, String> files(Path root) throws IOException {
        Map<String, String> contents = new TreeMap<>();
        try (Stream<Path> files = Files.exists(root) ? Files.walk(root) : Stream.empty()) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (!file.getFileName().toString().startsWith(".vitro-")) {
                    contents.put(root.relativize(file).toString(), Files.readString(file, StandardCharsets.ISO_8859_1));
                }
            }
        }
        return contents;
    }

    /** An {@code @} stands for the folder. */
    static Printed expect(ExitCode code, String line, Path folder) {
        ByteArrayOutputStream results = new ByteArrayOutputStream();
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        ExitCode actual = Main.execute(
                Stream.of(line.split(" "))
                        .map(word -> word.replace("@", folder.toString()))
                        .toList(),
                new Terminal(
                        InputStream.nullInputStream(),
                        results,
                        new PrintStream(messages, true, StandardCharsets.UTF_8),
                        false,
                        new Interrupt()));
        Printed printed =
                new Printed(results.toString(StandardCharsets.UTF_8), messages.toString(StandardCharsets.UTF_8));
        assertThat(actual).as(printed.err).isEqualTo(code);
        return printed;
    }
}

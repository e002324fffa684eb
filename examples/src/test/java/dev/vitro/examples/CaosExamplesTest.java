package dev.vitro.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each example on OpenCL and checks the {@code // expect:} lines of its header. A {@code // run:} line gives
 * the options for the expectations after it, with paths from the project's root.
 */
class CaosExamplesTest {
    private static final Pattern EXPECTATION = Pattern.compile(
            "// expect: (?<observer>\\w+)\\.(?<entry>\\w+) (?:at (?<step>\\w+)|averaged from (?<first>\\d+)) is (?<value>\\S+)(?: within (?<margin>\\S+))?");

    static List<String> examples() throws IOException {
        try (Stream<Path> files = Files.list(Vitro.EXAMPLES)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".caos"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("examples")
    void givesTheResultsInItsHeader(String name, @TempDir Path folder) throws Exception {
        Path program = Vitro.EXAMPLES.resolve(name);
        Map<String, List<String>> expectationsByOptions = new LinkedHashMap<>();
        String options = "";
        for (String line : Files.readAllLines(program)) {
            if (line.startsWith("// run:")) {
                options = line.substring("// run:".length());
            } else if (line.startsWith("// expect:")) {
                expectationsByOptions
                        .computeIfAbsent(options, unused -> new ArrayList<>())
                        .add(line);
            }
        }
        assertThat(expectationsByOptions).isNotEmpty();
        for (Map.Entry<String, List<String>> run : expectationsByOptions.entrySet()) {
            List<String> words = new ArrayList<>(List.of("run", program.toString()));
            for (String word : ("--out=out " + Vitro.DEVICE + " --quiet" + run.getKey()).split(" ")) {
                words.add(word.replace("=examples/", "=" + Vitro.EXAMPLES + "/"));
            }
            assertThat(new Vitro(folder).expect(0, words.toArray(String[]::new)).err())
                    .doesNotContain("warning");
            for (String expectation : run.getValue()) {
                check(expectation, folder.resolve("out"));
            }
        }
    }

    private static void check(String line, Path out) throws IOException {
        Matcher expected = EXPECTATION.matcher(line);
        assertThat(expected.matches()).as(line).isTrue();
        List<String[]> rows = Files.readAllLines(out.resolve(expected.group("observer") + ".csv")).stream()
                .map(row -> row.split(","))
                .toList();
        int column = List.of(rows.get(0)).indexOf(expected.group("entry"));
        String step = "end".equals(expected.group("step")) ? rows.get(rows.size() - 1)[0] : expected.group("step");
        List<String> values = rows.stream()
                .skip(1)
                .filter(row -> step != null
                        ? row[0].equals(step)
                        : Long.parseLong(row[0]) >= Long.parseLong(expected.group("first")))
                .map(row -> row[column])
                .toList();
        String value = expected.group("value");
        if (value.equals("true") || value.equals("false")) {
            assertThat(values).as(line).containsExactly(value);
        } else {
            assertThat(values.stream()
                            .mapToDouble(Double::parseDouble)
                            .average()
                            .orElse(Double.NaN))
                    .as(line)
                    .isCloseTo(
                            Double.parseDouble(value),
                            within(Double.parseDouble(Objects.requireNonNullElse(expected.group("margin"), "0"))));
        }
    }
}

package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.gamma.Gamma;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.engine.Input;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.files.Heading;
import dev.vitro.runtime.gamma.files.Infile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Damages Gamma's examples and its inputs in seeded ways. Whatever comes of them must be accepted or explained. */
@Timeout(120)
class GammaMutationTest {
    private static final int MUTANTS = 4000;
    private static final Pattern TOKEN = Pattern.compile("\"[^\"]*\"|[@$]?\\w+|\\.\\.|[-=<>!]=|\\S");
    private static final String TERMS =
            "\uFEFFa[1, -2.5e3, \"x \\\" y\"], b[] // note\r\n3[four] /* c */ \"é\"[9223372036854775807]\n";
    private static final String TABLE = "Title\na;b;c\n1;\"x y\";2,5\n# note\n2;z;3\n";
    private static final String EDGES = "%%MatrixMarket\n% a, \"b\n3 3 2\n1 2\n2\t3\n";
    private static final List<String> ODDITIES = List.of(
            "0",
            "-1",
            "9223372036854775807",
            "99999999999999999999",
            "1e999",
            "1.",
            "/*",
            "\"",
            "\\",
            "\0",
            "😀",
            "\n",
            "_",
            "$",
            "@",
            "[",
            "]");

    @Test
    void everyProgramIsPlannedOrExplained() throws IOException {
        List<String> examples = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("../examples/gamma"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".gamma"))
                    .sorted()
                    .toList()) {
                examples.add(Files.readString(file).replaceAll("//.*", ""));
            }
        }
        int accepted = 0;
        for (int seed = 0; seed < MUTANTS; seed++) {
            String text = mutant(examples.get(seed % examples.size()), new SplittableRandom(seed));
            accepted += accepted(
                    text,
                    () -> new PreparedRun(
                            Gamma.check(new Source("p.gamma", text), false)
                                    .program()
                                    .bind(Map.of()),
                            input -> {},
                            0,
                            Communicator.ALONE));
        }
        assertThat(accepted).isBetween(MUTANTS / 100, MUTANTS / 2);
    }

    static Stream<Arguments> inputs() {
        return Stream.of(
                Arguments.of("-", TERMS),
                Arguments.of("r=-", TABLE),
                Arguments.of("r[b:name, 3]=-", TABLE),
                Arguments.of("r=-", EDGES));
    }

    @ParameterizedTest
    @MethodSource("inputs")
    void everyFileOfTermsOrTableIsReadOrExplained(String infile, String original) {
        Program empty = Program.EMPTY;
        int accepted = 0;
        for (int seed = 0; seed < MUTANTS; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            byte[] bytes = mutant(original, random).getBytes(StandardCharsets.UTF_8);
            if (bytes.length > 0 && random.nextInt(4) == 0) {
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            }
            Consumer<Input> reader = input ->
                    Infile.of(infile).read(input, empty, new Heading.Judged(), new ByteArrayInputStream(bytes));
            accepted += accepted("seed " + seed, () -> new PreparedRun(empty, reader, 0, Communicator.ALONE));
        }
        assertThat(accepted).isBetween(MUTANTS / 100, MUTANTS * 3 / 4);
    }

    private static int accepted(String description, Runnable reading) {
        try {
            reading.run();
            return 1;
        } catch (VitroException refusal) {
            assertThat(refusal.getMessage())
                    .as(description)
                    .contains("error: ")
                    .doesNotContain("<EOF>", "viable", "mismatched", "null");
            return 0;
        } catch (RuntimeException crash) {
            throw new AssertionError("crashed on\n" + description, crash);
        }
    }

    private static String mutant(String original, SplittableRandom random) {
        String text = original;
        for (int changes = random.nextInt(1, 3); changes > 0; changes--) {
            List<MatchResult> tokens = TOKEN.matcher(text).results().toList();
            MatchResult token = tokens.get(random.nextInt(tokens.size()));
            String other = tokens.get(random.nextInt(tokens.size())).group();
            List<String> replacements =
                    List.of(other, "", token.group() + " " + other, ODDITIES.get(random.nextInt(ODDITIES.size())));
            text = text.substring(0, token.start())
                    + replacements.get(random.nextInt(replacements.size()))
                    + text.substring(token.end());
        }
        return random.nextInt(20) == 0 ? text.substring(0, random.nextInt(text.length())) : text;
    }
}

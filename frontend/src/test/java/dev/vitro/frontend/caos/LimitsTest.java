package dev.vitro.frontend.caos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.frontend.syntax.Grammar;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Large programs work up to the limits and are refused past them, on the smallest stack that a JVM starts with. */
@Timeout(120)
class LimitsTest {
    private static final long STACK_BYTES = 1 << 20;
    private static final String ACCEPTED = "accepted";

    static Stream<Arguments> outcomes() {
        return Stream.of(
                row("a long sum", Samples.behaviour("count = count" + " + count".repeat(980) + ";"), ACCEPTED),
                row(
                        "a long conjunction",
                        Samples.behaviour("if (true" + " && u > 0".repeat(980) + ") u = 1;"),
                        ACCEPTED),
                row("a long else-if", Samples.behaviour("if (u > 0) u = 1; else ".repeat(980) + "u = 2;"), ACCEPTED),
                row("a long ?:", Samples.behaviour("u = " + "u > 0 ? 1 : ".repeat(980) + "2;"), ACCEPTED),
                row("deep loops", Samples.behaviour(numbered(980, "foreach (int i# in [1]) ") + "u = 2;"), ACCEPTED),
                row(
                        "deep calls",
                        Samples.standard(
                                "int g(int a) { return a; } const int c = " + "g(".repeat(320) + "1" + ")".repeat(320)
                                        + ";",
                                ""),
                        ACCEPTED),
                row(
                        "many cases",
                        Samples.behaviour("switch (count) {" + numbered(1000, "case #: u = 1;") + "}"),
                        ACCEPTED),
                row(
                        "a large table",
                        Samples.standard("const int t[] = [" + numbered(65_536, "#,") + "];", ""),
                        ACCEPTED),
                row("a long loop", Samples.behaviour("foreach (int i in 1..16777216) count += i;"), ACCEPTED),
                row(
                        "too long a range",
                        Samples.behaviour("foreach (int i in 0..16777216) count += i;"),
                        "16777216 members"),
                row(
                        "too wide a neighbourhood",
                        Samples.behaviour("forone (dir d in moore(1000)) u = 1;"),
                        "2000000 members"),
                row("too long a sum", Samples.behaviour("count = 1" + " + 1".repeat(100_000) + ";"), "levels deep"),
                row(
                        "deep parentheses",
                        Samples.behaviour("count = " + "(".repeat(100_000) + "1" + ")".repeat(100_000) + ";"),
                        "levels deep"),
                row("deep blocks", Samples.behaviour("{".repeat(100_000)), "levels deep"),
                row("deep negation", Samples.behaviour("count = " + "~".repeat(100_000) + "1;"), "levels deep"),
                row(
                        "too many cases",
                        Samples.behaviour("switch (count) {" + numbered(30_000, "case #: u = 1;") + "}"),
                        "levels deep"),
                row(
                        "a chain of functions",
                        Samples.standard("int g0() { return 1; }" + numbered(9000, "int g#() { return g@(); }"), ""),
                        "levels deep"),
                row(
                        "doubling functions",
                        Samples.standard(
                                "int g0() { return 1; }" + numbered(99, "int g#() { return g@() + g@(); }"), ""),
                        "operations"),
                row(
                        "doubling lets",
                        Samples.standard("", "let int g0 = count;" + numbered(99, "let int g# = g@[left] + g@[up];")),
                        "operations"),
                row(
                        "doubling reach",
                        Samples.standard("", "const dir g0 = left;" + numbered(99, "const dir g# = g@^g@;")),
                        "further than 1024"),
                row(
                        "costly constants",
                        Samples.standard(
                                "int g() { foreach (int i in 1..600000) return i; return 0; }"
                                        + numbered(999, "const int c# = true ? 1 : g();"),
                                ""),
                        "to work out"),
                row(
                        "many axes",
                        "grid " + numbered(16, "X#:1:l#<.>r#:static, ") + "Y:1:u<.>d:static; cell { int a; }",
                        "at most 16 axes"),
                row("a long array", Samples.behaviour("int a[65537];"), "a length from 1 to 65536"),
                row("a long number", Samples.behaviour("count = " + "9".repeat(500_000) + ";"), "digits"),
                row("many syntax errors", Samples.behaviour("count = 1\n".repeat(90_000)), "expected `;`"),
                row(
                        "an error after a large table",
                        Samples.standard("const int t[] = [" + numbered(60_000, "#,") + " *];", ""),
                        "`*`"),
                row("a huge file", " ".repeat(Grammar.MOST_CHARACTERS + 1), "a program may have 1048576"));
    }

    @ParameterizedTest
    @MethodSource
    void outcomes(String text, String expected) throws Exception {
        FutureTask<String> outcome = new FutureTask<>(() -> {
            try {
                Setup.of(Samples.check(text), Overrides.NONE);
                return ACCEPTED;
            } catch (VitroException refusal) {
                return refusal.diagnostics().get(0).message();
            }
        });
        new Thread(null, outcome, "check", STACK_BYTES).start();

        assertThat(outcome.get()).contains(expected);
    }

    private static Arguments row(String name, String text, String expected) {
        return Arguments.of(Named.of(name, text), expected);
    }

    /** Copies of the pattern, with # counting from 1 and @ one behind it. */
    private static String numbered(int count, String pattern) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> pattern.replace("#", Integer.toString(i)).replace("@", Integer.toString(i - 1)))
                .collect(Collectors.joining());
    }
}

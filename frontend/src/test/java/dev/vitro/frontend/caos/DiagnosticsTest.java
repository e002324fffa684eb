package dev.vitro.frontend.caos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiagnosticsTest {
    static List<String> mistakes() {
        return List.of(
                Samples.resource("mistakes.txt").replaceAll("(?m)^(#.*)?\n", "").split("\n(?!>)"));
    }

    @ParameterizedTest
    @MethodSource
    void mistakes(String example) {
        List<String> lines = example.lines().toList();
        String written = lines.get(0).substring(2).replace('¶', '\n');
        String marked =
                switch (example.charAt(0)) {
                    case 'B' -> Samples.behaviour(written);
                    case 'S' -> Samples.standard("", written);
                    case 'D' -> Samples.standard(written, "");
                    default -> written;
                };

        List<Diagnostic> found = Samples.diagnostics(marked.replaceAll("[«»]", ""));

        assertThat(withMarks(found))
                .as("%s", found.stream().map(Diagnostic::render).toList())
                .isEqualTo(marked);
        for (int i = 0; i < found.size(); i++) {
            String[] expected = lines.get(i + 1).substring(2).split(" \\| ");
            assertThat(found.get(i).render().lines().findFirst().orElseThrow()).contains(expected[0]);
            assertThat(found.get(i).severity() == Diagnostic.Severity.WARNING)
                    .isEqualTo(expected[0].startsWith("warning"));
            if (expected.length > 1) {
                assertThat(found.get(i).help().orElse("")).contains(expected[1]);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void aDiagnosticLooksTheSameHoweverTheFileWasSaved(String lineEnd) {
        String text =
                "\uFEFF" + Samples.behaviour("// note\n\tcount = cuont;\n").replace("\n", lineEnd);

        assertThat(Samples.diagnostics(text))
                .singleElement()
                .extracting(Diagnostic::render)
                .isEqualTo("""
                p.caos:5:10: error: unknown name `cuont`
                 5 | \tcount = cuont;
                   | \t        ^^^^^
                  help: did you mean `count`?""");
    }

    @Test
    void aLongLineIsClippedAndControlCharactersAreHidden() {
        String padding = " ".repeat(5000);

        String shown = Samples.diagnostics(Samples.behaviour(padding + "/* \u001b[2J */ u = v;" + padding))
                .get(0)
                .render();

        assertThat(shown).hasSizeLessThan(700).contains("/* ?[2J */ u = v;").doesNotContain("\u001b");
    }

    @Test
    void aCorrectProgramHasNone() {
        assertThat(Samples.diagnostics(Samples.resource("everything.caos"))).isEmpty();
    }

    private static String withMarks(List<Diagnostic> diagnostics) {
        StringBuilder marked = new StringBuilder();
        int done = 0;
        String text = "";
        for (Diagnostic diagnostic : diagnostics) {
            Span span = ((Diagnostic.InSource) diagnostic.position()).span();
            text = span.source().text();
            marked.append(text, done, Math.max(done, span.start()))
                    .append('«')
                    .append(span.text())
                    .append('»');
            done = span.end();
        }
        return marked + text.substring(done);
    }
}

package dev.vitro.frontend.caos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.source.Source;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinkingTest {
    private static final Source LIBRARY = new Source("own.cl", """
            #define OPEN { \\
                int hidden(int n) {
            // int commented(int n) { }
            /* int commented(int n) { */
            constant int weights[2] = { 1, 2 };
            int promised(int n);
            static inline __attribute__((always_inline)) int
            twice(const int n) { if (n == '}') { return 0; } return 2 * n; }
            double mix2(double a, float b) { return a * b; }
            bool yes_(void) { return true; }
            uint hash(uint n) { return n * 3u; }
            """);

    private static Program check(String declarations, String sections) {
        return Caos.check(new Source("p.caos", Samples.standard(declarations, sections)), List.of(LIBRARY))
                .program();
    }

    @Test
    void definitionsAreFoundPastCommentsDirectivesAndQualifiers() {
        Program program = check(
                "extern int twice(int); extern double mix2(double a, float b); extern bool yes_(void);",
                "behaviour { if (yes_()) u = mix2(twice(count), u); }");

        assertThat(program.linked()).extracting(Symbol.Linked::name).containsExactly("twice", "mix2", "yes_");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            extern int hidden(int); | nor defined in a linked file
            extern int commented(int); | nor defined in a linked file
            extern int promised(int); | nor defined in a linked file
            extern int twise(int); | did you mean `twice`?
            extern double mix2(double, double); | there it is `double mix2(double, float)`
            extern int hash(int); | own.cl:11:6
            extern int twice(dir); | only bool, int, float and double
            extern int twice(int); const int a = twice(1); | the linked function `twice` cannot be used
            extern int twice(int); int g() { return twice(1); } const int a = g(); | which calls a linked function
            """)
    void aWrongUseIsExplained(String declarations, String explanation) {
        assertThatThrownBy(() -> check(declarations, "")).hasMessageContaining(explanation);
    }
}

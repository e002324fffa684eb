package dev.vitro.frontend.caos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.model.Evaluator;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Reads;
import dev.vitro.frontend.caos.model.Reduction;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Diagnostic;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the checker makes of correct programs. */
class TypingTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            u * 0.1; float
            u * (1.0 / 3.0); float
            -0.5 * u; float
            u + count; float
            true ? u : 0.5; float
            u * third; double
            u * (count * 0.5); double
            count * 0.5f; float
            sqrt(u); float
            sqrt(count); double
            flag + flag; int
            (count) - 1; int
            """)
    void arithmeticHasTheWiderTypeUnlessThatIsOnlyALiterals(String expression, String type) {
        Program program = Samples.check(Samples.standard(
                "const double third = 1.0 / 3; extern double sqrt(double); extern float sqrt(float);",
                "observe (\"o\", true) { double \"v\" = max(" + expression + "); }"));

        Reduction reduction =
                ((Observer.Series) program.observers().get(0)).reductions().get(0);

        assertThat(reduction.operand().type()).hasToString(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            2 + 3 * 4 << 1; 28
            7 & 3 ^ 5 | 8; 14
            -7 / 2 * 10 + -7 % 2; -31
            -7 >> 1; -4
            1 << 33; 2
            2147483647 + 1; -2147483648
            -2147483648 / -1; -2147483648
            0xFFFFFFFF; -1
            (int) 1e300; 2147483647
            (int) (0.0 / 0.0); 0
            (int) -2.9; -2
            (k) -1 + 2 - 1 == 0 || true; fault
            (k) +1 + 1; 2
            false ? 1 / 0 : true ? 2 : 3; 2
            false && 1 / 0 > 0; 0
            (true ^ true) | (b > a); 1
            triangle(4) + table[1]; 30
            (int) (2. + .5 + 1e1 + 1f); 13
            """)
    void constantsAreWorkedOutAsInC(String expression, String expected) {
        String text = Samples.standard("""
                enum k { a, b }; const int table[] = {10, 20};
                int triangle(int m) { int s; foreach (int i in 1..9) { if (i > m) return s; s += i; } return -1; }
                param int answer = %s;""".formatted(expression), "");

        if (expected.equals("fault")) {
            assertThat(Samples.diagnostics(text))
                    .extracting(Diagnostic::message)
                    .containsExactly("the enum has no such value");
        } else {
            assertThat(Samples.check(text).parameters().get(0).defaultValue())
                    .isEqualTo(new Expr.Literal(Type.Basic.INT, new Value.Int(Long.parseLong(expected))));
        }
    }

    @Test
    void alternativesShareDrawSitesButGuardsDoNot() {
        Program program = Samples.check(Samples.behaviour("""
                if (random() < u) u = random() + random(); else u = random();
                switch (count) { case 0 | random() < u: u = random(); case 0 | random() < u: u = random(); }
                u = u > 0 ? random() : random();
                if (random() < u || random() < u) u = random();
                """));

        List<Expr.Sample> samples = new Reads().add(program.behaviours().get(0)).all(Expr.Sample.class);

        assertThat(samples).extracting(Expr.Sample::site).containsExactly(0, 1, 2, 1, 3, 5, 4, 5, 6, 6, 7, 8, 9);
    }

    @Test
    void anIndexThatAGuardProtectsIsNoError() {
        assertThat(Samples.diagnostics(Samples.behaviour("""
                foreach (int i in 0..3 | i < 3) f[i] = 1;
                foreach (int i in 0..3) u = i < 3 && f[i] > 0 ? f[i] : 0;
                foreach (int i in 4..3) f[i] = 1;
                """))).isEmpty();
    }

    @Test
    void theNamesOfBuiltInsAreFree() {
        assertThat(Samples.diagnostics("""
                int max(int a, int b) { return a > b ? a : b; }
                grid X:4:l<.>r:cyclic; cell { int sum; int size; bool agent; }
                behaviour { int random = size(X); sum = max(random, size); }
                observe ("o", true) { int "most" = max(sum(sum), max(sum)); }
                """)).isEmpty();
    }

    @Test
    void anIntegerTotalIsWrittenInFullAndAnEnumsExtremeKeepsItsType() {
        Program program = Samples.check(
                Samples.standard(
                        "extern int abs(int);",
                        "observe (\"o\", true) { int \"a\" = abs(sum(count) * 2); e \"b\" = max(flag); double \"c\" = sum(count) / cnt(true); }"));
        List<Value> totals = LongStream.of(-1L << 40, 1, 7, 2)
                .<Value>mapToObj(Value.Int::new)
                .toList();
        Evaluator evaluator = new Evaluator(Setup.of(program, Overrides.NONE), 0, totals, List.of());

        assertThat(((Observer.Series) program.observers().get(0)).entries())
                .extracting(entry -> entry.value().type() + " "
                        + evaluator.value(entry.value()).asDouble())
                .containsExactly("long " + 0x1p41, "e 1.0", "double 3.0");
    }
}

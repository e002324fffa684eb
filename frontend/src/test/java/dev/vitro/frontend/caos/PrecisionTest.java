package dev.vitro.frontend.caos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Precision;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Reads;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Source;
import java.util.List;
import org.junit.jupiter.api.Test;

class PrecisionTest {
    private static Checked<Program> single(String text, Source... linked) {
        return Caos.check(new Source("p.caos", text), List.of(linked), Precision.SINGLE);
    }

    @Test
    void nothingThatACellEvaluatesOrStoresIsADouble() {
        Program program = single("""
                param double rate = 0.5; const double weight[] = [0.25, rate / 3];
                extern double sqrt(double); extern float sqrt(float); extern double pow(double, double);
                double half(double x) { return x / 2; }
                grid X:8:l<.>r:cyclic; cell { double u; int n; } agent ant { double load; }
                let double twice = 2.0 * u;
                init { u = random() + normal() + sqrt(X) + pow(2, n); spawn ant { load = 0.1; } }
                behaviour { double s = (double) n; with (n) u += weight[n] * half(s) + twice[l]; }
                """).program();
        Reads reads = new Reads()
                .add(program.inits().get(0).body())
                .add(program.behaviours().get(0));

        assertThat(reads.all(Expr.class))
                .extracting(Expr::type)
                .containsOnly(Type.Basic.FLOAT, Type.Basic.INT, Type.Basic.DIR);
        assertThat(program.attributes())
                .extracting(Symbol.Attribute::type)
                .containsExactly(Type.Basic.FLOAT, Type.Basic.INT);
    }

    @Test
    void aLinkedFileBecomesSingleToo() {
        Program program = single(
                        Samples.standard("extern double wave(double);", ""),
                        new Source(
                                "own.cl",
                                "double wave(double doubled) { double2 v = .5 + 1e3 + 2. + 0x1.8p1 + 1.5f + 0x1e5; return v.s0 * M_PI / DBL_MAX; }"))
                .program();

        assertThat(program.linkedSources().get(0).text())
                .isEqualTo(
                        "float wave(float doubled) { float2 v = .5f + 1e3f + 2.f + 0x1.8p1f + 1.5f + 0x1e5; return v.s0 * M_PI_F / FLT_MAX; }");
        assertThat(program.linked().get(0).arguments()).containsExactly(Type.Basic.FLOAT);
    }

    @Test
    void aNumberThatNoFloatHoldsIsNamed() {
        assertThatThrownBy(() -> single(Samples.behaviour("u = 1e300;")))
                .hasMessageContaining("too large for a `float`, which every `double` is in single precision");
        assertThat(single(Samples.behaviour("u = 1e-300;")).warnings())
                .singleElement()
                .asString()
                .contains("becomes 0");
    }

    @Test
    void anErrorNamesTheTypeThatWasWritten() {
        assertThatThrownBy(() -> single(Samples.behaviour("count = 0.5;"))).hasMessageContaining("this is a `double`");
    }
}

package dev.vitro.kernels.ir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;

class KernelLanguageTest {
    private static final Variable A = new Variable("a", Scalar.INT);
    private static final Variable B = new Variable("b", Scalar.INT);
    private static final Variable OUT = new Variable("out", Scalar.INT.global());

    private final TranslationUnit unit = new TranslationUnit();
    private final Block code = unit.body();

    @Test
    void printsTheParenthesesThatCNeedsAndThoseThatReadersDo() {
        assertThat(printed(A.minus(B.minus(A)).times(B))).isEqualTo("(a - (b - a)) * b");
        assertThat(printed(A.plus(B).shiftRight(2).bitAnd(3).eq(0))).isEqualTo("(((a + b) >> 2) & 3) == 0");
        assertThat(printed(A.lt(B).and(B.lt(9)).select(A.plus(-1), C.of(-2).negated())))
                .isEqualTo("a < b && b < 9 ? a - 1 : -(-2)");
        assertThat(printed(OUT.plus(A).at(0).plus(0).times(1).to(Scalar.LONG))).isEqualTo("(long)(out + a)[0]");
        assertThat(printed(A.assign(A.times(B.plus(1))))).isEqualTo("a *= b + 1");
    }

    @Test
    void printsNumbersThatReadBackTheSame() {
        assertThat(printed(C.real(Scalar.FLOAT, 1e300))).isEqualTo("(float)INFINITY");
        assertThat(printed(C.real(Scalar.DOUBLE.of(2), -0.0))).isEqualTo("(double2)(-0.0)");
        assertThat(printed(C.literal(Scalar.UINT, -1))).isEqualTo("0xffffffffu");
        assertThat(printed(A.plus(Integer.MIN_VALUE))).isEqualTo("a + INT_MIN");
    }

    @Test
    void typesOperationsAsOpenClDoes() {
        CExpr bytes = A.to(Scalar.UCHAR.of(16));
        assertThat(A.to(Scalar.UCHAR).plus(1).type()).isEqualTo(Scalar.INT);
        assertThat(A.times(C.of(2L)).type()).isEqualTo(Scalar.LONG);
        assertThat(bytes.lt(3).type()).isEqualTo(Scalar.CHAR.of(16));
        assertThatIllegalArgumentException().isThrownBy(() -> bytes.plus(bytes.lanesTo(Scalar.INT)));
        assertThatIllegalArgumentException().isThrownBy(() -> bytes.lt(3).select(A, B));
        assertThatIllegalArgumentException().isThrownBy(() -> code.store(A, OUT));
        assertThatIllegalArgumentException().isThrownBy(() -> code.when(bytes, code::returns));
    }

    @Test
    void refusesAVariableOutsideItsScope() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> unit.inline(Scalar.INT, "f", List.of(), () -> {
                    code.scope(() -> code.let(A, C.of(1)));
                    code.returns(A);
                }))
                .withMessage("a is not in scope");
    }

    @Test
    void keepsTheStepOfALoopThatDeclaresNothing() {
        unit.inline(Scalar.INT, "f", List.of(A, OUT), () -> {
            code.loop(A.ge(0), A.decremented(), () -> code.store(OUT.at(A), A));
            code.returns(A);
        });
        assertThat(unit.source()).contains("for (; a >= 0; a--) out[a] = a;");
    }

    @Test
    void dropsWhatIsUnusedButNotItsEffects() {
        unit.kernel("k", Signature.of("k", List.of(A, OUT, B)), () -> {
            code.let("unused", code.let("also_unused", B.plus(1)));
            code.let("old", C.call(Scalar.INT, "atomic_inc", OUT));
            code.count("a", C.of(0), A, i -> code.store(OUT.at(i), A));
        });
        assertThat(unit.source()).endsWith("""
                kernel void k(global int* out, k_numbers numbers) {
                  int a = numbers.a;
                  int old = atomic_inc(out);
                  for (int a_1 = 0; a_1 < a; a_1++) out[a_1] = a;
                }

                """);
    }

    @Test
    void aUsersTextStaysText() {
        unit.inline(CType.VOID, "f", List.of(OUT), () -> {
            code.comment("a\nb ???/ \\");
            for (String name : List.of("float", "float", "M_PI", "*/ 1")) {
                code.store(OUT.at(0), code.let(Variable.named(name, Scalar.INT), C.of(1)));
            }
        });
        assertThat(unit.source())
                .contains("// a b ? ? ?/  \n", "int float_1 ", "int float_2 ", "int MPI_1 ", "int v1_1 ");
    }

    @Test
    void packsNumbersWithoutGaps() {
        Variable wide = new Variable("wide", Scalar.LONG);
        Signature signature = Signature.of("k", List.of(A, wide, B, OUT));
        assertThat(signature.numbers()).containsExactly(wide, A, B);
        assertThat(signature.bytes()).isEqualTo(24);
        assertThat(Signature.of("k", List.of(A, wide)).structBytes()).isEqualTo(16);
    }

    private static String printed(CExpr expression) {
        NameScope names = new NameScope(null);
        List.of(A, B, OUT).forEach(names::declare);
        return expression.accept(new Printer(names));
    }
}

package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.vitro.frontend.caos.model.MathFunction;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.runtime.caos.generated.EngineComparison;
import dev.vitro.runtime.caos.generated.Trace;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What small generated programs do not reach: many tiles, rare draws, wrapped words and the maths library. */
class WrittenKernelsTest {
    private static final String NOISE =
            "int h = X * 374761393 + Y * 668265263; h = (h ^ (h >> 13)) * 1274126177 >> 16 & 32767;";

    private static String plane(int width, String across, int height, String down) {
        return "timesteps 14; grid X:" + width + ":left<.>right:" + across + ", Y:" + height + ":up<.>down:" + down
                + ";";
    }

    private static void assertAgrees(String program, String... schedules) {
        EngineComparison comparison = new EngineComparison(Engines.setup(program));
        for (String schedule : schedules) {
            comparison.assertAgrees(schedule, setup -> Engines.open(setup, schedule));
        }
    }

    @Test
    void longRowsAreCutIntoTiles() {
        assertAgrees(plane(2501, "static", 7, "static") + """
                cell { double u; } init { %s u = h; } init[right] { u = 5.0 + Y; }
                behaviour { u = (u[up] + u[down^right] + u[left] + u[right]) / 4.1; }
                observe ("o", true) { double "u" = sum(u); double "most" = max(u); } observeall ("s", true) { double "u" = u; }
                """.formatted(NOISE), "cpu,steps=60,rows=4", "gpu,steps=3");
        assertAgrees(
                plane(9001, "cyclic", 3, "static") + """
                cell { int v; } init { %s v = h & 255; } behaviour { v = (v[left] + v[down^right]) & 255; }
                observe ("o", true) { int "v" = sum(v); } observeall ("s", true) { int "v" = v; }
                """.formatted(NOISE),
                "planes,cpu,steps=60,rows=2",
                "planes,gpu,steps=5");
    }

    @Test
    void aVolumeIsCutAcrossItsMiddleAxis() {
        assertAgrees("""
                timesteps 12; grid X:67:left<.>right:static, Y:70:up<.>down:cyclic, Z:3:front<.>back:static;
                cell { double u; bool warm; } init { %s u = h + Z; }
                behaviour { u = 0.3 * u + 0.1 * (u[left] + u[right] + u[up] + u[down] + u[front] + u[back]) + warm; }
                behaviour { warm = u > 9000.0; }
                observe ("o", true) { int "warm" = cnt(warm); } observeall ("s", true) { double "u" = u; }
                """.formatted(NOISE), "cpu,steps=16,rows=2", "gpu,steps=1", "lockstep");
    }

    @Test
    void aThickVolumeGroupsItsRowsAlongTheLastAxis() {
        String program = """
                timesteps 7; grid X:33:left<.>right:static, Y:9:up<.>down:cyclic, Z:38:front<.>back:cyclic;
                cell { int v; } init { %s v = h + Z * Z & 3; } init[left] { v = Z & 3; }
                behaviour { int n = 0; foreach (dir d in moore(1)) n += v[d]; with (0.9) v = n + Z & 3; }
                observe ("o", true) { int "v" = sum(v); } observeall ("s", true) { int "v" = v; }
                """.formatted(NOISE);
        assertAgrees(program, "arrays,cpu,steps=3,rows=4", "planes,lockstep,rows=4", "arrays,gpu,steps=2,rows=2");
    }

    @Test
    void drawsAndPositionsWrapInsideFusedSteps() {
        assertAgrees(
                "extern double exp(double);" + plane(160, "cyclic", 48, "cyclic") + """
                cell { int s; int mood; } init { s = random() < 0.5 ? -1 : 1; }
                behaviour { if ((X + Y + timestep) % 2 == 0) with (exp(-s * (s[left] + s[right] + s[up] + s[down]) / 1.2)) s = -s; }
                behaviour { with (0.3) mood = choose (int m in 0..2); else forone (dir d in neumann(1)) mood = mood[d]; }
                observe ("o", true) { int "s" = sum(s); } observeall ("s", true) { int "s" = s; int "mood" = mood; }
                """,
                "planes,cpu,steps=5",
                "planes,gpu,steps=2",
                "arrays,cpu,steps=3",
                "planes,lockstep");
    }

    @Test
    void widerVectorsAndMoreCoresAgree() {
        EngineComparison comparison =
                new EngineComparison(Engines.setup(plane(608, "cyclic", 22, "static") + """
            cell { int v; } init { %s v = h %% 3; }
            behaviour { with (0.7) v = (v[left^up] + v[right] + (X & 1)) %% 3; }
            observe ("o", true) { int "v" = sum(v); } observeall ("s", true) { int "v" = v; }
            """.formatted(NOISE)));

        comparison.assertAgrees("AVX2", setup -> Engines.openAsIf(setup, "planes,steps=3", 32, 5, true));
        comparison.assertAgrees("AVX-512", setup -> Engines.openAsIf(setup, "planes,lockstep", 64, 7, true));
    }

    @Test
    void aDeviceWithoutDoublesAgrees() {
        new EngineComparison(Engines.setup(plane(40, "cyclic", 9, "static") + """
            cell { float u; } init { u = X % 4; } behaviour { with (0.5f) u = u[left]; }
            observe ("o", true) { float "u" = sum(u); float "least" = min(u); } observeall ("s", true) { float "u" = u; }
            """))
                .assertAgrees("floats", setup -> Engines.openAsIf(setup, "gpu,steps=2", 4, 3, false));
    }

    @Test
    void aLongReachSharesRowSums() {
        assertAgrees(
                plane(70, "cyclic", 19, "static") + """
                cell { bool on; } init { %s on = h %% 100 < 45; }
                behaviour { int n = on[left^left^left^left]; foreach (dir d in moore(3)) n += on[d]; on = n %% 3 == 0; }
                observeall ("s", true) { bool "on" = on; }
                """.formatted(NOISE),
                "planes,cpu,steps=2,rows=8",
                "arrays,cpu,steps=0,rows=4");
    }

    @Test
    void aFaultInFusedBitPlanesNamesItsCellAndTime() {
        Setup setup = Engines.setup(plane(200, "cyclic", 20, "cyclic") + """
                cell { int v; int w; } init { v = X != 3 || Y != 5; }
                behaviour { v = v[right]; if (X == 196) w = 3 / v; }
                """);

        for (String schedule :
                List.of("planes,cpu,steps=0", "arrays,gpu,steps=4", "arrays,cpu,steps=9", "planes,lockstep")) {
            assertThat(Trace.of(setup, same -> Engines.open(same, schedule)).fault())
                    .as(schedule)
                    .hasValue("integer division by zero in the cell at X = 196, Y = 5, at time step 7");
        }
    }

    @Test
    void theMathsFunctionsAgreeWithTheReference() {
        List<MathFunction> functions = Stream.of(MathFunction.values())
                .filter(function -> function != MathFunction.ABS)
                .toList();
        StringBuilder externs = new StringBuilder();
        StringBuilder calls = new StringBuilder();
        for (MathFunction function : functions) {
            String name = function.spelling();
            List<String> arguments = List.of(function == MathFunction.ACOSH ? "u + 1.0" : "u", "u * u + 0.3", "u - 2.0")
                    .subList(0, function.arity());
            externs.append("extern double " + name + "("
                    + String.join(", ", Collections.nCopies(function.arity(), "double")) + ");");
            calls.append(function == functions.get(0) ? "" : " : ")
                    .append("X == " + function.ordinal() + " ? " + name + "(" + String.join(", ", arguments) + ")");
        }
        Setup setup = Engines.setup(externs
                + "timesteps 0; grid X:48:l<.>r:cyclic; cell { double u; } init { u = 0.7; } observeall (\"s\", true) { double \"f\" = "
                + calls + " : 0.0; }");

        List<Value> actual = Trace.of(setup, same -> Engines.open(same, "cpu")).last("f");
        for (MathFunction function : functions) {
            List<Value> arguments = Stream.of(function == MathFunction.ACOSH ? 1.7 : 0.7, 0.7 * 0.7 + 0.3, 0.7 - 2)
                    .limit(function.arity())
                    .<Value>map(Value.Real::new)
                    .toList();
            assertThat(actual.get(function.ordinal()).asDouble())
                    .as(function.spelling())
                    .isCloseTo(function.apply(Type.Basic.DOUBLE, arguments).asDouble(), withinPercentage(1e-11));
        }
    }

    @Test
    void aGridThatCannotFitIsRefusedWithTheMemoryNeeded() {
        Setup setup = Engines.setup(plane(3_000_000, "cyclic", 2_000_000, "cyclic")
                + "cell { double u; } init { u = X; } behaviour { u = u[up]; }");

        assertThatThrownBy(() -> Engines.open(setup, "cpu"))
                .hasMessageMatching("(?s).*memory: it needs 96,[01]\\d\\d\\.\\d GB on .*, which has .*");
    }
}

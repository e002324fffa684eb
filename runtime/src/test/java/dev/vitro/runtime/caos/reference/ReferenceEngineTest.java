package dev.vitro.runtime.caos.reference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.vitro.frontend.caos.Caos;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Source;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.generated.Trace;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Answers that are published or can be worked out on paper. */
class ReferenceEngineTest {
    private static final String SNAPSHOT = " observeall (\"s\", true) { int \"v\" = v; }";
    private static final String RING = "grid X:4:l<.>r:cyclic; cell { int v; int w; int f[3]; }";

    private static Setup setup(String text) {
        Source library = new Source("own.cl", "int twice(int n) { return 2 * n; }");
        return Setup.of(Caos.check(new Source("p.caos", text), List.of(library)).program(), Overrides.NONE);
    }

    private static Trace run(int steps, String text) {
        return Trace.of(
                setup("timesteps " + steps + ";" + text), setup -> new ReferenceEngine(setup, InitialState.FROM_INITS));
    }

    private static String cells(Trace trace) {
        return trace.last("v").stream()
                .map(value -> Long.toString(value.asLong()))
                .collect(Collectors.joining(" "));
    }

    @Test
    void aGliderMovesOneCellDiagonallyInFourStepsAndWraps() {
        String life = """
                const bool glider[] = [false, true, false, false, false, true, true, true, true];
                grid X:5:left<.>right:cyclic, Y:5:up<.>down:cyclic; cell { bool v; }
                init { v = X < 3 && Y < 3 && glider[X + 3 * Y]; }
                behaviour { int n; foreach (dir d in moore(1)) n += v[d]; v = n == 3 || v && n == 2; }
                """ + SNAPSHOT;

        assertThat(cells(run(4, life))).isEqualTo("0 0 0 0 0 0 0 1 0 0 0 0 0 1 0 0 1 1 1 0 0 0 0 0 0");
        assertThat(cells(run(20, life))).isEqualTo(cells(run(0, life)));
    }

    @Test
    void aMirrorRepeatsTheGridBackAndForth() {
        String line = "grid X:3:l<.>r:mirror; cell { int v; } init { v = X + 1; }";

        assertThat(cells(run(1, line + "behaviour { v = 100 * v[l^l] + 10 * v[r] + v[dir(X + 4)]; }" + SNAPSHOT)))
                .isEqualTo("222 131 133");
    }

    @Test
    void addingTheLeftNeighbourGivesPascalsTriangle() {
        assertThat(cells(run(
                        6,
                        "grid X:8:l<.>r:static; cell { int v; } init { v = X == 0; } behaviour { v += v[l]; }"
                                + SNAPSHOT)))
                .isEqualTo("1 6 15 20 15 6 1 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            init { v = X; } behaviour { v = 100; v = v + 1; } # 1 2 3 4
            init { w = X; } behaviour { w = 10 * w; } behaviour { v = w[r] + timestep; } # 10 20 30 0
            init { v = X; } behaviour { v += 10; v *= 2; v--; v += v; } # 19 22 25 28
            init { v = X; } behaviour { v = 5; if (X > 1) v <<= 1; foreach (dir d in [l, r]) v += v[d]; } # 9 7 14 12
            init { v = X; v += 2; } init { v *= 3; } # 6 9 12 15
            behaviour { foreach (int i in 0..4) f[(i + X) % 3]++; } behaviour { v = f[0]; } # 2 1 2 2
            agent a { int n; } init { spawn a { n = X; n += 5; n++; } } behaviour a { n += n; n -= 1; } behaviour { foreach (a b in [.]) v += b.n; } # 11 13 15 17
            init { w = X; } init { v = w * w; } # 0 1 4 9
            init { v = X; } behaviour { v = v[r^r^r^r^r^l^r]; } # 1 2 3 0
            init { v = X; } behaviour { dir d; if (X > 1) d = -r; v = v[d]; } # 0 1 1 2
            let int place = 10 * X + w[r]; init { w = X; } behaviour { v = place[l]; } # 30 1 12 23
            init { foreach (int i in 0..2) f[i] = 10 * i + X; } behaviour { v = f[X % 3][r]; } # 1 12 23 0
            behaviour { switch (X) { case 0, 1 | X > 0: v = 1; case 0, 2: v = 2; default: v = 3; } } # 2 1 2 3
            behaviour { int s = X; switch (s) { case 0: s = 1; case 1: v = 7; } } # 0 7 0 0
            behaviour { int s = 1; foreach (int i in [s, s, X] | i != 2) s = 10 * s + i; v = s; } # 1110 1111 111 1113
            behaviour { int s; foreach (int i in 1..3) { int fresh; fresh++; s += fresh; } v = s; } # 3 3 3 3
            behaviour { v = X != 0 && 6 / X > 2 ? 6 / X : -1; } # -1 6 3 -1
            behaviour { forone (int i in 1..0) v = 1; with (X - 1) v = 2; } # 0 0 2 2
            int down(int a) { a--; return a; } behaviour { int a = X; v = down(down(a)) + a; } # -2 0 2 4
            """)
    void statementsMeanWhatTheReferenceSays(String sections, String expected) {
        assertThat(cells(run(1, RING + sections + SNAPSHOT))).isEqualTo(expected);
    }

    @Test
    void shorterBoundarySelectorsApplyFirstAndSeeOutsideCoordinates() {
        String plate = """
                grid X:1..2:left<.>right:static, Y:1..2:up<.>down:static; cell { int v; }
                init[right^down] { v = 9; } init { v = 10 * X + Y; } init[left] { v = 100 + X; } init[down] { v = 7; }
                behaviour { v = v[%s]; }
                """ + SNAPSHOT;

        assertThat(cells(run(1, plate.formatted("left^left")))).isEqualTo("99 100 99 100");
        assertThat(cells(run(1, plate.formatted("right^down")))).isEqualTo("22 0 7 9");
        assertThat(cells(run(1, plate.formatted("left^down")))).isEqualTo("100 12 7 7");
    }

    @Test
    void boundaryCellsWrapAlongACyclicAxis() {
        assertThat(cells(run(
                        1,
                        "grid X:3:l<.>r:cyclic, Y:1:u<.>d:static; cell { int v; } init[u] { v = X; } behaviour { v = v[u^l]; }"
                                + SNAPSHOT)))
                .isEqualTo("2 0 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            min(v) # -1
            max(v[r]) # 2
            sum(2147483647) # 8589934588
            avg(v) # 0.5
            prod(X + 1) # 24
            prod(X + 0.5) # 6.5625
            prod(X < 3 ? 2147483647 : 0) # 0
            prod(X < 3 ? -2097152 : 1) # -9223372036854775808
            cnt(v > 0) # 2
            all(v > -1) # 0
            any(v > 1) # 1
            min(1.0 * v / v) # NaN
            max(1.0f * v / v) # NaN
            sum(X == 0 ? 1e8f : 1f) # 100000003
            """)
    void reductionsCombineAllCells(String reduction, String expected) {
        Trace trace = run(0, RING + "init { v = X - 1; } observe (\"o\", true) { double \"r\" = " + reduction + "; }");

        assertThat(Double.valueOf(trace.last(reduction).get(0).asDouble())).isEqualTo(Double.valueOf(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            behaviour { v = 1 % (X + timestep - 5); } # integer division by zero in the cell at X = 3, at time step 2
            behaviour { f[X] = 1; } # the index is outside the array in the cell at X = 3, at time step 0
            init { v = (e) (X - 1); } # the enum has no such value in the cell at X = 0, at time step 0
            until (prod(X < 3 ? 2097152 : 1) > 0); # this product does not fit 64 bits at time step 0
            """)
    void aFaultNamesItsCellAndTime(String sections, String message) {
        assertThat(run(5, "enum e { no, yes };" + RING + sections).fault()).hasValue(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            with (0.7) v = 1; # 0.7
            forone (int i in [1, 2, 3, 4] | i > 3) v = 1; # 0.25
            v = choose (dir d in moore(1)) == (u^l); # 0.125
            int n; foreach (int i in 1..2) with (0.5) n++; v = n == 1; # 0.5
            v = random() < 0.5 && random() < 0.5; # 0.25
            switch (0) { case 0 | random() < 0.5: v = 0; case 0 | random() < 0.5: with (0.5) v = 1; } # 0.125
            v = normal() > 1; # 0.1587
            """)
    void drawsAreIndependentAndFair(String statements, double share) {
        Trace trace = run(
                1,
                "grid X:150:l<.>r:cyclic, Y:150:u<.>d:cyclic; cell { int v; } behaviour { " + statements
                        + " } observe (\"o\", true) { double \"r\" = avg(v); }");

        assertThat(trace.last("avg(v)").get(0).asDouble())
                .isCloseTo(share, within(5 * Math.sqrt(share * (1 - share)) / 150));
    }

    @Test
    void aFieldFromAFileIsReadByInitsButNotOverwritten() {
        Setup setup = setup("timesteps 0;" + RING + "init { w = 1; } init { v = w + X; }" + SNAPSHOT);
        Map<Field, InitialState.Values> file = Map.of(Field.of(setup.program()).get(1), new Tens());

        assertThat(cells(Trace.of(setup, same -> new ReferenceEngine(same, new InitialState(file, true)))))
                .isEqualTo("10 11 12 13");
        assertThat(cells(Trace.of(setup, same -> new ReferenceEngine(same, new InitialState(file, false)))))
                .isEqualTo("0 0 0 0");
    }

    @Test
    void endingEarlyChangesTimesteps() {
        Setup setup = setup(RING + "observe (\"o\", true) { int \"t\" = max(timesteps); }");
        List<Value> totals = new ArrayList<>();
        try (Engine engine = new ReferenceEngine(setup, InitialState.FROM_INITS)) {
            engine.advance(3, List.of(), (probe, answer) -> totals.addAll(answer));
            engine.endHere();
            engine.advance(
                    3,
                    List.of(new Engine.Probe(
                            3, (Observer.Series) setup.program().observers().get(0))),
                    (probe, answer) -> totals.addAll(answer));
        }

        assertThat(totals).containsExactly(new Value.Int(3));
    }

    @Test
    void linkedCodeAndHugeGridsAreRefused() {
        assertThatThrownBy(() -> run(1, "extern int twice(int);" + RING))
                .hasMessageContaining("reference engine cannot run");
        assertThatThrownBy(() -> run(1, "grid X:2000000:l<.>r:cyclic, Y:2000000:u<.>d:cyclic; cell { double v; }"))
                .hasMessageContaining("needs 64,000,000 MB of memory");
    }

    private static final class Tens implements InitialState.Values {
        @Override
        public Range range() {
            return Range.exactly(10);
        }

        @Override
        public void read(Box box, ByteBuffer into) {
            for (int cell = 0; cell < box.cells(); cell++) {
                into.putInt(10);
            }
        }
    }
}

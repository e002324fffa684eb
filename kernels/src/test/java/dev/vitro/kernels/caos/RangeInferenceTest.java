package dev.vitro.kernels.caos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Range;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RangeInferenceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            X % 8          # int n = v >= 4 ? v - 4 : v; foreach (dir d in neumann(1) | v[d] >= 4) n++; v = n; # 0..7 # 3
            0              # v = v == 50 ? 0 : v + 1;                          # 0..50                   # 6
            0              # if (v < 200) v++;                                 # 0..200                  # 8
            X % 14         # v = (v[left] + 1) % 14;                           # 0..13                   # 4
            1              # with (0.5) v = -v;                                # -1..1                   # 1
            7              # v = v[up];                                        # 7..7                    # 0
            X % 2          # v = v[left] + v[down];                            # -2147483648..2147483647 # 32
            """)
    void aFieldGetsTheRangeThatItsRuleKeeps(String first, String behaviour, String range, int bits) {
        Range found = Programs.lower(
                        Programs.TORUS + "cell { int v; } init { v = " + first + "; } behaviour { " + behaviour + " }")
                .ranges()
                .get(0);

        assertThat(found).hasToString(range);
        assertThat(found.bits()).isEqualTo(bits);
    }

    @Test
    void aBoundaryWidensTheRange() {
        Dataflow dataflow = Programs.lower(
                "grid X:9:l<.>r:static; cell { int v; } init { v = 3; } init[l] { v = 9; } behaviour { v = v[l]; }");

        assertThat(dataflow.ranges().get(0)).hasToString("0..9");
    }

    @Test
    void aGuardedDivisionNeedsNoCheck() {
        String program = Programs.TORUS + "cell { int v; } init { v = X; } behaviour { %s v = 100 / v; }";

        assertThat(Programs.lower(program.replace("%s", "if (v > 0)"))
                        .behaviours()
                        .get(0)
                        .flow()
                        .checks())
                .isEmpty();
        assertThat(Programs.lower(program.replace("%s", ""))
                        .behaviours()
                        .get(0)
                        .flow()
                        .checks())
                .hasSize(1);
    }
}

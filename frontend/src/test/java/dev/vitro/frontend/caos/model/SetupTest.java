package dev.vitro.frontend.caos.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.caos.Samples;
import dev.vitro.frontend.source.VitroException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetupTest {
    private static final String PARAMETERS = """
            enum mode { calm, wild };
            param int side = 4; param int area = side * side; param float rate = 0.5; param bool on = false; param mode m = calm;
            const int half = side / 2;
            timesteps area + half;
            grid X:side:l<.>r:cyclic, Y:-half..half:u<.>d:static; cell { int v; }
            behaviour { foreach (int i in 1..area) v = i; v = choose (int i in 1..half); }
            """;
    private static final String SQUARE = "param int n = 4; grid X:n:l<.>r:cyclic, Y:n:u<.>d:cyclic; cell { int v; }";

    private static Setup setup(String text, Map<String, String> parameters, Integer... extents) {
        Optional<List<Integer>> sizes = extents.length == 0 ? Optional.empty() : Optional.of(List.of(extents));
        return Setup.of(Samples.check(text), new Overrides(parameters, sizes, OptionalInt.empty(), 0));
    }

    private static List<Double> values(Setup setup) {
        return setup.parameters().values().stream().map(Value::asDouble).toList();
    }

    @Test
    void defaultsSizesAndLengthFollowTheParametersGiven() {
        Setup setup = setup(PARAMETERS, Map.of("side", " 1e1 ", "rate", "0.1", "on", "TRUE", "m", "wild"));

        assertThat(values(setup)).containsExactly(10.0, 100.0, (double) 0.1f, 1.0, 1.0);
        assertThat(setup.extents()).containsExactly(10, 11);
        assertThat(setup.firstCoordinates()).containsExactly(0, -5);
        assertThat(setup.timesteps()).isEqualTo(105);
    }

    @Test
    void aSizeSetsABareParameterAndARangeKeepsItsStart() {
        Setup setup = setup(PARAMETERS, Map.of(), 6, 50);

        assertThat(values(setup)).startsWith(6.0, 36.0);
        assertThat(setup.extents()).containsExactly(6, 50);
        assertThat(setup.firstCoordinates()).containsExactly(0, -3);
    }

    @Test
    void twoSizesForOneParameterMatterOnlyIfItIsRead() {
        String reading = SQUARE + "int g() { return n; } init { v = g(); }";

        assertThat(setup(SQUARE, Map.of(), 3, 5).extents()).containsExactly(3, 5);
        assertThat(values(setup(reading, Map.of(), 5, 5))).containsExactly(5.0);
        assertThatThrownBy(() -> setup(reading, Map.of(), 3, 5)).hasMessageContaining("gives `n` different values");
    }

    @Test
    void sizesMustFitTheGridAndTheParameters() {
        assertThatThrownBy(() -> setup(SQUARE, Map.of(), 3)).hasMessageContaining("each of the grid's axes (X, Y)");
        assertThatThrownBy(() -> setup(SQUARE, Map.of("n", "9"), 3, 3)).hasMessageContaining("disagrees");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sied | 3 | did you mean `side`?
            side | many | `side` must be a whole number
            side | 2.5 | must be a whole number
            side | 1e999999999 | must be a whole number
            side | 0 | the axis `X` would have 0 cells
            side | 1 | this set is empty
            side | 4097 | this set has more than 16777216 members
            area | -9 | the run would have -7 time steps
            rate | 0,5 | write decimals with a point
            rate | 1e60 | fits a float
            on | maybe | true or false
            m | wlid | did you mean `wild`?
            """)
    void aWrongParameterIsExplained(String name, String value, String explanation) {
        assertThatThrownBy(() -> setup(PARAMETERS, Map.of(name, value)))
                .isInstanceOf(VitroException.class)
                .hasMessageContaining(explanation);
    }

    @Test
    void aNeighbourhoodAscendsWithTheFirstAxisFastest() {
        assertThat(FixedSets.neighbourhood(new ValueSet.Neighbourhood(ValueSet.Metric.NEUMANN, null, 2, null), 1))
                .extracting(member -> ((Value.Direction) member).offsets())
                .containsExactly(List.of(0, -1), List.of(-1, 0), List.of(1, 0), List.of(0, 1));
    }

    @Test
    void aNeighbourhoodHasAsManyMembersAsItsFormulaSays() {
        for (ValueSet.Metric metric : ValueSet.Metric.values()) {
            for (int rank : metric == ValueSet.Metric.HEX ? List.of(2) : List.of(1, 2, 3, 4)) {
                for (int radius = 0; radius <= 5; radius++) {
                    assertThat(FixedSets.neighbourhood(new ValueSet.Neighbourhood(metric, null, rank, null), radius)
                                    .size())
                            .isEqualTo(FixedSets.neighbourhoodSize(
                                    new ValueSet.Neighbourhood(metric, null, rank, null), radius));
                }
            }
        }
    }
}

package dev.vitro.frontend.caos.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class MathFunctionTest {
    @ParameterizedTest
    @CsvFileSource(resources = "/caos/maths.csv")
    void agreesWithC(String name, String arguments, double expected) {
        MathFunction function = MathFunction.valueOf(name.toUpperCase(Locale.ROOT));
        List<Value> values = Stream.of(arguments.split(" "))
                .<Value>map(text -> new Value.Real(Double.parseDouble(text)))
                .toList();

        Double result = function.apply(Type.Basic.DOUBLE, values).asDouble();

        assertThat(function.arity()).isEqualTo(values.size());
        if (Double.isFinite(expected)) {
            assertThat(result).isCloseTo(expected, within(Math.abs(expected) * 1e-13));
        } else {
            assertThat(result).isEqualTo(Double.valueOf(expected));
        }
    }

    @Test
    void theFloatVersionWorksInFloats() {
        assertThat(MathFunction.NEXTAFTER.apply(Type.Basic.FLOAT, List.of(new Value.Real(1), new Value.Real(2))))
                .isEqualTo(new Value.Real(Math.nextUp(1f)));
    }
}

package dev.vitro.runtime.caos.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.Caos;
import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.source.Source;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code poisson} and {@code binomial} follow their distributions, on both sides of the change of method. */
class SamplersTest {
    private static final int DRAWS = 3000;

    /** The draws have at most the distance from this distribution that Kolmogorov's test allows once in a thousand. */
    private static void assertFollows(String draw, double logFirst, IntToDoubleFunction ratio) {
        String text = "grid X:" + DRAWS + ":l<.>r:cyclic; cell { int k; } init { k = " + draw + "; }";
        Setup setup = Setup.of(Caos.check(new Source("p.caos", text), List.of()).program(), Overrides.NONE);
        ByteBuffer bytes = ByteBuffer.allocateDirect(DRAWS * Integer.BYTES);
        try (Engine engine = new ReferenceEngine(setup, InitialState.FROM_INITS)) {
            engine.readField(0, Box.whole(setup.extents()), bytes);
        }
        int[] draws = new int[DRAWS];
        bytes.flip().asIntBuffer().get(draws);
        Arrays.sort(draws);

        double logChance = logFirst;
        double expected = 0;
        int seen = 0;
        for (int k = 0; seen < DRAWS; logChance += Math.log(ratio.applyAsDouble(k++))) {
            expected += Math.exp(logChance);
            while (seen < DRAWS && draws[seen] <= k) {
                seen++;
            }
            assertThat(Math.abs((double) seen / DRAWS - expected)).isLessThan(1.95 / Math.sqrt(DRAWS));
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.5, 9.9, 10, 4000})
    void poisson(double mean) {
        assertFollows("poisson(" + mean + ")", -mean, k -> mean / (k + 1));
    }

    @ParameterizedTest
    @CsvSource({"19, 0.5", "20, 0.5", "7, 0.9", "1000000000, 1e-9", "50000, 0.7"})
    void binomial(int n, double p) {
        assertFollows("binomial(" + n + ", " + p + ")", n * Math.log1p(-p), k -> (n - k) * p / ((k + 1) * (1 - p)));
    }
}

package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.generated.EngineComparison;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Another value of a real parameter needs no build, and gives the results that it should. */
class ArgumentsTest {
    private static final String GRID =
            "param double p = 0.5; timesteps 5; grid X:64:left<.>right:cyclic, Y:8:up<.>down:cyclic;";

    private static Setup setup(Program program, double value, long seed) {
        return Setup.of(
                program,
                new Overrides(Map.of("p", Double.toString(value)), Optional.empty(), OptionalInt.empty(), seed));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cell { bool ill; } init { with (p / 2) ill = true; } behaviour { if (ill[left]) with (p) ill = true; }",
                "cell { float u; } init { u = X; } behaviour { u += (float) sqrt(p) * (u[up] - u); }",
                "cell { int s; } init { s = choose(int v in [-1, 1]); } behaviour { with (exp(-2 * s * (s[left] + s[right] + s[up] + s[down]) / p)) s = -s; }"
            })
    void theKernelsStayTheSame(String rule) {
        Program program = Engines.setup(GRID + rule).program();

        assertThat(Stream.of(0.61, 0.83)
                        .map(value -> CaosKernels.of(
                                        Engines.plan(
                                                setup(program, value, 1),
                                                "cpu",
                                                Engines.cpu().info()),
                                        false)
                                .source())
                        .distinct())
                .hasSize(1);
    }

    @Test
    void aSeriesSharesKernelsOnlyWhereThatChangesNothing() {
        Program program = Engines.setup("global double level = 3;" + GRID + """
                cell { bool ill; float u; }
                init { with (p / 2) ill = true; }
                behaviour { if (p > 0.7) u += ill * p; else u -= level * p; if (ill[left]) with (p) ill = !ill; }
                observeall ("s", true) { bool "ill" = ill; float "u" = u; }
                """).program();
        Optional<LastCompiled> series = Optional.of(new LastCompiled());
        Placement.Devices placement = Engines.placement("cpu", 1);
        long seed = 0;

        for (double value : List.of(0.3, 0.3, 0.45, 0.8, 0.9)) {
            new EngineComparison(setup(program, value, seed++))
                    .assertAgrees(
                            "p = " + value,
                            own -> new Compilation(
                                            own,
                                            InitialState.FROM_INITS,
                                            new Compilation.Options(false, Optional.empty()),
                                            series)
                                    .open(placement));
        }
    }
}

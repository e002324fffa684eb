package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.runtime.caos.engine.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A floating-point total is the same to its last bit wherever a checkpoint or a signal cuts the launches short. */
class RoundedTotalsTest {
    private static final int STEPS = 24;
    private static final String PROGRAM = """
            grid X:150:left<.>right:cyclic, Y:67:up<.>down:static%s;
            cell { double u; } init { u = 1.0 / (1 + (X * X + 7 * Y) %% 101); }
            behaviour { u = (u[up] + u[down] + u[left] + u[right]%s) / 4.01; }
            observe ("o", true) { double "sum" = sum(u); double "product" = prod(1.0 + u / 1e3); }
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            '' # cpu,steps=5,rows=4,overlap # 2
            , Z:3:f<.>k:cyclic # cpu,steps=3,rows=2 # 1
            , Z:33:f<.>k:static # cpu,steps=3,rows=4 # 1
            '' # gpu,steps=3,rows=2,overlap # 2
            '' # lockstep # 1
            """)
    void totalsDoNotDependOnTheLaunches(String moreAxes, String schedule, int devices) {
        Setup setup = Engines.setup(PROGRAM.formatted(moreAxes, moreAxes.isEmpty() ? "" : " + u[k] / 9"));
        List<List<List<Value>>> runs = new ArrayList<>();
        for (int batch : List.of(STEPS, 1, 4)) {
            List<List<Value>> totals = new ArrayList<>();
            try (Engine engine = Engines.open(setup, schedule, devices, Optional.empty())) {
                Observer.Reducing observer =
                        (Observer.Reducing) setup.program().observers().get(0);
                for (int from = 0; from < STEPS; from += batch) {
                    engine.advance(
                            from + batch,
                            IntStream.range(from, from + batch)
                                    .mapToObj(step -> new Engine.Probe(step, observer))
                                    .toList(),
                            (probe, values) -> totals.add(values));
                }
            }
            runs.add(totals);
        }
        assertThat(runs.get(0)).hasSize(STEPS).isEqualTo(runs.get(1)).isEqualTo(runs.get(2));
    }
}

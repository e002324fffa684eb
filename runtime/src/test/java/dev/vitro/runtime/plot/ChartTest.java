package dev.vitro.runtime.plot;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartTest {
    @ParameterizedTest
    @CsvSource({
        "0, 1, 0 0.2 0.4 0.6 0.8 1",
        "-0.29, 0.15, -0.2 -0.1 0 0.1",
        "700000, 1300000, 0.8M 1M 1.2M",
        "1.00005, 1.00045, 1.0001 1.0002 1.0003 1.0004",
        "0, 4.5e-9, 0 1e-9 2e-9 3e-9 4e-9",
        "-1.7e308, 1.7e308, -1e308 0 1e308"
    })
    void ticksAreRoundNumbers(double least, double greatest, String labels) {
        assertThat(Chart.ticks(new Interval(least, greatest), 5, 0))
                .extracting(Chart.Tick::label)
                .containsExactly(labels.split(" "));
    }

    @Test
    void aLongTraceStaysSmallAndKeepsASpike() {
        Trace trace = new Trace("t");
        for (int time = 0; time < 1_000_000; time++) {
            trace.add(time, time == 333_333 ? 9 : time % 7 == 0 ? Double.NaN : 1);
        }
        assertThat(trace.line().points())
                .hasSizeBetween(512, 1024)
                .filteredOn(point -> point.values().greatest() == 9)
                .singleElement()
                .matches(point -> point.time() <= 333_333 && point.time() > 332_000);
    }
}

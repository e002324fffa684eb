package dev.vitro.runtime.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GlobalsTest {
    @ParameterizedTest
    @ValueSource(strings = {"reference", "cpu"})
    void aRowsConditionMayReadGlobalsAndReductions(String device) {
        CaosProgram program = CaosProgram.compile("p.caos", """
                global bool late; timesteps 12;
                grid X:4:left<.>right:cyclic; cell { int v; }
                behaviour { v += X; }
                behaviour global { late = max(v) > 9; }
                observe ("o", late && 12 / timestep > 0 && timestep % 2 == 0 && sum(v) != 48) { int "most" = max(v); }
                """);
        List<Number> seen = new ArrayList<>();
        try (Simulation grid = program.open(new Settings().device(device))) {
            grid.onObservation(row -> seen.add(row.value("most")));
            grid.step(12);
        }
        assertThat(seen).containsExactly(12L, 18L, 30L, 36L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"reference", "cpu"})
    void globalsSurviveANewParameterAndASnapshot(String device, @TempDir Path folder) {
        CaosProgram program = CaosProgram.compile("p.caos", """
                param double dt = 0.5; global double time; global int ticks[2];
                grid X:4:left<.>right:cyclic; cell { int v; }
                init global { time = 100; }
                behaviour global { time += dt; ticks[1]++; }
                """);
        try (Simulation grid = program.open(new Settings().device(device))) {
            grid.step(2);
            grid.set("dt", 0.25);
            grid.step(1);
            assertThat(grid.globals())
                    .containsExactly(entry("time", 101.25), entry("ticks[0]", 0L), entry("ticks[1]", 3L));
            assertThatThrownBy(() -> grid.global("tine")).hasMessageContaining("time");
            grid.saveSnapshot(folder);
        }
        try (Simulation grid = program.open(
                new Settings().device(device).infile(folder.toString()).notices(note -> {}))) {
            assertThat(grid.global("time")).isEqualTo(101.25);
        }
    }
}

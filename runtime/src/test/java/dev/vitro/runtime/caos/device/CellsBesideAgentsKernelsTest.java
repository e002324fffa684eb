package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.generated.EngineComparison;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The cells of a program with agents keep their bit planes, fused sections and lockstep. */
class CellsBesideAgentsKernelsTest {
    /** Two runs of cells' sections, the first of which cannot be fused beyond the section that reads a bin. */
    private static final String PROGRAM = """
            timesteps 7; grid X:%d:l<.>r:%s, Y:21:u<.>d:cyclic;
            cell { bool on; int age; } agent ant { int load; } agent bee { int load; }
            let bool taken = count(ant) > 0;
            init { on = (X * X + Y * 5) %% 7 < 3; age = (X + Y) %% 3 * 2 - 2; with (0.03) spawn ant; with (0.4) spawn bee; }
            behaviour { on = on[l^u] != on[r] || age[d] == 2; }
            behaviour { if (taken[r^d] || taken) age = age == 2 ? -2 : 2; }
            behaviour { on = on[d] && age[l] != 0 || taken; }
            behaviour ant { load += age[u] + on; dir way = choose (dir any in moore(2)); load += age[way]; move way; }
            behaviour bee { foreach (bee b in [.]) load += b.load %% 3 + on[l]; move choose (dir way in moore(1)); }
            behaviour { age = age[r] == age ? 0 : age[u]; }
            behaviour { on = on[u] != taken[l]; }
            observe ("o", true) { int "on" = cnt(on && taken); int "bees" = sum(count(bee) * (X + Y) * age); }
            observe ant ("a", true) { int "load" = sum(load + on); }
            observeall ("s", true) { bool "on" = on; int "age" = age; int "bees" = count(bee); }
            observeall bee ("b", true) { int "load" = load; }
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            70 # cyclic # planes,cpu,steps=1,rows=2 # 1
            96 # static # planes,cpu,lockstep,rows=1 # 1
            75 # static # planes,gpu,steps=1,rows=2 # 2
            33 # cyclic # arrays,cpu,steps=1,rows=4 # 2
            """)
    void theyAgreeWithTheReference(int width, String edges, String schedule, int parts) {
        new EngineComparison(Engines.setup(PROGRAM.formatted(width, edges))).assertAgrees(schedule, setup -> {
            Engine engine = Engines.open(setup, schedule + ",overlap", parts, Optional.of(List.of(parts, parts)));
            assertThat(engine.description().schedule()).startsWith(schedule);
            return engine;
        });
    }
}

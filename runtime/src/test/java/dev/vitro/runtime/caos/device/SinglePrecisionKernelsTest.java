package dev.vitro.runtime.caos.device;

import dev.vitro.runtime.caos.generated.EngineComparison;
import dev.vitro.runtime.caos.generated.Family;
import dev.vitro.runtime.caos.generated.GeneratedProgram;
import java.util.List;
import org.junit.jupiter.api.Test;

class SinglePrecisionKernelsTest {
    @Test
    void drawsOfCellsAndAgentsAgreeWithTheReferenceEngine() {
        EngineComparison comparison = new EngineComparison(new GeneratedProgram(Family.SINGLE, 1, """
                timesteps 3; grid X:70:left<.>right:cyclic, Y:30:up<.>down:cyclic;
                cell { double u; double v; } agent ant { double load; }
                init { with (0.1) spawn ant; }
                behaviour { u = normal(); v = random(); }
                behaviour ant { load = normal() + random(); }
                observeall ("s", true) { double "u" = u; double "v" = v; }
                observeall ant ("ants", true) { double "load" = load; }
                """));
        for (String schedule : List.of("cpu", "gpu")) {
            comparison.assertAgrees(schedule, own -> Engines.open(own, schedule));
        }
    }
}

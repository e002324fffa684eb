package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.kernels.caos.plan.Speeds;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.generated.EngineComparison;
import dev.vitro.runtime.opencl.Queue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What planning learns only from the device: the limits of built kernels, and its speeds. */
class TargetDeviceTest {
    private static final Setup SETUP = Engines.setup("""
            timesteps 5; grid X:45:left<.>right:static, Y:31:up<.>down:cyclic;
            cell { int v; } init { v = X * Y % 7; } behaviour { v = (v[left] + v[up]) % 7; }
            observe ("o", true) { int "v" = sum(v); } observeall ("s", true) { int "v" = v; }
            """);

    @TempDir
    Path folder;

    /** A limit of 0 stands for a kernel that needs too much local memory. */
    @ParameterizedTest
    @CsvSource({"48, gpu", "0, gpu", "1, cpu"})
    void aKernelThatAllowsASmallerGroupIsPlannedAgain(int limit, String threading) {
        List<Integer> limits = new ArrayList<>(List.of(limit, limit == 0 ? 128 : limit));
        new EngineComparison(SETUP).assertAgrees("groups of " + limit, setup -> {
            Engine engine = new Compilation(
                            setup, InitialState.FROM_INITS, new Compilation.Options(false, Optional.empty()))
                    .open(Engines.placement("arrays,gpu,steps=2,rows=1", 1), binary -> limits.remove(0));
            assertThat(engine.description().schedule()).startsWith("arrays," + threading);
            return engine;
        });
        assertThat(limits).as("a CPU's groups need no second look").hasSize(threading.equals("cpu") ? 1 : 0);
    }

    @Test
    void aSteadyMeasurementIsRecalled() {
        try (Queue queue = new Queue(Engines.cpu())) {
            Speeds speeds = Calibration.measure(
                            Engines.plan(SETUP, "arrays", Engines.cpu().info()), queue)
                    .speeds();

            new Calibration.Measurement(speeds, true).keepIn(cache());
            assertThat(Calibration.recall(cache())).hasValue(speeds);
        }
    }

    @Test
    void aMeasurementOfABusyMachineIsNotKept() {
        assertThat(Calibration.isSteady(new long[] {100, 101, 110, 120, 900})).isTrue();
        assertThat(Calibration.isSteady(new long[] {100, 101, 190, 200, 210})).isFalse();

        new Calibration.Measurement(new Speeds(1, 2, 3), false).keepIn(cache());
        assertThat(Calibration.recall(cache())).isEmpty();
    }

    @Test
    void aDamagedOrHalfWrittenCacheIsIgnored() throws IOException {
        for (String text : List.of("", "11.0 18.0 7", "11.0 18.0\n", "11.0 0.0 7.0\n", "NaN 1 1\n", "a b c\n")) {
            Files.writeString(cache().file().get(), text);
            assertThat(Calibration.recall(cache())).as(text).isEmpty();
        }
    }

    private TuningCache cache() {
        return new TuningCache(() -> folder.resolve("speeds"));
    }
}

package dev.vitro.runtime.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Observers by group, with answers that are worked out on paper. */
class GroupedObserverTest {
    private static final CaosProgram PROGRAM = CaosProgram.compile("p.caos", """
            enum land { sea, wood, town }; timesteps 3;
            grid X:6:l<.>r:cyclic, Y:2:u<.>d:cyclic; cell { int v; } agent ant { float load; }
            init { v = X; if (X > 2) spawn ant { load = X + 0.5 * Y; } }
            behaviour { v = v[l]; }
            observe ("cells", timestep == 1) by (int "bin" = 5 - v / 2 * 4) {
              int "n" = cnt(true); double "x" = avg(X); int "p" = prod(Y == 0 ? v - 3 : 1); bool "all" = all(v[r] > 0);
            }
            observe ant ("ants", timestep == 0) by (land "on" = X == 3 ? town : sea) { float "most" = max(load); }
            """);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"reference", "cpu"})
    void eachKeyThatOccursGetsARowInOrder(String device) {
        Settings settings = new Settings().device(device).out(folder);
        PROGRAM.run(device.equals("cpu") ? settings.psizes(List.of(2, 1)) : settings);

        assertThat(folder.resolve("cells.csv")).hasContent("""
                timestep,bin,n,x,p,all
                1,-3,4,2.5,2,false
                1,1,4,3.5,0,true
                1,5,4,1.5,6,true
                """);
        assertThat(folder.resolve("ants.csv")).hasContent("timestep,on,most\n0,sea,5.5\n0,town,3.5");
    }

    /** The keys are alike along a row, few, far apart, and more than a table first holds. Sums of eighths are exact. */
    @ParameterizedTest
    @ValueSource(strings = {"cpu,planes", "cpu,arrays", "gpu"})
    void aDeviceGroupsAsTheReferenceEngineDoes(String schedule) {
        List<String> keys = List.of("Y - 20", "v", "(v[l] + X / 9 * 4 - 30) * 65536", "X + 75 * Y * timestep");
        StringBuilder source = new StringBuilder("""
                timesteps 2; grid X:75:l<.>r:cyclic, Y:41:u<.>d:cyclic; cell { int v; }
                init { v = 0; with (0.3) v = 3; with (0.2) v = 1; }
                behaviour { v = v[u]; }
                """);
        keys.forEach(key -> source.append("""
                observe ("by%d", true) by (int "key" = %s) {
                  int "n" = cnt(v > 0); double "s" = sum(v / 8.0); int "least" = min(X - v); float "most" = max(v * 0.5);
                  int "p" = prod(v == 3 ? -1 : 1);
                }
                """.formatted(keys.indexOf(key), key)));
        CaosProgram program = CaosProgram.compile("p.caos", source.toString());
        program.run(new Settings().device("reference").out(folder.resolve("expected")));
        program.run(new Settings()
                .device(System.getProperty("vitro.device", "cpu"))
                .schedule(schedule)
                .out(folder.resolve("actual")));
        for (int i = 0; i < keys.size(); i++) {
            assertThat(folder.resolve("actual/by" + i + ".csv"))
                    .hasSameTextualContentAs(folder.resolve("expected/by" + i + ".csv"));
        }
    }
}

package dev.vitro.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class KilledStudyTest {
    @Test
    @Timeout(120)
    void goesOnToTheResultsOfAnUnbrokenOne(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("p.caos"), """
                timesteps 2000;
                grid X:64:left<.>right:cyclic;
                cell { int n; }
                behaviour { with (0.5) n = n[left] + 1; }
                observe ("o", timestep % 20 == 0) { int "n" = sum(n); }
                """);
        Vitro vitro = new Vitro(folder);
        vitro.expect(0, study("whole"));

        for (int seed : new int[] {2, 11, 23}) {
            Process study = vitro.start(study("broken"));
            while (study.isAlive() && !Files.exists(folder.resolve("broken/runs/seed=" + seed + "/o.csv"))) {
                Thread.sleep(1);
            }
            study.destroyForcibly().waitFor();
        }

        assertThat(vitro.expect(0, study("broken")).err()).contains("from before");
        assertThat(folder.resolve("broken/o.csv")).hasSameBinaryContentAs(folder.resolve("whole/o.csv"));
    }

    private static String[] study(String out) {
        return new String[] {"run", "p.caos", "--seeds=40", "--device=cpu", "--out=" + out};
    }
}

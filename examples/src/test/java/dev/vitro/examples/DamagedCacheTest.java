package dev.vitro.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamagedCacheTest {
    @Test
    void aRunHealsPoclsCache(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("p.caos"), """
                grid X:8:left<.>right:cyclic;
                cell { int n; }
                behaviour { n = n[left] + 1; }
                observe ("o", timestep == 100) { int "n" = sum(n); }
                """);
        Path cache = folder.resolve("pocl");
        Vitro vitro = new Vitro(folder).under("env", "POCL_CACHE_DIR=" + cache, "XDG_CACHE_HOME=" + folder);
        vitro.expect(0, "run", "p.caos", "--device=cpu", "--out=first");
        for (String ending : List.of(".so", ".bc")) {
            try (Stream<Path> all = Files.walk(cache)) {
                List<Path> files =
                        all.filter(file -> file.toString().endsWith(ending)).toList();
                assertThat(files).isNotEmpty();
                for (Path file : files) {
                    Files.write(file, new byte[100]);
                }
            }
            vitro.expect(0, "run", "p.caos", "--device=cpu", "--out=again");
            assertThat(folder.resolve("again/o.csv")).hasContent("timestep,n\n100,800");
        }
    }
}

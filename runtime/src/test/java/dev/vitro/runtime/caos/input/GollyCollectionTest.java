package dev.vitro.runtime.caos.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.format.PatternScanner;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reads every RLE pattern of Debian's {@code golly} package, which {@code make test} installs. */
class GollyCollectionTest {
    private static final Path GOLLY = Path.of("/usr/share/golly");
    private static final List<String> ALGORITHMS =
            List.of("QuickLife", "RuleLoader", "JvN", "Larger than Life", "Generations");

    /** Beyond this the runs are counted, but no grid is filled. */
    private static final long MOST_CELLS = 30_000_000;

    @Test
    void everyPatternHasThePopulationThatGollyCounts() throws Exception {
        Field field = Field.of(Loaded.program("enum state { "
                        + IntStream.range(0, 256).mapToObj(i -> "s" + i).collect(Collectors.joining(", "))
                        + " }; grid X:1:l<.>r:cyclic, Y:1:u<.>d:cyclic; cell { state v; }"))
                .get(0);
        List<Path> patterns;
        try (Stream<Path> files = Files.walk(GOLLY)) {
            patterns = files.filter(file -> file.toString().endsWith(".rle")).toList();
        }
        assertThat(patterns).hasSizeGreaterThan(100);
        for (Path pattern : patterns) {
            long population = 0;
            Box grid;
            try (PatternScanner runs = PatternScanner.open(pattern)) {
                while (runs.next()) {
                    population += runs.length();
                }
                grid = Box.whole(List.of((int) runs.width(), (int) runs.height()));
            }
            assertThat(population).as(pattern.toString()).isEqualTo(gollysCount(pattern));
            try (PatternValues values = new PatternValues(pattern, field, grid.extents())) {
                if (grid.cells() <= MOST_CELLS) {
                    assertThat(liveCells(values, grid)).as(pattern.toString()).isEqualTo(population);
                }
            }
        }
    }

    private static long liveCells(PatternValues values, Box grid) {
        ByteBuffer cells = ByteBuffer.allocate(50_000);
        long live = 0;
        for (Box slab : grid.slabs(cells.capacity())) {
            values.read(slab, cells.clear());
            for (int i = 0; i < cells.position(); i++) {
                live += cells.get(i) != 0 ? 1 : 0;
            }
        }
        return live;
    }

    private static long gollysCount(Path pattern) throws IOException, InterruptedException {
        for (String algorithm : ALGORITHMS) {
            Process golly = new ProcessBuilder(
                            "bgolly", "-a", algorithm, "-s", GOLLY + "/Rules/", "-m", "0", pattern.toString())
                    .redirectErrorStream(true)
                    .start();
            String said = new String(golly.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
            if (golly.waitFor() == 0) {
                return Long.parseLong(said.substring(said.lastIndexOf(' ') + 1).replace(",", ""));
            }
        }
        throw new AssertionError("bgolly cannot read " + pattern);
    }
}

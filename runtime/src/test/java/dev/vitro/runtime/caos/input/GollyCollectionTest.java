package dev.vitro.runtime.caos.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.format.PatternOutline;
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
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads every pattern of Debian's {@code golly} package, which {@code make test} installs. */
class GollyCollectionTest {
    private static final Path GOLLY = Path.of("/usr/share/golly");
    private static final List<String> ALGORITHMS =
            List.of("HashLife", "QuickLife", "RuleLoader", "JvN", "Larger than Life", "Generations");

    /** Beyond this the runs are counted, but no grid is filled, and a macrocell is only parsed. */
    private static final long MOST_CELLS = 30_000_000;

    @Test
    void everyPatternHasThePopulationThatGollyCounts() throws Exception {
        Field field = Field.of(Loaded.program("enum state { "
                        + IntStream.range(0, 256).mapToObj(i -> "s" + i).collect(Collectors.joining(", "))
                        + " }; grid X:1:l<.>r:cyclic, Y:1:u<.>d:cyclic; cell { state v; }"))
                .get(0);
        List<Path> patterns;
        try (Stream<Path> files = Files.walk(GOLLY)) {
            patterns = files.filter(file -> file.toString().matches(".*\\.(rle|mc|lif|mcl)(\\.gz)?"))
                    .toList();
        }
        assertThat(patterns).hasSizeGreaterThan(100);
        for (Path pattern : patterns) {
            long population = 0;
            Box grid;
            try (PatternScanner scanner = PatternScanner.open(pattern)) {
                PatternOutline outline = scanner.outline();
                if (pattern.toString().contains(".mc")
                        && (double) outline.across().size() * outline.down().size() > MOST_CELLS) {
                    continue;
                }
                grid = Box.whole(Stream.of(outline.across(), outline.down())
                        .map(side -> (int) (side.bound() > 0 ? side.bound() : side.size()))
                        .toList());
            }
            try (PatternScanner runs = PatternScanner.open(pattern)) {
                while (runs.next()) {
                    population += runs.length();
                }
            }
            assertThat(population).as(pattern.toString()).isEqualTo(gollysCount(pattern));
            try (PatternValues values = new PatternValues(pattern, field, grid.extents())) {
                if (grid.cells() <= MOST_CELLS) {
                    assertThat(liveCells(values, grid)).as(pattern.toString()).isEqualTo(population);
                }
            }
        }
    }

    /** Golly's macrocells say where its cells are, so one that it converts must give the same grid. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.rle x = 3, y = 2, rule = B3/S23:P9,7\nbo$3o!",
                "a.rle x = 4, y = 3, rule = B3/S23:T9,7\nbo$3o!",
                "a.rle x = 0, y = 0, rule = B3/S23:P9,7\nbo$3o!",
                "a.rle #CXRLE Pos=-4,1\nx = 3, y = 2, rule = B3/S23:P9,7\nbo$3o!",
                "a.mcl #MCell 4.00\n#RULE 23/3\n#BOARD 9x7\n#WRAP 0\n#L .A$4A\n",
                "a.mcl #MCell 4.00\n#RULE 23/3\n#BOARD 9x7\n#WRAP 1\n#L $2.A$.2A\n",
                "a.lif #Life 1.05\n#R B3/S23:P9,7\n#P 1 1\n.*\n**\n#P -4 -3\n*\n"
            })
    void aPatternLiesInItsBoundedGridWhereGollyPutsIt(String sample, @TempDir Path folder) throws Exception {
        Path pattern = Files.writeString(folder.resolve(sample.substring(0, 5)), sample.substring(6));
        Path converted = folder.resolve("golly.mc");
        Process golly = new ProcessBuilder(
                        "bgolly", "-a", "HashLife", "-m", "0", "-o", converted.toString(), pattern.toString())
                .start();
        assertThat(golly.waitFor()).isZero();
        Program program = Loaded.plane("bool v;");
        assertThat(Loaded.from(program, pattern).only())
                .contains(1)
                .containsExactly(Loaded.from(program, converted).only());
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

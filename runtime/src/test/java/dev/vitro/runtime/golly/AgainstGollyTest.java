package dev.vitro.runtime.golly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.runtime.api.CaosProgram;
import dev.vitro.runtime.api.Settings;
import dev.vitro.runtime.api.Simulation;
import dev.vitro.runtime.format.PatternScanner;
import dev.vitro.runtime.format.RleWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs random soups under imported rules and in {@code bgolly}, and compares every cell. */
class AgainstGollyTest {
    private static final int WIDTH = 36;
    private static final int HEIGHT = 31;

    private record Cell(long x, long y, int state) {}

    private final Random random = new Random(20);

    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            B3/S23:T # QuickLife # 2
            s245/b368:P # QuickLife # 2
            23/36:T # QuickLife # 2
            B234:P # QuickLife # 2
            B13/S012V:T # QuickLife # 2
            B245/S3H:P # QuickLife # 2
            B3_2a34:T # QuickLife # 2
            B0123478/S01234678:P # QuickLife # 2
            B03/S23:T # QuickLife # 2
            B0124-k/S1c25:P # QuickLife # 2
            B02/S2H:T # QuickLife # 2
            W30:P # QuickLife # 2
            345/2/4:T # Generations # 4
            /2/3:P # Generations # 3
            2-a3/2k3/200:T # Generations # 3
            12/24/5H:T # Generations # 5
            12/2/5V:T # Generations # 5
            R3,C0,M1,S20..32,B24..30,NM:T # Larger than Life # 2
            R3,C4,M0,S5..9,B4..7,NN:P # Larger than Life # 4
            R4,C0,M1,S25..36,B0..31,NC:T # Larger than Life # 2
            2,9,12,8,14:P # Larger than Life # 2
            WireWorld:T # RuleLoader # 4
            Langtons-Loops:P # RuleLoader # 3
            LifeHistory:T # RuleLoader # 7
            Tempesti:T # RuleLoader # 3
            Langtons-Ant:T # RuleLoader # 10
            Sand-Margolus-emulated:P # RuleLoader # 9
            """)
    void aRuleGivesGollysCells(String rule, String algorithm, int states) throws Exception {
        compare(rule, algorithm, states, 3, "reference");
    }

    @ParameterizedTest
    @CsvSource({"B2-a3i/S1e2:P, QuickLife, 2", "Evoloop:T, RuleLoader, 9"})
    void aDeviceGivesThemToo(String rule, String algorithm, int states) throws Exception {
        compare(rule, algorithm, states, 9, "0");
    }

    /** Rule k has the letters whose number has bit k, so no two letters of a count can be mistaken for each other. */
    @Test
    void everyLetterHasGollysMeaning() throws Exception {
        for (int bit = 0; bit < 4; bit++) {
            StringBuilder counts = new StringBuilder();
            for (int count = 1; count < 8; count++) {
                String letters = Hensel.letters(count);
                for (int i = 0; i < letters.length(); i++) {
                    counts.append(((i + 1) >> bit & 1) == 0 ? "" : count + letters.substring(i, i + 1));
                }
            }
            compare("B" + counts + "/S" + counts + ":T", "QuickLife", 2, 2, "reference");
        }
    }

    @ParameterizedTest
    @CsvSource({"64", "16", "4"})
    void aMapGivesGollysCells(int length) throws Exception {
        byte[] bits = new byte[length];
        random.nextBytes(bits);
        bits[0] |= (byte) 0x80;
        compare("MAP" + Base64.getEncoder().encodeToString(bits) + ":T", "QuickLife", 2, 3, "reference");
        bits[0] &= 0x7f;
        compare(
                "MAP" + Base64.getEncoder().withoutPadding().encodeToString(bits) + "/3:P",
                "Generations",
                3,
                3,
                "reference");
    }

    @ParameterizedTest
    @EnumSource
    void aRandomTableGivesGollysCells(Neighbourhood neighbourhood) throws Exception {
        for (RingSymmetry symmetry : RingSymmetry.of(neighbourhood)) {
            StringBuilder table = new StringBuilder("@RULE Random\n@TABLE\nn_states:3\nneighborhood:%s\nsymmetries:%s\n"
                            .formatted(neighbourhood.keyword(), symmetry.keyword()))
                    .append("var b={2,1}\nvar a={0,b} # remark\nvar c={a}\nvar d={a}\nvar e={0,1}\nvar f = {0, 2}\n")
                    .append("0,".repeat(neighbourhood.ring().size() + 1) + "0\n");
            for (int i = 0; i < 12; i++) {
                List<String> inputs = Stream.generate(() -> pick(List.of("0", "1", "2", "a", "b", "c", "d", "e", "f")))
                        .limit(neighbourhood.ring().size() + 1)
                        .toList();
                table.append(String.join(",", inputs) + "," + pick(List.of(pick(inputs), "1", "2")) + "\n");
            }
            Files.writeString(folder.resolve("Random.rule"), table);
            compare("Random:T", "RuleLoader", 3, 2, "reference");
        }
    }

    private String pick(List<String> words) {
        return words.get(random.nextInt(words.size()));
    }

    private void compare(String rule, String algorithm, int states, int steps, String device) throws Exception {
        Path soup = soup(rule + WIDTH + "," + HEIGHT, states);
        String program = new GollyImport(List.of()).program(soup.toString());
        List<Cell> cells = new ArrayList<>();
        try (Simulation grid = CaosProgram.compile("imported.caos", program)
                .open(new Settings().device(device).infile(soup.toString()))) {
            grid.step(steps);
            double[] values = grid.read("state");
            IntStream.range(0, values.length)
                    .filter(i -> values[i] != 0)
                    .forEach(i -> cells.add(new Cell(i % WIDTH, i / WIDTH, (int) values[i])));
        }
        assertThat(cells).as(rule).isNotEmpty();
        assertThat(fromCorner(cells)).as(program).isEqualTo(gollysCells(soup, algorithm, steps));
    }

    private Path soup(String rule, int states) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        RleWriter writer = new RleWriter(text, WIDTH, HEIGHT, states == 2);
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                writer.cell(random.nextInt(states));
            }
            writer.endRow();
        }
        writer.finish();
        return Files.writeString(
                folder.resolve("soup.rle"), text.toString().replaceFirst("\n", ", rule = " + rule + "\n"));
    }

    private List<Cell> gollysCells(Path soup, String algorithm, int steps) throws Exception {
        Path result = folder.resolve("result.rle");
        String rules = Files.exists(folder.resolve("Random.rule")) ? folder + "/" : "/usr/share/golly/Rules/";
        Process golly = new ProcessBuilder(
                        "bgolly", "-a", algorithm, "-s", rules, "-m", "" + steps, "-o", "" + result, "" + soup)
                .redirectErrorStream(true)
                .start();
        String said = golly.inputReader().lines().collect(Collectors.joining("\n"));
        assertThat(golly.waitFor()).as(said).isZero();
        List<Cell> cells = new ArrayList<>();
        try (PatternScanner runs = PatternScanner.open(result)) {
            while (runs.next()) {
                IntStream.range(0, runs.length())
                        .forEach(i -> cells.add(new Cell(runs.x() + i, runs.y(), runs.state())));
            }
        }
        return fromCorner(cells);
    }

    /** Golly writes only the bounding box. */
    private static List<Cell> fromCorner(List<Cell> cells) {
        long left = cells.stream().mapToLong(Cell::x).min().orElse(0);
        long top = cells.stream().mapToLong(Cell::y).min().orElse(0);
        return cells.stream()
                .map(cell -> new Cell(cell.x() - left, cell.y() - top, cell.state()))
                .toList();
    }
}

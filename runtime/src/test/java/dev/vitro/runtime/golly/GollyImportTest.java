package dev.vitro.runtime.golly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.api.CaosProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GollyImportTest {
    private static final String TABLE =
            "@RULE t\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\nvar a={1,2}\n0,a,0,0,0,a\n120002\n";
    private static final String TREE =
            "@RULE t\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n@COLORS\n1 9 8 7\n0 0 0 9 9 9\n";

    private final GollyImport golly = new GollyImport(List.of());

    @TempDir
    private Path folder;

    @Test
    void everyRuleFileThatGollyShipsBecomesAProgram() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("/usr/share/golly/Rules"))) {
            assertThat(files.map(Path::toString).filter(file -> file.endsWith(".rule")))
                    .hasSizeGreaterThan(40)
                    .allSatisfy(file -> assertThat(golly.program(file)).as(file).contains("behaviour"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            p.rle | #R 3 4~x = 1, y = 1~o! | B3/S23
            p.rle | #C rule = B1/S~x=1,y=1,rule=B36/S23:T9~o! | B36/S23:T9
            p.rle | #r 23/36~x = 1, y = 1~o! | 23/36
            p.cells | !Name: dot~O | B3/S23
            p.lif | #Life 1.05~#R 125/36~#P 0 0~* | 125/36
            p.mc | [M2] (golly 3.3)~#R WireWorld~1 0 0 0 1 | WireWorld
            p.mcl | #MCell 4.20~#GAME Generations~#RULE /2/3~#BOARD 30x20~#WRAP 1~#L A | /2/3:T30,20
            p.mcl | #MCell 4.20~#GAME Rules table~#GOLLY WireWorld~#RULE 1,0~#BOARD 9x8~#WRAP 0~#L A | WireWorld:P9,8
            """)
    void aPatternGivesItsRule(String name, String text, String rule) throws IOException {
        assertThat(imported(name, text.replace('~', '\n'))).startsWith("// Golly's rule " + rule + "\n");
    }

    @Test
    void coloursAndHexagonsAreCarriedOver() throws IOException {
        assertThat(imported("t.rule", """
                @RULE t
                @COLORS
                0 0 255  255 0 0   blue to red
                2 1 2 3 4 fingers
                5 9 9 9
                @TABLE
                n_states:5
                neighborhood:hexagonal
                symmetries:none
                0,1,0,0,0,0,0,2
                """))
                .contains("{ s0, s1 #0000ff, s2 #010203, s3 #aa0055, s4 #ff0000 }", "grid hex X");
        assertThat(golly.program("B2/S34H")).contains("grid hex X", "hex(1)");
        assertThat(golly.program("WireWorld")).contains("s1 #0080ff", "grid X");
    }

    @Test
    void anUnboundedAxisHasRoomRoundThePattern() throws IOException {
        assertThat(imported("p.rle", "x = 700, y = 2, rule = B3/S23:T0,9\no!"))
                .contains("int width = 956;", "X:width:left<.>right:static, Y:9:up<.>down:cyclic")
                .doesNotContain("size(Y)");
    }

    @Test
    void aPatternSavedAtAnOddGenerationStartsWithTheOddRule() throws IOException {
        assertThat(imported("p.rle", "#CXRLE Pos=0,0 Gen=13\nx = 1, y = 1, rule = B03/S23\no!"))
                .contains("? (state == dead ? n == 5 || n == 6 : n == 5 || n == 8)");
    }

    @Test
    void aRuleFileBesideThePatternComesBeforeGollys() throws IOException {
        Files.writeString(folder.resolve("WireWorld.rule"), TABLE);
        assertThat(imported("p.rle", "x = 1, y = 1, rule = WireWorld\nA!")).contains("{ s0, s1, s2 }");
    }

    @Test
    void aNameDoesNotLeadOutOfTheFolder() throws IOException {
        Files.writeString(folder.resolve("t.rule"), TABLE);
        Files.createDirectory(folder.resolve("in"));
        assertThatThrownBy(() -> imported("in/p.rle", "x = 1, y = 1, rule = ../t\nA!"))
                .hasMessageContaining("p.rle:1: error: `../t` is not a rule string");
    }

    @Test
    void aRulesNameStaysAComment() throws IOException {
        String plain = imported("t.rule", TABLE);
        String odd =
                imported("t.rule", TABLE.replace("@RULE t", "@RULE %s */ \"\u001b\u2028\u0085 const int x = 1; /* \\"));
        assertThat(odd).startsWith("// Golly's rule %s */ \"    const int x = 1; /* \\\n");
        assertThat(odd.lines().skip(1)).isEqualTo(plain.lines().skip(1).toList());
        assertThat(CaosProgram.compile("t.caos", odd).warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            B9/S | must be from 0 to 8
            B5/S2V | must be from 0 to 4
            B1a/S | 1 takes the letters ce
            B2a/S2H | only the Moore
            B3/B2 | `B` twice
            2/02/3 | cannot have B0
            2/2/257 | states must be from 2 to 256
            W31 | odd number
            R501,C0,M0,S1..2,B1..2,NM | range must be from 1 to 500
            R2,C0,M0,S1..2,B0..2,NM | needs a bounded grid
            B3/S23:K4*,3 | Klein bottle
            B3/S23:T4+1,3 | shift
            B3/S23:P99999999999,3 | width must be
            B3/S23:Q | not a bounded grid
            JvN29 | built into Golly
            Lief | no rule file has that name
            nowhere.rule | no such file
            """)
    void aBadRuleIsExplained(String rule, String message) {
        assertThatThrownBy(() -> golly.program(rule))
                .isInstanceOf(VitroException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @RULE | RULE | :1: error: a rule file starts with @RULE
            @TABLE | @COLORS | no @TABLE or @TREE
            n_states:3 | n_states:300 | :3: error: n_states must be
            rotate4 | rotate8 | :5: error: `rotate8` is not a symmetry of vonNeumann
            symmetries:rotate4 | '' | :6: error: a table starts with
            0,a,0 | 0,a,b | :7: error: `b` is not a state
            0,a,0 | 0,1,0 | :7: error: the new state `a`
            120002 | 12000 | :8: error: a transition has 6 entries
            120002 | 130002 | :8: error: a state must be from 0 to 2
            120002 | 000001 | :2: error: the rule changes a cell of state 0
            num_nodes=5 | num_nodes=6 | :2: error: the tree has 5 nodes
            3 1 1 | 3 1 0 | :8: error: node 0 is not an earlier node of depth 2
            5 3 3 | 4 2 2 | :2: error: the tree's last node
            """)
    void aBadRuleFileIsExplained(String good, String bad, String message) {
        String text = (TABLE.contains(good) ? TABLE : TREE).replace(good, bad);
        assertThatThrownBy(() -> imported("t.rule", text)).hasMessageContainingAll("t.rule", message);
    }

    @Test
    void aSmallTableThatExpandsBeyondReasonIsRefused() {
        StringBuilder table =
                new StringBuilder("@RULE t\n@TABLE\nn_states:99\nneighborhood:Moore\nsymmetries:none\nvar a={1");
        for (int state = 2; state < 99; state++) {
            table.append(",").append(state);
        }
        table.append("}\nvar b={a}\nvar c={a}\nvar d={a}\n");
        assertThatThrownBy(() -> imported("t.rule", table + "a,b,c,d,a,b,c,d,0,1"))
                .hasMessageContaining("more than 500000");
        assertThatThrownBy(() -> imported("t.rule", table + "a,b,0,0,0,0,0,a,b,1"))
                .hasMessageContaining("too large");
    }

    @Test
    void aMutatedRuleIsRefusedOrBecomesAValidProgram() throws IOException {
        List<String> rules = List.of(
                "B2-a3/S12e:T30,20",
                "345/2/4V",
                "MAPARYXfg==/3",
                "W110:P0,8",
                "R2,C3,M1,S3..5,B4..5,NC:T9",
                "1,3,3,3,4");
        Random random = new Random(20);
        int accepted = 0;
        for (int i = 0; i < 600; i++) {
            String rule = mutated(rules.get(random.nextInt(rules.size())), random);
            String program;
            try {
                program = switch (i % 5) {
                    case 0 -> imported("t.rule", mutated(TABLE, random));
                    case 1 -> imported("t.rule", mutated(TREE, random));
                    case 2 -> imported("p.rle", mutated("#CXRLE Gen=1\nx = 1, y = 1, rule = B03/S23:P4,4\no!", random));
                    case 3 ->
                        imported("p.mcl", mutated("#MCell\n#GAME Life\n#RULE 23/3\n#BOARD 9x9\n#WRAP 1\n#L A", random));
                    default -> golly.program(rule);
                };
            } catch (VitroException e) {
                assertThat(e.kind()).isEqualTo(VitroException.Kind.REFUSED);
                continue;
            }
            assertThat(CaosProgram.compile("t.caos", program).fields()).containsExactly("state");
            accepted++;
        }
        assertThat(accepted).isBetween(50, 550);
    }

    private static String mutated(String text, Random random) {
        String alphabet = "0123456789999-+,,./:=#@{}ab BSTHV\n\0\u00e9";
        StringBuilder mutant = new StringBuilder(text);
        for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
            int at = random.nextInt(mutant.length() + 1);
            String inserted = Character.toString(alphabet.charAt(random.nextInt(alphabet.length())));
            mutant.replace(
                    at,
                    at + random.nextInt(3),
                    inserted.repeat(List.of(0, 1, 1, 1, 11).get(random.nextInt(5))));
        }
        return mutant.toString();
    }

    private String imported(String name, String text) throws IOException {
        return golly.program(Files.writeString(folder.resolve(name), text).toString());
    }
}

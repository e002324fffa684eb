package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.runtime.api.GammaProgram;
import dev.vitro.runtime.api.Settings;
import dev.vitro.runtime.api.Solution;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables of these tests, {@code ~} ends a line and {@code >} is a tab. */
class GammaTablesTest {
    private static final String EDGES = "when e[A, B] never";

    @TempDir
    Path folder;

    private CommandLines.Printed run(ExitCode code, String program, String table, String options) throws IOException {
        Files.writeString(folder.resolve("p.gamma"), program);
        Files.writeString(folder.resolve("t.csv"), table.replace('~', '\n').replace('>', '\t'));
        return CommandLines.expect(code, "run @/p.gamma --quiet --device=reference " + options, folder);
    }

    private String terms(String program, String table, String options) throws IOException {
        return run(ExitCode.DONE, program, table, options).out().lines().collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0 1~1 2~",
                "  0   1 ~  1   2",
                "from to~0 1~1 2",
                "An edge list~from to~0 1~1 2",
                "0>1~1  2",
                "# Directed graph (each pair is saved once): a.txt ~# Nodes: 3 Edges: 2~# FromNodeId>ToNodeId~0>1~1>2~",
                "# a; b~# c; d~# e; f~0,1~  # more~1,2~% end",
                "% sym unweighted~% 2 3 3~0 1 ~1 2 ~",
                "% Smith, \"A title that~% goes on\" (1999)~0 1~1 2",
                "%%MatrixMarket matrix coordinate pattern general~%---~3 3 2~0 1~1 2~",
                "Edges~# from a survey~a,b~0,1~1,2"
            })
    void edgeListsAreReadAsTheyArePublished(String table) throws IOException {
        assertThat(terms(EDGES, table, "--infile=e=@/t.csv")).isEqualTo("e[0, 1] e[1, 2]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            ,km,zip~0,12,00501~1,3,501                          | [zip:name,km]   |                 | e["00501", 12] e["501", 3]
            Roads~to,from,note~a,b,~c,d,"x, y"                  | [from,to]       |                 | e[b, a] e[d, c]
            a,b~km,h~1,2                                        | [b,1]           | --header-rows=2 | e[2, 1]
            id,2020,a:b~x,1,2                                   | ["2020","a:b"]  |                 | e[1, 2]
            ^# edges from A to B~# to>from~1>2^                 | [from,to]       |                 | e[2, 1]
            ^#,a,b~0,1,2^                                       | [a,b]           |                 | e[1, 2]
            a,b                                                 | [a,b]           |                 | ^^
            1 2 {}~3 4 {'weight': 3}                            | [1,2]           |                 | e[1, 2] e[3, 4]
            % konect~1 2>1 1082040961~3 4>1 1082040962          | [2,1]           |                 | e[2, 1] e[4, 3]
            %%MatrixMarket matrix coordinate real~5 5 1~1 2 .5  | [1,3]           |                 | e[1, 0.5]
            sum,1~total,2                                       | [1:name,2:any]  | --no-header     | e[sum, 1] e[total, 2]
            007,NA~8,2                                          | [1:number,2:any]|                 | e[7, "NA"] e[8, 2]
            ^# a,b~1,2~3,4^                                     | ^^              | --header        | e[1, 2] e[3, 4]
            ^# a,b~1,2~3,4^                                     | ^^              | --header-rows=1 | e[1, 2] e[3, 4]
            tag;n~#a;1~#b;2~c;3                                 | ^^              |                 | e["#a", 1] e["#b", 2] e[c, 3]
            """)
    void columnsAreTakenAsAsked(String table, String columns, String option, String expected) throws IOException {
        String options = "--infile=e" + columns + "=@/t.csv" + (option == null ? "" : " " + option);
        assertThat(terms(EDGES, table, options)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            a,b~1,2~3,4~5,NA       | ^^           | 4 | `NA` in column 2          | 'e[1, 2:any]=
            a,b~1,NA~3,4~5,6       | [a,b]        | 2 | `NA` in column 2          | 'e[a, b:any]=
            1,2~3,~5,6             | ^^           | 2 | the empty cell            | 'e[1, 2:any]=
            1 2~3 4~Total 6        | ^^           | 3 | `Total` in column 1       | 'e[1:any, 2]=
            1,2~#N/A,4~5,6         | ^^           | 2 | `#N/A` in column 1        | 'e[1:any, 2]=
            1,2~"#3",4~5,6         | ^^           | 2 | `#3` in column 1          | 'e[1:any, 2]=
            a,1~b,2~1984,3         | ^^           | 3 | a number among names      | 'e[1:name, 2]=
            a,1~b,2~Total,3        | [1:name,2]   | 3 | looks like totals         | 'e[1:name, 2:number]=
            a,1,1~b,2,2~SUM,3,3    | [2,3]        | 3 | looks like totals         | 'e[2:number, 3:number]=
            7,1~007,2              | ^^           | 2 | leading zero              | 'e[1:name, 2]=
            1,5%~2,7%              | ^^           | 1 | `5%` in column 2          | 'e[1, 2:name]=
            1>1 250~2>3 500        | ^^           | 1 | `1 250` in column 2       | 'e[1, 2:name]=
            1,x                    | [1,2:number] | 1 | `x` in column 2           | 'e[1, 2:any]=
            a,b~x,y~# end          | [a,b]        | 3 | a comment                 | 'e[a, b:name]=
            1,2,3~4,5,6            | ^^           | 1 | `e[A, B]` at              | 'e[1, 2]=
            1,2~3,4,late           | ^^           | 2 | have 3 columns            | 'e[1, 2]=
            1,2,3                  | [1,2,3]      | 1 | takes 3 columns           | 'e[1, 2]=
            ann bob~bob cy         | ^^           | 1 | have 1 column             | only numbers by spaces
            1,2                    | [1,3]        | 1 | no column 3               | separated by
            From,To~1,2            | [from,To]    | 1 | no column `from`          | did you mean `From`
            a,a,b~1,2,3            | [a,b]        | 1 | more than one column `a`  | by number
            a>b~r1>1>2~r2>3>4      | [a,b]        | 1 | the rows have 3           | by number
            a,b~x,1~y,2~z,w,3      | [a,b]        | 4 | has 3 cells               | between `"` marks
            """)
    void aDoubtfulTableIsRefusedWithItsLineAndARemedy(
            String table, String columns, int line, String cause, String remedy) throws IOException {
        assertThat(run(ExitCode.REFUSED, EDGES, table, "--infile=e" + columns + "=@/t.csv")
                        .err())
                .contains("t.csv:" + line + ":", cause, remedy);
    }

    @ParameterizedTest
    @ValueSource(strings = {"e[]", "e[0,1]", "e[a,,b]", "e[a,b:text]", "e[a,b"})
    void aMistypedListOfColumnsIsRefused(String relation) throws IOException {
        assertThat(run(ExitCode.REFUSED, EDGES, "a,b~1,2", "--infile=" + relation + "=@/t.csv")
                        .err())
                .contains("--infile", "help:");
    }

    @Test
    void rowsBeyondThoseThatAreJudgedAreHeldToThem() throws IOException {
        String top = "1 2~".repeat(20_000);
        assertThat(terms("when e[_, 2]", top + "# late~3 4", "--infile=e=@/t.csv"))
                .isEqualTo("e[3, 4]");
        assertThat(run(ExitCode.REFUSED, EDGES, top + "3 NA", "--infile=e=@/t.csv")
                        .err())
                .contains("t.csv:20001:");
    }

    @Test
    void aFilterOnAnyRelationMayMatchAWidth() throws IOException {
        assertThat(terms(EDGES + "\nwhen R[X, Y, Z] then Z", "1,2,3", "--infile=e=@/t.csv"))
                .isEqualTo("3");
        assertThat(terms("when R[X] then X", "1,2,3", "--infile=e=@/t.csv")).isEqualTo("e[1, 2, 3]");
    }

    @Test
    void aGzippedTableIsRead() throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("e.txt.gz")))) {
            out.write("# from to\n0 1\n1 2\n".getBytes(StandardCharsets.UTF_8));
        }
        assertThat(terms(EDGES, "", "--infile=e=@/e.txt.gz")).isEqualTo("e[0, 1] e[1, 2]");
    }

    @Test
    void anArrayGivesItsColumnsByNumber() throws IOException {
        run(ExitCode.DONE, "@init t[1, 2, 3] t[4, 5, 6]", "", "--only=t --out=@/t.npy");
        assertThat(terms(EDGES, "", "--infile=e[3,1]=@/t.npy")).isEqualTo("e[3, 1] e[6, 4]");
        assertThat(run(ExitCode.REFUSED, EDGES, "", "--infile=e=@/t.npy").err()).contains("t.npy", "have 3 columns");
        assertThat(run(ExitCode.REFUSED, EDGES, "", "--infile=e[a,b]=@/t.npy").err())
                .contains("by number");
    }

    @Test
    void onlyMustNameARelationButThatMayBeEmpty() throws IOException {
        String program = "when edge[A, B] then path[A, B]";
        assertThat(terms(program, "", "--infile=edge=@/t.csv --only=path")).isEmpty();
        assertThat(run(ExitCode.REFUSED, program, "1,2", "--infile=edge=@/t.csv --only=pth")
                        .err())
                .contains("did you mean `path`");
    }

    @Test
    void theApiReadsATableFromAPipeThatFillsSlowly() {
        GammaProgram program = GammaProgram.compile("p.gamma", EDGES);
        Settings settings = new Settings()
                .device("reference")
                .infile("e[to node: name, km]=-")
                .standardInput(new SequenceInputStream(stream("Roads, 2024\n"), stream("km;to node\n1,5;007\n")));
        try (Solution solution = program.open(settings)) {
            assertThat(solution.read()).hasToString("[e[\"007\", 1.5]]");
        }
        assertThatThrownBy(() -> program.open(settings.infile("-"))).hasMessageContaining("only one");
    }

    private static InputStream stream(String text) {
        return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
    }
}

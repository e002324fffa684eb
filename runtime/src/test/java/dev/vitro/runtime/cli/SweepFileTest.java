package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Studies whose points come from a table. */
class SweepFileTest {
    private static final String BODY = """
            timesteps 0;
            grid X:2:left<.>right:cyclic;
            cell { int v; }
            observe ("o", true) { double "sum" = a + b + c; }
            """;
    private static final String PARAMETERS = "param double a = 0; param int b = 0; param int c = 0;";

    @TempDir
    private Path folder;

    @BeforeEach
    void writeProgram() throws IOException {
        Files.writeString(folder.resolve("p.caos"), PARAMETERS + BODY);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a,b\n0.5,1\n0.25,2\n",
                "\uFEFFa;b\r\n0,5;1\r\n;\r\n0,25;2",
                "# Samples of a\n# a b\n0.5 1\n0.25 2\n",
                ",a,b\n0,0.5,1\n1,0.25,2\n",
                "Samples\n\n\"a\"\t\"b\"\n0.5\t1\n# a comment\n0.25\t2\n"
            })
    void eachRowIsARunHoweverTheTableIsSaved(String table) throws IOException {
        run(ExitCode.DONE, table, "");
        assertThat(folder.resolve("study/o.csv")).hasContent("a,b,seed,timestep,sum\n0.5,1,0,0,1.5\n0.25,2,0,0,2.25");
    }

    @Test
    void rowsCombineWithSweepsAndSeedsAndMayBeAdded() throws IOException {
        run(ExitCode.DONE, "a,b\n0.5,1\n", " --sweep=c=10,20 --seeds=2");
        assertThat(run(ExitCode.DONE, "a,b\n0.25,2\n0.5,1\n", " --sweep=c=10,20 --seeds=2"))
                .contains("4 runs, beside 4");
        assertThat(folder.resolve("study/o.csv"))
                .content()
                .hasLineCount(9)
                .contains("0.25,2,20,1,0,22.25\n0.5,1,10,0,0,11.5\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a,bb/1,2|samples.csv:1:|no parameter `bb`",
                "1,2/3,4|samples.csv:1:|needs a header",
                "a,seed/1,2|samples.csv:1:|--seeds",
                "a,a/1,2|samples.csv:1:|two columns",
                "a,b|samples.csv|no rows",
                "/|samples.csv|empty",
                "a,b/1,2/3,|samples.csv:3:|no value for `b`",
                "a,b/1,2/3,4,5|samples.csv:3:|3 cells",
                "a,b/1,2/1,2|samples.csv:3:|repeats line 2",
                "a,b/1,2/1,2.5|samples.csv:3:|cannot start: the parameter `b` must be a whole number",
                "a,c/1,2|`c`|both swept and set"
            })
    void aFaultyTableIsRefusedBeforeAnyRun(String rows, String place, String cause) throws IOException {
        assertThat(run(ExitCode.REFUSED, rows.replace('/', '\n'), " --c=1")).contains(place, cause);
        assertThat(folder.resolve("study")).doesNotExist();
    }

    @Test
    void theTableIsNotOverwritten() throws IOException {
        assertThat(run(ExitCode.REFUSED, "a\n1\n", " --stats=@/samples.csv")).contains("would overwrite");
    }

    @Test
    void manyLongValuesFitAFilesName() throws IOException {
        List<String> names = IntStream.range(0, 20).mapToObj(i -> "p" + i).toList();
        String declared =
                names.stream().map(name -> "param double " + name + " = 0;").collect(Collectors.joining());
        Files.writeString(folder.resolve("p.caos"), PARAMETERS + declared + BODY);
        String values = "0.12345678901234567,".repeat(names.size());
        String table = String.join(",", names) + ",b\n" + values + "1\n" + values + "2\n";
        run(ExitCode.DONE, table, "");
        assertThat(run(ExitCode.DONE, table, "")).contains("0 runs, beside 2");
        assertThat(folder.resolve("study/o.csv")).content().contains(values + "1,0,0,1.0\n", values + "2,0,0,2.0\n");
    }

    @Test
    void aGammaProgramIsSweptToo() throws IOException {
        Files.writeString(folder.resolve("p.gamma"), "@param $n = 3 @param $m = 0 @init n[$n, $m]");
        Files.writeString(folder.resolve("samples.csv"), "n,m\n1,2\n");
        CommandLines.expect(
                ExitCode.DONE, "run @/p.gamma --device=reference --sweep-file=@/samples.csv --out=@/study", folder);
        assertThat(folder.resolve("study/runs/n=1,m=2,seed=0/memory.txt")).hasContent("n[1, 2]");
    }

    private String run(ExitCode code, String table, String options) throws IOException {
        Files.writeString(folder.resolve("samples.csv"), table);
        return CommandLines.expect(
                        code,
                        "run @/p.caos --device=reference --sweep-file=@/samples.csv --out=@/study" + options,
                        folder)
                .err();
    }
}

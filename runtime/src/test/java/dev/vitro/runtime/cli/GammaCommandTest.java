package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Term;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GammaCommandTest {
    private static final String INERT = "when never";

    @TempDir
    Path folder;

    private CommandLines.Printed run(ExitCode code, String program, String options) throws IOException {
        write("p.gamma", program);
        return CommandLines.expect(code, ("run @/p.gamma --quiet --device=reference " + options).strip(), folder);
    }

    private List<String> result(String program, String options) throws IOException {
        return run(ExitCode.DONE, program, options).out().lines().toList();
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"reference", "cpu"})
    void outputIsSortedAndReadsBack(String device) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        List<Constant> odd = new ArrayList<>(
                List.of(new Constant.Real(0x1p63), new Constant.Real(0x1p53), new Constant.Real(-1e-7)));
        LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE, 1L << 53, (1L << 53) + 1)
                .forEach(value -> odd.add(new Constant.Int(value)));
        Stream.of("a", "é", "New \"York\"\n", "", "when", "\uD83D\uDE00", "\uFF21")
                .forEach(text -> odd.add(new Constant.Name(text)));
        Supplier<Constant> constant = () -> switch (random.nextInt(4)) {
            case 0 -> new Constant.Int(random.nextInt(-3, 3));
            case 1 -> new Constant.Real(random.nextInt(-6, 6) / 2.0);
            case 2 -> new Constant.Int(random.nextLong() >> random.nextInt(64));
            default -> odd.get(random.nextInt(odd.size()));
        };
        List<Term> terms = Stream.generate(() -> new Term(
                        Stream.generate(constant).limit(1 + random.nextInt(3)).toList()))
                .limit(20_000)
                .toList();
        write("in.txt", terms.stream().map(Term::toString).collect(Collectors.joining(" ")));
        run(ExitCode.DONE, INERT, "--infile=@/in.txt --out=@/out.txt --device=" + device);
        assertThat(result(INERT, "--infile=@/out.txt"))
                .isEqualTo(terms.stream().sorted().map(Term::toString).toList());
    }

    /** Columns of one kind each are sorted as one long if they fit it, and else one by one. */
    @ParameterizedTest
    @ValueSource(strings = {"64", "32 32", "33 32", "1 0 62", "real", "0 real 0", "real 3", "name 40 name"})
    void columnsOfOneKindAreSortedWhateverTheirWidths(String widths) throws IOException {
        SplittableRandom random = new SplittableRandom(2);
        Function<String, Constant> constant = width -> switch (width) {
            case "real" -> new Constant.Real(Math.scalb(random.nextInt(-99, 99), random.nextInt(-8, 8)));
            case "name" ->
                new Constant.Name("a_long_start".repeat(random.nextInt(2))
                        + "zé\uFF21".charAt(random.nextInt(3))
                        + random.nextInt(300));
            case "0" -> new Constant.Real(-2.5);
            default -> new Constant.Int(random.nextLong() >> -Integer.parseInt(width));
        };
        List<Term> terms = Stream.generate(() ->
                        new Term(Stream.of(widths.split(" ")).map(constant).toList()))
                .limit(5000)
                .toList();
        write("in.txt", terms.stream().map(Term::toString).collect(Collectors.joining(" ")));
        assertThat(result(INERT, "--infile=@/in.txt"))
                .isEqualTo(terms.stream().sorted().map(Term::toString).toList());
    }

    @Test
    void aTermFileMayBeUntidy() throws IOException {
        write("in.txt", "\uFEFF// note\r\n p[ 1 ,\r\n \"a\" ], /* x\n*/ +2,,q[]\t1E2\r\n");
        assertThat(result(INERT, "--infile=@/in.txt")).containsExactly("2", "100.0", "p[1, a]", "q");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            f[X]                 | is a variable
            f[1 2]               | expected `,` or `]`
            f[1,]                | found `]`
            f[g[1]]              | inside another
            f [1]                | no space
            f[1                  | expected `,` or `]`
            "open                | no closing
            99999999999999999999 | too large
            1..5                 | neither a number nor a name
            """)
    void aBadTermIsRefusedByItsLine(String term, String explanation) throws IOException {
        write("in.txt", "1 2\n\n" + term + "\n");
        assertThat(run(ExitCode.REFUSED, INERT, "--infile=@/in.txt").err()).contains("in.txt:3:", explanation);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "From,Km\nLe Havre,1.5\nb,2\n",
                "\uFEFFLe Havre;1,5\r\n\r\nb;2",
                "Roads\n\nFrom\tKm\nLe Havre\t1.5\nb\t2"
            })
    void aTableGivesTheSameTermsHoweverItWasSaved(String text) throws IOException {
        write("r.csv", text);
        assertThat(result(INERT, "--infile=road=@/r.csv")).containsExactly("road[\"Le Havre\", 1.5]", "road[b, 2]");
    }

    @Test
    void aTableOfTextNeedsToBeToldOfItsHeader() throws IOException {
        write("r.csv", "a,b\nc,d\n");
        assertThat(run(ExitCode.REFUSED, INERT, "--infile=r=@/r.csv").err()).contains("r.csv:1:", "--no-header");
        assertThat(result(INERT, "--infile=r=@/r.csv --header")).containsExactly("r[c, d]");
        assertThat(result(INERT, "--infile=r=@/r.csv --no-header")).containsExactly("r[a, b]", "r[c, d]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Id,Length/no.,km         | 2 | several rows     | --header-rows 2
            Roads/Id,Length/no.,km   | 3 | several rows     | --header-rows 3
            Roads,draft/ /Id,Length  | 3 | several rows     | --header-rows 2
            2024/Id,Length           | 2 | several rows     | --header-rows 2
            Id,2024                  | 1 | numbers in it    | --header
            Roads                    | 1 | a title          | --header
            """)
    void aDoubtfulHeadingIsRefusedWithTheOptionThatSkipsIt(String rows, int line, String cause, String option)
            throws IOException {
        write("r.csv", rows.replace('/', '\n') + "\n1,1.5\n2,3\n");
        assertThat(run(ExitCode.REFUSED, INERT, "--infile=r=@/r.csv").err())
                .contains("r.csv:" + line + ":", cause, option + " to");
        assertThat(result(INERT, "--infile=r=@/r.csv " + option)).containsExactly("r[1, 1.5]", "r[2, 3]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,250.5", "1.250.000", "1 250", "2,5"})
    void aNumberWithSeparatorsIsNoNameAmongNumbers(String cell) throws IOException {
        write("r.csv", "1,\"" + cell + "\"\n2,3\n");
        assertThat(run(ExitCode.REFUSED, INERT, "--infile=r=@/r.csv").err()).contains("r.csv:1:", cell, "separator");
        write("r.csv", "1,\"'" + cell + "\",\"" + cell + "\"\n2,3,a\n");
        assertThat(result(INERT, "--infile=r[1,2:any,3:any]=@/r.csv"))
                .startsWith("r[1, \"" + cell + "\", \"" + cell + "\"]");
    }

    @Test
    void tablesAndArraysReadBack() throws IOException {
        String program = "@init t[1, \"=1+1\"] t[2, \"12\"] t[3, \"a,b\"] n[1, 2] n[3, -4] x[1, 0.5] other";
        run(ExitCode.DONE, program, "--only=t --out=@/t.csv");
        run(ExitCode.DONE, program, "--only=n --out=@/n.npy");
        run(ExitCode.DONE, program, "--only=x --out=@/x.NPY");
        assertThat(folder.resolve("t.csv")).hasContent("1,'=1+1\n2,'12\n3,\"a,b\"");
        assertThat(result(INERT, "--infile=t=@/t.csv --infile=n=@/n.npy --infile=x=@/x.NPY"))
                .containsExactly(
                        "n[1, 2]", "n[3, -4]", "t[1, \"=1+1\"]", "t[2, \"12\"]", "t[3, \"a,b\"]", "x[1.0, 0.5]");
    }

    @Test
    void aResultThatIsNoArrayIsNotLost() throws IOException {
        CommandLines.Printed printed = run(ExitCode.FAILED, "@init t[a]", "--only=t --out=@/t.npy");
        assertThat(printed.out()).isEqualTo("t[a]\n");
        assertThat(printed.err()).contains("names");
    }

    @Test
    void outputsNeverReplaceInputsOrEachOther() throws IOException {
        write("in.txt", "1");
        assertThat(run(ExitCode.REFUSED, INERT, "--infile=@/in.txt --trace=@/in.txt")
                        .err())
                .contains("own input");
        assertThat(run(ExitCode.REFUSED, INERT, "--out=@/a --trace=@/a").err()).contains("the same file");
        assertThat(run(ExitCode.REFUSED, INERT, "--out=@/a.csv").err()).contains("--only");
        assertThat(folder.resolve("in.txt")).hasContent("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"reference", "cpu"})
    void tracesStatisticsAndLimitsCountTheSameReactions(String device) throws IOException {
        String program = "@init n[2] step[1]\nwhen !step[S] n[N] if N > 0 then n[N - S]\nwhen frozen n[N] then done";
        String options = "--trace=@/trace --stats=@/stats --device=" + device;
        assertThat(result(program, options + " --max-reactions=3")).containsExactly("done", "step[1]");
        assertThat(Files.readAllLines(folder.resolve("trace")))
                .containsExactly(
                        "line 2: !step[1] n[2] -> n[1]",
                        "line 2: !step[1] n[1] -> n[0]",
                        "at rest: -> frozen",
                        "line 3: frozen n[0] -> done",
                        "at rest: -> frozen");
        assertThat(folder.resolve("stats")).content().containsIgnoringWhitespaces("\"line 2\": 2, \"line 3\": 1");
        assertThat(run(ExitCode.STOPPED, program, options + " --max-reactions=2")
                        .out())
                .isEqualTo("n[0]\nstep[1]\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"reference", "cpu"})
    void aVariableNeverMatchesFrozenButMayProduceIt(String device) throws IOException {
        assertThat(result("@init a[frozen] a[b]\nwhen a[X] then X\nwhen X then seen[X]", "--device=" + device))
                .containsExactly("seen[b]");
    }

    @Test
    void loopsNestAndRangesMayBeEmpty() throws IOException {
        assertThat(result("@init p[I, J] for I in 1..3, J in I + 1..3\n@init 5..4 q[1..2, a]", ""))
                .containsExactly("p[1, 2]", "p[1, 3]", "p[2, 3]", "q[1, a]", "q[2, a]");
        assertThat(run(ExitCode.REFUSED, "@init 1..2.5", "").err()).contains("p.gamma:1:", "integers");
    }

    @Test
    void emitShowsThePlanAndTheKernelsAndKeepsNamesInComments() throws IOException {
        write(
                "p.gamma",
                "@init \"x\\n#error\\\\\"[1..9]\nwhen \"x\\n#error\\\\\"[X] \"x\\n#error\\\\\"[Y] if X = Y + 1");
        String emitted = CommandLines.expect(ExitCode.DONE, "emit @/p.gamma --device=cpu --schedule=gpu", folder)
                .out();
        assertThat(emitted).contains("look up", "kernel void match", "atomic_min");
        assertThat(emitted.lines().filter(line -> line.contains("#error")))
                .isNotEmpty()
                .allMatch(line -> line.startsWith("//") && !line.contains("\\"));
    }

    @Test
    void emitShowsThePlanAlone() throws IOException {
        write("p.gamma", "@init a[1..9]\nwhen a[X] a[Y] if X = Y + 1");
        assertThat(CommandLines.expect(ExitCode.DONE, "emit @/p.gamma --device=cpu --stage=plan", folder)
                        .out())
                .startsWith("Join plan")
                .contains("look up")
                .doesNotContain("kernel void");
        assertThat(CommandLines.expect(ExitCode.REFUSED, "emit @/p.gamma --stage=graph", folder)
                        .err())
                .contains("`plan` and `opencl`");
    }

    @Test
    void statisticsChargeProbesToTheRuleThatSearched() throws IOException {
        String program = "@init a[1..50] b[1..40] c[1]\nwhen a[X] b[Y] if X * Y = 53\nwhen c[_]";
        result(program, "--device=cpu --schedule=gpu --stats=@/stats");
        assertThat(Files.readString(folder.resolve("stats")).replaceAll("\\s", ""))
                .containsPattern("\"probes_by_rule\":\\{\"line2\":[1-9]\\d{2,3},\"line3\":0}")
                .containsPattern("\"plan_by_rule\":\\{\"line2\":\\[\"[a-z]*role:given")
                .containsPattern("\"launches\":[1-9]\\d*,\"waits\":[1-9]");
    }
}

package dev.vitro.runtime.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApiTest {
    private static final CaosProgram DRIFT = CaosProgram.compile("drift.caos", """
            param "Cells in a row" int n = 3;
            param "Added in each step" int gain = 0;
            timesteps 5;
            grid X:n:left<.>right:cyclic, Y:2:up<.>down:cyclic;
            cell { int load; }
            init { load = X + 10 * Y; }
            behaviour { load = load[left] + gain; }
            observe ("loads", true) { int "total" = sum(load); }
            """);
    private static final GammaProgram PRIMES = GammaProgram.compile("primes.gamma", """
            @param "Upper bound" $n = 50
            @init 2..$n
            when !X Y if Y mod X = 0
            """);

    @ParameterizedTest
    @ValueSource(strings = {"reference", "cpu"})
    void aGridIsSteppedReadWrittenAndObserved(String device) {
        List<String> rows = new ArrayList<>();
        try (Simulation grid = DRIFT.open(new Settings().device(device))) {
            grid.onObservation(row -> rows.add(row.timestep() + ":" + row.value("total")));
            grid.step(1);
            assertThat(grid.read("load")).containsExactly(2, 0, 1, 12, 10, 11);

            grid.write("load", new double[] {-500, 0, 0, 0, 0, 70_000});
            grid.step(1);
            assertThat(grid.read("load")).containsExactly(0, -500, 0, 70_000, 0, 0);
            assertThat(grid.isOver()).isFalse();

            grid.set("gain", 1);
            grid.run();
            assertThat(grid.isOver()).isTrue();
            assertThat(grid.timestep()).isEqualTo(5);
        }
        assertThat(rows).containsExactly("0:36", "1:36", "2:69500", "3:69506", "4:69512", "5:69518");
    }

    @Test
    void theSettingsShapeTheGridAndItsKernels() {
        Settings settings = new Settings()
                .device("cpu")
                .dimsizes(List.of(4, 6))
                .psizes(List.of(1, 2))
                .schedule("steps=0");
        try (Simulation grid = DRIFT.open(settings)) {
            assertThat(grid.extents()).containsExactly(4, 6);
            assertThat(grid.outcome().parts()).isEqualTo(2);
            assertThat(grid.outcome().schedule()).contains("steps=0");
        }
        assertThat(DRIFT.parameters()).containsExactly("n", "gain");
        assertThat(DRIFT.warnings()).isEmpty();
    }

    @Test
    void aRefusedChangeLeavesTheGridAsItWas() {
        Simulation grid = DRIFT.open(new Settings().device("reference"));
        assertThatThrownBy(() -> grid.write("load", new double[] {0, 0.5, 0, 0, 0, 0}))
                .hasMessageContaining("0.5 at X = 1, Y = 0 does not fit");
        assertThatThrownBy(() -> grid.write("load", new double[5])).hasMessageContaining("the grid has 6 cells");
        assertThatThrownBy(() -> grid.read("lood")).hasMessageContaining("`load`");
        assertThatThrownBy(() -> grid.set("gian", 1)).hasMessageContaining("no parameter `gian`");
        assertThatThrownBy(() -> grid.set("n", 4)).hasMessageContaining("size cannot change");
        assertThat(grid.read("load")).containsExactly(0, 1, 2, 10, 11, 12);
        grid.close();
        assertThatIllegalStateException().isThrownBy(() -> grid.step(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"reference", "cpu"})
    void aSolutionReactsAndIsReadAndWritten(String device) {
        try (Solution solution = PRIMES.open(new Settings().device(device).parameter("n", 10), List.of(Term.of(11)))) {
            solution.run();
            assertThat(solution.read()).map(term -> term.part(0)).containsExactly(2L, 3L, 5L, 7L, 11L);
            assertThat(solution.reactions()).isEqualTo(5);

            solution.write(List.of(Term.of(1L << 40), Term.of("note", "a b", 0.5), Term.of(4)));
            assertThat(solution.isOver()).isFalse();
            solution.run();
            assertThat(solution.read()).containsExactly(Term.of(4), Term.of("note", "a b", 0.5));
        }
    }

    @Test
    void aSolutionReadsTracesAndWritesFiles(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("in.csv"), "Fruit,Mass\n,kg\napple,3\npear,5\napple,4\napple,1\n");
        GammaProgram totals = GammaProgram.compile("t.gamma", "@init other\nwhen s[F, A] s[F, B] then s[F, A + B]");
        Settings settings = new Settings()
                .device("reference")
                .infile("s=" + folder.resolve("in.csv"))
                .headerRows(2)
                .only("s")
                .trace(folder.resolve("trace"));
        Multiset result;
        try (Solution solution = totals.open(settings)) {
            assertThat(solution.run(1, () -> false)).hasValue("reached the limit of 1 reaction");
            assertThat(solution.run(9, () -> true)).hasValue("interrupted after 1 reaction");
            assertThat(solution.run(9, () -> false)).isEmpty();
            assertThat(solution.statistics().rules())
                    .containsExactly(new Statistics.Rule("line 2", "when s[F, A] s[F, B] then s[F, A + B]", 2));
            assertThat(solution.statistics().terms())
                    .containsEntry("s[_, _]", 2L)
                    .containsEntry("other", 1L);
            assertThat(solution.sample(9)).hasToString("[other, s[apple, 8], s[pear, 5]]");
            result = solution.result();
        }
        result.write(folder.resolve("out.csv"));
        assertThat(folder.resolve("out.csv")).hasContent("apple,8\npear,5");
        assertThat(Files.readAllLines(folder.resolve("trace"))).hasSize(2);
        assertThatThrownBy(() -> result.write(folder.resolve("out.npy"))).hasMessageContaining("only numbers");
    }

    @Test
    void aProgramIsRunSavedAndResumedAsByTheCommandLine(@TempDir Path folder) {
        Path saved = folder.resolve("saved");
        Settings first = new Settings().device("reference").parameter("gain", 1).timesteps(1);
        DRIFT.run(first.out(folder.resolve("out")).checkpoint(saved));
        Report report =
                DRIFT.run(new Settings().device("reference").resume(saved).timesteps(2));
        assertThat(report.outcome().stopped()).isEmpty();
        assertThat(report.summary()).startsWith("1 step of 3x2 cells");
        assertThat(folder.resolve("out/loads.csv")).hasContent("timestep,total\n0,36\n1,42\n2,48");
    }

    @Test
    void anOpenRunOfEitherLanguageIsSavedAndResumed(@TempDir Path folder) {
        try (Simulation grid = DRIFT.open(new Settings().device("reference"));
                Solution solution =
                        PRIMES.open(new Settings().device("reference").parameter("n", 10))) {
            grid.checkpoint(folder.resolve("grid"));
            grid.step(1);
            grid.set("gain", 100);
            grid.checkpoint(folder.resolve("grid"));
            solution.step(1);
            assertThatThrownBy(() -> solution.checkpoint(folder.resolve("grid")))
                    .hasMessageContaining("already holds");
            solution.checkpoint(folder.resolve("terms"));
        }
        try (Simulation grid = DRIFT.open(new Settings().device("reference").resume(folder.resolve("grid")));
                Solution solution =
                        PRIMES.open(new Settings().device("reference").resume(folder.resolve("terms")))) {
            grid.step(1);
            assertThat(grid.read("load")).containsExactly(101, 102, 100, 111, 112, 110);
            solution.run();
            assertThat(solution.read()).hasToString("[2, 3, 5, 7]");
        }
    }

    @Test
    void aStudyIsRun(@TempDir Path folder) {
        DRIFT.run(new Settings()
                .device("reference")
                .timesteps(0)
                .sweep("n", List.of(1, 2))
                .seeds(1)
                .out(folder));
        assertThat(folder.resolve("loads.csv")).hasContent("n,seed,timestep,total\n1,0,0,10\n2,0,0,22");
    }

    @Test
    void aSettingThatWouldBeIgnoredIsRefused() {
        assertThatThrownBy(() -> DRIFT.open(new Settings().only("a"))).hasMessageContaining("Gamma programs only");
        assertThatThrownBy(() -> DRIFT.open(new Settings().seeds(2))).hasMessageContaining("`run` only");
        assertThatThrownBy(() -> PRIMES.open(new Settings().parameter("m", 1)))
                .hasMessageContaining("no parameter `m`");
        assertThatThrownBy(() -> PRIMES.open(new Settings().timesteps(1))).hasMessageContaining("CAOS programs only");
    }
}

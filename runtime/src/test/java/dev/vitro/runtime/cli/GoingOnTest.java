package dev.vitro.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs that start from another's snapshot. */
class GoingOnTest {
    private static final String ROW = "grid X:16:left<.>right:static; ";
    private static final String ANTS = """
            param int life = 1000;
            param int listed = 1;
            grid X:16:left<.>right:static;
            cell { double x; int visits; }
            agent ant { int age; }
            init { spawn ant; }
            init[left] { x = random(); }
            behaviour { x = x[left] + random(); visits = visits + count(ant); }
            behaviour ant {
              age++;
              with (0.3) spawn ant { age = age; }
              with (0.3) die;
              if (age >= life) die;
              move choose (dir d in [left, right]);
            }
            observeall ant ("ants", timestep % listed == 0) { int "age" = age; }
            observeall ("s", timestep == timesteps) { double "x" = x; int "visits" = visits; }
            """;
    private static final String FROM_FIRST = "--infile=@/first/s --infile=ant=@/first/ants.csv";

    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"reference", "cpu"})
    void stretchesAndACheckpointGiveTheCellsOfAnUnbrokenRun(String device) throws IOException {
        String on = " --seed=9 --device=" + device;
        run(ExitCode.DONE, ANTS, "--timesteps=7 --out=@/first" + on);
        run(ExitCode.DONE, ANTS, FROM_FIRST + " --timesteps=2 --out=@/second --checkpoint=@/saved" + on);
        run(ExitCode.DONE, ANTS, "--resume=@/saved --timesteps=5" + on);
        run(ExitCode.DONE, ANTS, "--infile=@/second/s --infile=ant=@/second/ants.csv --timesteps=8 --out=@/third" + on);
        run(ExitCode.DONE, ANTS, "--timesteps=20 --seed=9 --out=@/whole");
        for (String name : List.of("s/x.npy", "s/visits.npy", "s/@agents.npy")) {
            assertThat(folder.resolve("third").resolve(name))
                    .hasSameBinaryContentAs(folder.resolve("whole").resolve(name));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"reference", "cpu"})
    void globalsGoOnFromASnapshotACheckpointAndAFork(String device) throws IOException {
        String model =
                "enum tide { ebb, flood }; global tide now; global float mean; global int seen[2] = [5, 6];" + ROW
                        + """
                cell { double x; }
                init global { mean = 3; }
                behaviour { x = x[left] / 2 + random() - (now == flood ? mean : seen[1] % 3); }
                behaviour global { mean = (float) avg(x); seen[now] += (int) cnt(x > 0); now = (tide) (1 - now); }
                observeall ("s", timestep == timesteps) { double "x" = x; }
                """;
        String on = " --device=" + device;
        run(ExitCode.DONE, model, "--timesteps=3 --out=@/first" + on);
        assertThat(run(
                        ExitCode.DONE,
                        model,
                        "--infile=@/first/s --timesteps=2 --out=@/second --checkpoint=@/saved" + on))
                .contains("overrides what `init` assigns to: mean, seen");
        run(ExitCode.DONE, model, "--resume=@/saved --timesteps=4" + on);
        run(ExitCode.DONE, model, "--fork=@/saved --timesteps=6 --out=@/fork" + on);
        run(ExitCode.DONE, model, "--infile=@/second/s --timesteps=2 --out=@/third" + on);
        run(ExitCode.DONE, model, "--timesteps=9 --out=@/whole");
        for (String name : List.of("fork/s/x.npy", "fork/s/@globals.npy", "third/s/x.npy", "third/s/@globals.npy")) {
            assertThat(folder.resolve(name))
                    .hasSameBinaryContentAs(folder.resolve(name.replaceFirst("[a-z]+", "whole")));
        }
    }

    @Test
    void globalsGoByNameAndMustFit() throws IOException {
        String rest = ROW + "cell { int v; } observeall (\"s\", true) { int \"v\" = v; }";
        run(
                ExitCode.DONE,
                "enum tide { ebb, flood }; global int gone[2]; global tide now = flood; global double g = 2.5;" + rest,
                "--timesteps=0 --out=@/first");
        String from = "--infile=@/first/s --timesteps=0 --out=@/second";
        run(
                ExitCode.DONE,
                "enum tide { slack, ebb, flood }; global float g; global int fresh; global tide now;"
                        + ROW + "cell { int v; } init global { g = 1; fresh = (int) (2 * g); }"
                        + "observe (\"o\", true) { float \"g\" = g; int \"fresh\" = fresh; tide \"now\" = now; }",
                from);
        assertThat(folder.resolve("second/o.csv")).hasContent("timestep,g,fresh,now\n0,2.5,2,flood");
        assertThat(run(ExitCode.REFUSED, "global int g;" + rest, from)).contains("the value 2.5", "`int g`");
        assertThat(run(ExitCode.REFUSED, "global int gone[3];" + rest, from)).contains("2 values", "`int gone[3]`");
    }

    @Test
    void agentsThatDiedOutStayDead() throws IOException {
        run(ExitCode.DONE, ANTS, "--timesteps=9 --life=2 --out=@/first");
        run(ExitCode.DONE, ANTS, FROM_FIRST + " --timesteps=0 --out=@/second");
        assertThat(folder.resolve("second/ants.csv")).hasContent("timestep,id,X,age");
    }

    @Test
    void agentsThatAreNotAllListedAreRefused() throws IOException {
        run(ExitCode.DONE, ANTS, "--timesteps=3 --listed=2 --out=@/first");
        assertThat(run(ExitCode.REFUSED, ANTS, FROM_FIRST)).contains("lists 0 agents at time step 3");
        run(ExitCode.DONE, ANTS, "--timesteps=0 --out=@/first");
        Path table = folder.resolve("first/ants.csv");
        Files.write(table, Files.readAllLines(table).subList(0, 4));
        assertThat(run(ExitCode.REFUSED, ANTS, FROM_FIRST)).contains("lists 3 agents", "its run had 16");
        assertThat(run(ExitCode.DONE, ANTS, "--infile=@/first/s --timesteps=0 --out=@/second"))
                .contains("the agents that its run had: ant");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "v u both|0,2,1|are not read: both",
                "v|0,0,1|lacks them: u",
                "a b|0,1,2|overrides what `init` assigns to: u",
                "v both||name none: both",
                "a b c||name none: a, b, c"
            })
    void entriesGoToAttributesByNameOrInOrderAndNeverBoth(String entries, String row, String said) throws IOException {
        StringBuilder first = new StringBuilder(ROW + "cell { int n; } observeall (\"s\", true) {");
        int value = 0;
        for (String entry : entries.split(" ")) {
            first.append(" int \"" + entry + "\" = " + ++value + ";");
        }
        run(ExitCode.DONE, first + " }", "--timesteps=0 --out=@/first");
        String second = ROW
                + "cell { int u; int v; } init { u = 7; } observe (\"o\", true) { int \"u\" = max(u); int \"v\" = max(v); }";
        assertThat(run(
                        row == null ? ExitCode.REFUSED : ExitCode.DONE,
                        second,
                        "--infile=@/first/s --timesteps=0 --out=@/second"))
                .contains(said);
        assertThat(CommandLines.files(folder.resolve("second")))
                .isEqualTo(row == null ? Map.of() : Map.of("o.csv", "timestep,u,v\n" + row + "\n"));
    }

    @Test
    void aRowThatCountsTheColumnsIsNotTakenForCellsInSilence() throws IOException {
        Files.writeString(folder.resolve("in.csv"), "0,1,2\n0.5,1.0,0.25\n");
        String plane = "grid X:3:l<.>r:cyclic, Y:2:u<.>d:cyclic; ";
        assertThat(run(ExitCode.REFUSED, plane + "cell { double x; }", "--infile=@/in.csv"))
                .contains("in.csv:1:", "may be a header");
        Files.writeString(folder.resolve("in.csv"), "0,1,2\n# a comment\n5,1,0\n");
        assertThat(run(ExitCode.DONE, plane + "cell { int x; }", "--infile=@/in.csv"))
                .contains("is read as cells", "3x2 cells");
    }

    private String run(ExitCode code, String program, String options) throws IOException {
        Files.writeString(folder.resolve("p.caos"), program);
        return CommandLines.expect(code, "run @/p.caos --device=reference " + options, folder)
                .err();
    }
}

package dev.vitro.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What of Gamma needs a process of its own. */
class GammaProcessTest {
    /** It is large enough for generators, local blocks, strided passes, rounds and parallel maintenance. */
    private static final String BUSY_PROGRAM = """
            @init I mod 3 for I in 1..4200
            @init at[I * 37 mod 301, I * I mod 53] for I in 1..300
            @init v[I * 7 mod 2300] for I in 1..4600
            @init start[0]
            when X then n[X, 1]
            when n[X, A] n[X, B] then n[X, A + B]
            when at[I, X] at[J, Y] if X < Y and J > I then at[I, Y] at[J, X]
            when !v[X] v[X]
            when frozen start[0] then late[0]
            when !late[0] v[X] if X > 1
            when !late[0] at[I, _] if I > 1
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "gpu"})
    void oclgrindFindsNoRaceAndNoBadAccess(String schedule) throws Exception {
        Files.writeString(folder.resolve("p.gamma"), BUSY_PROGRAM);
        Vitro vitro = new Vitro(folder);
        Vitro.Result result = vitro.underOclgrind().expect(0, "run", "p.gamma", "--device=0", "--schedule=" + schedule);
        assertThat(result.err()).contains("Oclgrind");
        assertThat(vitro.oclgrindLog()).isEmptyFile();
        assertThat(result.out().lines())
                .containsExactly("at[1, 52]", "late[0]", "n[0, 1400]", "n[1, 1400]", "n[2, 1400]", "v[0]", "v[1]");
    }

    @Test
    void aRunawayProgramStopsAndNamesWhatGrew() throws Exception {
        Files.writeString(folder.resolve("p.gamma"), "@init seed[0] calm\nwhen seed[N] then seed[N + 1] weed[N]\n");
        Vitro.Result result = new Vitro(folder)
                .under("env", "VITRO_JAVA_OPTIONS=-Xmx64m")
                .expect(3, "run", "p.gamma", "--device=cpu");
        assertThat(result.err()).contains("out of memory", "`weed[_]` has", "the rule at p.gamma:2:1 added");
        List<String> memory = result.out().lines().toList();
        assertThat(memory).startsWith("calm", "seed[" + (memory.size() - 2) + "]", "weed[0]");
    }

    @Test
    void aSetThatOutgrowsItsDeviceIsWrittenAsItStands() throws Exception {
        Files.writeString(folder.resolve("p.gamma"), "@set n\n@init n[0..99999]\nwhen !n[X] then n[X + 100000]\n");
        Vitro.Result result = new Vitro(folder)
                .under("env", "VITRO_JAVA_OPTIONS=-Xmx64m")
                .expect(3, "run", "p.gamma", "--device=cpu");
        assertThat(result.err()).contains("out of memory", "`n[_]` has", "the rule at p.gamma:3:1 added");
        List<String> memory = result.out().lines().toList();
        assertThat(memory).hasSizeGreaterThan(100_000).contains("n[0]", "n[100000]");
        assertThat(memory.stream().distinct().count()).isEqualTo(memory.size());
    }

    @Test
    void aSignalEndsTheRunWithTheMemoryWritten() throws Exception {
        Files.writeString(folder.resolve("p.gamma"), "@init ping\nwhen ping then pong\nwhen pong then ping\n");
        Vitro vitro = new Vitro(folder);
        Process process = vitro.start("run", "p.gamma", "--device=cpu", "--show-progress");
        while (process.isAlive()
                && !Files.readString(folder.resolve("stderr.txt")).contains("reactions/s")) {
            Thread.sleep(50);
        }
        process.destroy();
        Vitro.Result result = vitro.await(3, process);
        assertThat(result.err()).contains("interrupted");
        assertThat(result.out()).isIn("ping\n", "pong\n");
    }
}

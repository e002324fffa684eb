package dev.vitro.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BulkOclgrindTest {
    /** On the schedule for GPUs, it is large enough for partitions, growing indexes and sets, a serial recursion, and terms that stay. */
    private static final String JOINS = """
            @set seen
            @set path
            @init edge[I * 1009, (I + 1) * 1009] for I in 0..99
            @init seen[0] link[1, 2] link[2, 3] link[3, 1] link[1, 3]
            @init v[I * 7 mod 2300 * 100003, 1] for I in 1..4600
            @stage {
              when !seen[A] !edge[A, B] then seen[B]
              when !link[A, B] then path[A, B]
              when !path[A, B] !path[B, C] then path[A, C]
              when v[K, M] v[K, N] then v[K, M + N]
            }
            @stage {
              @once when !link[A, B] !link[B, C] !link[A, C] then n[1000000]
              @once when !seen[_] then n[10000]
              @once when !path[_, _] then n[1]
              when v[K, 2] if not seen[K] and K < 5000000 then n[100]
              when n[M] n[N] then n[M + N]
            }
            """;

    @TempDir
    Path folder;

    @Test
    void oclgrindFindsNoRaceAndNoBadAccess() throws Exception {
        Files.writeString(folder.resolve("p.gamma"), JOINS);
        Vitro vitro = new Vitro(folder);
        Vitro.Result result =
                vitro.underOclgrind().expect(0, "run", "p.gamma", "--only=n", "--device=0", "--schedule=gpu");
        assertThat(result.err()).contains("Oclgrind");
        assertThat(vitro.oclgrindLog()).isEmptyFile();
        assertThat(result.out().lines()).containsExactly("n[2014909]");
    }
}

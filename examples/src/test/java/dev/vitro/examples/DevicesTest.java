package dev.vitro.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a process makes of PoCL: the self-check, the granted cores, and a driver that cannot be loaded. */
class DevicesTest {
    /** Has PoCL compile every floor as a ceiling, whether it is the library's or the compiler's own. */
    private static final String MISCOMPILE =
            "POCL_EXTRA_BUILD_FLAGS=-D_cl_floor=_cl_ceil -D__builtin_elementwise_floor=__builtin_elementwise_ceil";

    @TempDir
    Path folder;

    @BeforeEach
    void writeProgram() throws IOException {
        Files.writeString(folder.resolve("p.caos"), """
                extern double floor(double);
                timesteps 3;
                grid X:8:left<.>right:cyclic, Y:8:up<.>down:cyclic;
                cell { double u; }
                init { u = X + 0.5; }
                behaviour { u = u[left]; }
                observe ("o", timestep == 3) { int "n" = cnt(floor(u) < 5); }
                """);
    }

    @Test
    void aDeviceThatComputesAWrongValueIsPassedOverOrRefused() throws Exception {
        checking(MISCOMPILE, "VITRO_SELF_CHECK=off").expect(0, "run", "p.caos", "--device=cpu", "--out=unchecked");
        assertThat(folder.resolve("unchecked/o.csv")).hasContent("timestep,n\n3,32");

        assertThat(checking(MISCOMPILE)
                        .expect(2, "run", "p.caos", "--device=cpu")
                        .err())
                .contains("failed the self-check", "arrays.caos", "the reference engine");
        // The driver is sound now, so only the cached verdict can tell.
        assertThat(checking().expect(0, "run", "p.caos", "--out=out").err())
                .contains("note: ", "failed the self-check", "using the reference engine");
        assertThat(folder.resolve("out/o.csv")).hasContent("timestep,n\n3,40");
    }

    @Test
    void ranksThatStartTogetherLeaveOneVerdict() throws Exception {
        checking("mpirun.mpich", "-np", "2").expect(0, "run", "p.caos", "--device=cpu", "--out=out");
        assertThat(folder.resolve("out/o.csv")).hasContent("timestep,n\n3,40");
        assertThat(folder.resolve("cache/vitro/checks").toFile().list())
                .singleElement()
                .asString()
                .doesNotContain("failed");
    }

    @Test
    void aCpuDriverGetsTheGrantedCores() throws Exception {
        for (String grant : new String[] {"SLURM_CPUS_ON_NODE=1", "VITRO_JAVA_OPTIONS=-XX:ActiveProcessorCount=1"}) {
            assertThat(checking(grant).expect(0, "devices").out()).contains(" 1 compute units");
        }
        assertThat(checking("SLURM_CPUS_ON_NODE=1", "POCL_MAX_PTHREAD_COUNT=3")
                        .expect(0, "devices")
                        .out())
                .contains(" 3 compute units");
    }

    @Test
    void aFailureToLoadJoclIsReported() throws Exception {
        Vitro foreign = checking("VITRO_JAVA_OPTIONS=-Djava.library.path=none -Djava.io.tmpdir=/dev/null/tmp");
        assertThat(foreign.expect(2, "run", "p.caos", "--device=cpu").err())
                .contains("OpenCL could not be loaded", "JOCL");
    }

    /** With the self-check on, PoCL as the only driver, and no verdict from another test. */
    private Vitro checking(String... more) {
        return new Vitro(folder)
                .under(Stream.concat(
                                Stream.of(
                                        "env",
                                        "VITRO_SELF_CHECK=on",
                                        "OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd",
                                        "XDG_CACHE_HOME=" + folder.resolve("cache")),
                                Stream.of(more))
                        .toArray(String[]::new));
    }
}

package dev.vitro.runtime.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LauncherTest {
    @ParameterizedTest
    @CsvSource({
        "OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=8 OMPI_COMM_WORLD_LOCAL_RANK=1 SLURM_STEP_NUM_TASKS=2 SLURM_LOCALID=0, libmpi.so.40",
        "PMI_RANK=5 PMI_SIZE=8 MPI_LOCALRANKID=1, libmpi.so.12",
        "PMI_RANK=5 PMI_SIZE=8 MPI_LOCALRANKID=1 SLURM_PTY_PORT=40405 SLURM_TASK_PID=999999999, libmpi.so.12",
        "PMIX_RANK=5 SLURM_STEP_NUM_TASKS=8 SLURM_PROCID=5 SLURM_LOCALID=1, libmpi.so.40",
        "SLURM_STEP_NUM_TASKS=8 SLURM_PROCID=5 SLURM_LOCALID=1 VITRO_MPI=/opt/libmpi.so, /opt/libmpi.so"
    })
    void aRankKnowsItsPlaceAndItsLibrary(String variables, String library) {
        Launcher launcher = detect(variables).orElseThrow();
        assertThat(List.of(launcher.rank(), launcher.size().orElseThrow(), launcher.localRank()))
                .containsExactly(5, 8, 1);
        assertThat(launcher.libraries()).startsWith(library);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HOME=/",
                "SLURM_PROCID=0 SLURM_NTASKS=8 SLURM_LOCALID=0",
                "PMI_RANK=0 PMI_SIZE=1",
                "SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 SLURM_PTY_PORT=40405 SLURM_TASK_PID=999999999",
                "SLURM_STEP_NUM_TASKS=4 PMIX_RANK=0 SLURM_PTY_PORT=40405 SLURM_TASK_PID=999999999",
                "PMI_RANK=1 PMI_SIZE=2 VITRO_MPI=none"
            })
    void aLoneProcessNeedsNoLibrary(String variables) {
        assertThat(detect(variables)).isEmpty();
    }

    @Test
    void slurmsPmi2MayServeEitherFamily() {
        assertThat(detect("PMI_RANK=1 PMI_SIZE=2 SLURM_STEP_NUM_TASKS=2")
                        .orElseThrow()
                        .libraries())
                .contains("libmpi.so.12", "libmpi.so.40");
    }

    @Test
    void aTaskWithATerminalOfItsOwnIsStillARank() {
        assertThat(detect("SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 SLURM_PTY_PORT=40405 SLURM_TASK_PID="
                        + ProcessHandle.current().pid()))
                .isPresent();
    }

    private static Optional<Launcher> detect(String variables) {
        return Launcher.detect(Stream.of(variables.split(" "))
                .map(variable -> variable.split("="))
                .collect(Collectors.toMap(sides -> sides[0], sides -> sides[1])));
    }
}

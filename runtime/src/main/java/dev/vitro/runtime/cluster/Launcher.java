package dev.vitro.runtime.cluster;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * The {@code mpirun} or {@code srun} that started this process, as its environment tells.
 *
 * @param size absent if the launcher does not say
 * @param localRank a guess at the rank among those of this machine, for before MPI can be asked
 * @param libraries the MPI libraries that can talk to it, the likeliest first
 */
public record Launcher(int rank, OptionalInt size, int localRank, List<String> libraries) {
    /** Names the library, or with {@code none} makes each process a run of its own. */
    static final String CHOICE = "VITRO_MPI";

    public static final String ADVICE =
            "on Debian or Ubuntu, `sudo apt-get install openmpi-bin` installs one; on a cluster, load an MPI module";

    private static final List<String> OPEN_MPI = List.of("libmpi.so.40", "libmpi.40.dylib");
    private static final List<String> MPICH =
            List.of("libmpi.so.12", "libmpich.so.12", "libmpi_cray.so.12", "libmpi.12.dylib");

    /** Absent unless this process is one of several. No library is loaded. */
    public static Optional<Launcher> detect(Map<String, String> environment) {
        String choice = environment.getOrDefault(CHOICE, "");
        boolean openMpi = environment.containsKey("OMPI_COMM_WORLD_SIZE");
        boolean mpich = environment.containsKey("MPI_LOCALRANKID");
        // A batch script has Slurm's task variables too, but is not a step.
        boolean slurm = environment.containsKey("SLURM_STEP_NUM_TASKS");
        OptionalInt rank = number(environment, "OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "PALS_RANKID");
        rank = rank.isEmpty() && slurm ? number(environment, "SLURM_PROCID") : rank;
        OptionalInt size = number(environment, "OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS");
        if (rank.isEmpty()
                || size.orElse(0) == 1
                || choice.equalsIgnoreCase("none")
                || !openMpi && !mpich && isInInteractiveShell(environment)) {
            return Optional.empty();
        }
        List<String> libraries;
        if (!choice.isEmpty()) {
            libraries = List.of(choice);
        } else if (openMpi || mpich) {
            libraries = openMpi ? OPEN_MPI : MPICH;
        } else {
            libraries = environment.containsKey("PMIX_RANK") ? both(OPEN_MPI, MPICH) : both(MPICH, OPEN_MPI);
        }
        OptionalInt localRank = number(
                environment, "OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "SLURM_LOCALID");
        return Optional.of(new Launcher(rank.getAsInt(), size, localRank.orElse(rank.getAsInt()), libraries));
    }

    /** The name and version of each MPI library that a job could use. */
    public static List<String> installedLibraries(Map<String, String> environment) {
        String choice = environment.getOrDefault(CHOICE, "");
        try {
            RankEnvironment.protectSignals();
            return Stream.of(choice.isEmpty() ? List.<String>of() : List.of(choice), OPEN_MPI, MPICH)
                    .flatMap(names -> Mpi.find(names, false, reason -> {}).stream())
                    .map(Mpi::version)
                    .distinct()
                    .toList();
        } catch (LinkageError e) {
            return List.of("unknown, as no library can be loaded: " + e.getMessage());
        }
    }

    /** Loads the library and joins the job; if either fails, the run is refused. */
    public Communicator join() {
        try {
            RankEnvironment.prepare(rank);
            StringBuilder reasons = new StringBuilder();
            Mpi mpi = new Mpi(
                    Mpi.find(libraries, true, reason -> reasons.append("\n  ").append(reason))
                            .orElseThrow(() -> refusal("its library cannot be loaded:" + reasons)));
            if (mpi.rank(mpi.world) != rank || size.isPresent() && mpi.size(mpi.world) != size.getAsInt()) {
                throw refusal(mpi.name() + " does not belong to its launcher");
            }
            return new MpiJob(mpi);
        } catch (LinkageError e) {
            throw refusal("its library cannot be called: " + e.getMessage());
        }
    }

    /**
     * Under {@code srun --pty bash} the task is the shell, and what is typed there only inherits its variables. A further
     * {@code srun} passes them on as well, but gives its tasks no terminal.
     */
    private static boolean isInInteractiveShell(Map<String, String> environment) {
        int task = number(environment, "SLURM_TASK_PID").orElse(0);
        if (!environment.containsKey("SLURM_PTY_PORT")
                || task == ProcessHandle.current().pid()) {
            return false;
        }
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + task + "/fd/0")).startsWith("/dev/pts");
        } catch (IOException hidden) {
            return true;
        }
    }

    private static VitroException refusal(String reason) {
        return VitroException.refused(Diagnostic.error("this is an MPI job, but " + reason)
                .withHelp("set " + CHOICE
                        + " to the path of the launcher's library, and give srun the --mpi that it needs; " + CHOICE
                        + "=none makes each process a run of its own"));
    }

    private static List<String> both(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static OptionalInt number(Map<String, String> environment, String... names) {
        for (String name : names) {
            String value = environment.get(name);
            if (value != null && value.matches("\\d{1,9}")) {
                return OptionalInt.of(Integer.parseInt(value));
            }
        }
        return OptionalInt.empty();
    }
}

package dev.vitro.bench;

import static dev.vitro.bench.Workbench.command;
import static dev.vitro.bench.Workbench.figure;

import java.util.List;

/**
 * A program on two MPI ranks beside the same on one, each rank with one thread and a core of its own.
 *
 * @param steps of a CAOS program; 0 for a Gamma program
 */
record Scaling(String program, int size, int steps) implements Contest {
    static final List<String> COLUMNS =
            List.of("program", "n", "1 rank, s", "2 ranks, s", "speed-up", "1 rank, MB", "each of 2, MB");
    private static final int IDLE_SIZE = 10_000;

    /** The ranks stay on this machine. */
    static List<String> on(int ranks, Object... words) {
        return command(
                List.of("env POCL_MAX_PTHREAD_COUNT=1 POCL_CPU_MAX_CU_COUNT=1 mpirun.openmpi --allow-run-as-root"
                        .split(" ")),
                List.of("--bind-to core --mca btl self,vader --mca oob_tcp_if_include lo -np".split(" ")),
                ranks,
                command(words));
    }

    @Override
    public String name() {
        return program + "-ranks";
    }

    @Override
    public List<String> run(Workbench bench) {
        Workbench.Job job = steps > 0
                ? bench.simulating(program, size, bench.scaled(steps))
                : new Workbench.Job(reacting(bench, IDLE_SIZE), reacting(bench, size));
        if (steps > 0) {
            double ratio = bench.total(on(2, job.working())) / bench.total(on(1, job.working()));
            Workbench.require(Math.abs(ratio - 1) < 1e-9, "the answers differ");
        } else {
            Workbench.require(
                    bench.output(on(2, job.working())).equals(bench.output(on(1, job.working()))),
                    "the answers differ");
        }
        double[] seconds = bench.seconds(
                new Workbench.Job(on(1, job.idle()), on(1, job.working())),
                new Workbench.Job(on(2, job.idle()), on(2, job.working())));
        return List.of(
                program,
                size + (steps > 0 ? "²" : ""),
                figure(seconds[0]),
                figure(seconds[1]),
                figure(seconds[0] / seconds[1]) + "×",
                megabytes(bench, 1, job.working()),
                megabytes(bench, 2, job.working()));
    }

    private List<String> reacting(Workbench bench, int terms) {
        return bench.vitro("gamma/" + program + ".gamma", "--n=" + terms);
    }

    /** The largest rank's peak resident memory. */
    private static String megabytes(Workbench bench, int ranks, List<String> run) {
        String measured = "env time -f %M \"$@\" 2>&1 >/dev/null | cat";
        return figure(bench.output(on(ranks, "sh", "-c", measured, "-", run))
                        .lines()
                        .mapToLong(Long::parseLong)
                        .max()
                        .orElseThrow()
                * 1024e-6);
    }
}

package dev.vitro.bench;

import static dev.vitro.bench.Workbench.command;
import static dev.vitro.bench.Workbench.figure;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A CAOS program beside the same rule in C with OpenMP and, on an NVIDIA host, in CUDA.
 *
 * @param bytes that one unfused step of the peer moves for each cell
 * @param tolerance of the answers, relative: for sums of floating-point numbers, and for other random streams
 */
record AgainstC(String name, int size, int rank, int steps, int bytes, double tolerance) implements Contest {
    static final List<String> COLUMNS = List.of("program", "grid", "Vitro", "C", "lead", "copy limit", "CUDA");

    @Override
    public List<String> run(Workbench bench) {
        int made = bench.scaled(steps);
        Path source = bench.program("caos/" + name + ".c");
        List<Workbench.Job> jobs = new ArrayList<>(List.of(bench.simulating(name, size, made)));
        bench.output(command(
                "gcc", "-O3", "-march=native", "-fopenmp", "-fwrapv", "-ffp-contract=off", source, "-o", "c", "-lm"));
        List<String> peers = new ArrayList<>(List.of("c"));
        if (bench.works(command("nvidia-smi"))
                && bench.works(
                        command("nvcc", "-O3", "-arch=native", "-fmad=false", "-x", "cu", source, "-o", "cuda"))) {
            peers.add("cuda");
        }
        double ours = bench.total(jobs.get(0).working());
        for (String peer : peers) {
            Workbench.Job job =
                    new Workbench.Job(command(bench.file(peer), size, 0), command(bench.file(peer), size, made));
            double theirs = Double.parseDouble(bench.output(job.working()));
            Workbench.require(
                    Math.abs(ours - theirs) <= tolerance * Math.abs(theirs),
                    "the answers differ: " + ours + " and " + theirs);
            jobs.add(job);
        }
        double[] seconds = bench.seconds(jobs.toArray(new Workbench.Job[0]));
        double work = Math.pow(size, rank) * made / 1e9;
        return List.of(
                name,
                size + (rank == 2 ? "²" : "³"),
                figure(work / seconds[0]),
                figure(work / seconds[1]),
                figure(seconds[1] / seconds[0]) + "×",
                figure(bench.bandwidth() / bytes),
                seconds.length > 2 ? figure(work / seconds[2]) : "-");
    }
}

package dev.vitro.bench;

import static dev.vitro.bench.Workbench.command;
import static dev.vitro.bench.Workbench.figure;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * A CAOS program beside the same rule in C with OpenMP and, on an NVIDIA host, in CUDA.
 *
 * @param bytes that one unfused step of the peer moves for each cell
 * @param tolerance of the answers, relative: for sums of floating-point numbers, and for other random streams
 */
record AgainstC(String name, int size, int rank, int steps, int bytes, double tolerance, List<Weights> tables)
        implements Contest {
    static final List<String> COLUMNS = List.of("program", "grid", "Vitro", "C", "lead", "copy limit", "CUDA");

    /** A table of the program, filled with numbers up to this magnitude. The peer reads all the tables from one file. */
    record Weights(String name, int rows, int columns, double magnitude) {
        String text() {
            Random random = new Random(name.hashCode());
            StringBuilder text = new StringBuilder();
            for (int i = 1; i <= rows * columns; i++) {
                text.append((float) random.nextDouble(-magnitude, magnitude)).append(i % columns == 0 ? '\n' : ' ');
            }
            return text.toString();
        }
    }

    AgainstC(String name, int size, int rank, int steps, int bytes, double tolerance) {
        this(name, size, rank, steps, bytes, tolerance, List.of());
    }

    @Override
    public List<String> run(Workbench bench) {
        int made = bench.scaled(steps);
        Path source = bench.program("caos/" + name + ".c");
        List<String> infiles = tables.stream()
                .map(table -> "--infile=" + table.name + "=" + bench.write(table.name + ".txt", table.text()))
                .toList();
        Path weights =
                bench.write("weights.txt", tables.stream().map(Weights::text).collect(Collectors.joining()));
        List<Workbench.Job> jobs = new ArrayList<>(List.of(new Workbench.Job(
                command(bench.simulation(name, size, 0), infiles),
                command(bench.simulation(name, size, made), infiles))));
        bench.compile(name);
        List<String> peers = new ArrayList<>(List.of("c"));
        if (bench.works(command("nvidia-smi"))
                && bench.works(
                        command("nvcc", "-O3", "-arch=native", "-fmad=false", "-x", "cu", source, "-o", "cuda"))) {
            peers.add("cuda");
        }
        double ours = bench.total(jobs.get(0).working());
        for (String peer : peers) {
            Workbench.Job job = new Workbench.Job(
                    command(bench.file(peer), size, 0, weights), command(bench.file(peer), size, made, weights));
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

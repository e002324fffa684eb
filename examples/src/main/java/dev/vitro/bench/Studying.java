package dev.vitro.bench;

import static dev.vitro.bench.Workbench.command;
import static dev.vitro.bench.Workbench.figure;

import java.util.List;
import java.util.Random;

/** A sweep of {@code spread} beside C that gives each thread a run. The times are those of one whole process each. */
record Studying(String name, int values, int seeds, int steps) implements Contest {
    static final List<String> COLUMNS = List.of("program", "runs", "Vitro, s", "C, s", "lead");

    @Override
    public List<String> run(Workbench bench) {
        bench.compile(name);
        // Values that are new, so that no cache holds kernels for them.
        List<String> spreads = new Random()
                .doubles(values, 0.2, 0.9)
                .mapToObj(Double::toString)
                .toList();
        String folder = "study" + spreads.get(0);
        double ours = bench.execute(bench.vitro(
                "caos/" + name + ".caos",
                "--timesteps=" + steps,
                "--sweep=spread=" + String.join(",", spreads),
                "--seeds=" + seeds,
                "--out=" + folder));
        long total = bench.read(folder + "/total.csv")
                .lines()
                .skip(1)
                .mapToLong(row -> Long.parseLong(row.substring(row.lastIndexOf(',') + 1)))
                .sum();
        double theirs = bench.execute(command(bench.file("c"), steps, seeds, spreads));
        Workbench.require(
                Math.abs(total - Long.parseLong(bench.read("stdout"))) <= 0.003 * total, "the answers differ");
        return List.of(
                name, Integer.toString(values * seeds), figure(ours), figure(theirs), figure(theirs / ours) + "×");
    }
}

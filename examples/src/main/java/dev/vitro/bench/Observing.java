package dev.vitro.bench;

import static dev.vitro.bench.Workbench.figure;

import java.util.List;

/** A CAOS program with a reduction at every step, beside the same one with a reduction at the last. */
record Observing(String program, int size, int steps) implements Contest {
    static final List<String> COLUMNS = List.of("program", "grid", "observed at the end", "at every step", "time");

    @Override
    public String name() {
        return program + "-observed";
    }

    @Override
    public List<String> run(Workbench bench) {
        int made = bench.scaled(steps);
        double[] seconds = bench.seconds(bench.simulating(program, size, made), bench.simulating(name(), size, made));
        double work = (double) size * size * made / 1e9;
        return List.of(
                program,
                size + "²",
                figure(work / seconds[0]),
                figure(work / seconds[1]),
                figure(seconds[1] / seconds[0]) + "×");
    }
}

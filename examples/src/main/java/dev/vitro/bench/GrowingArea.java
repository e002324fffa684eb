package dev.vitro.bench;

import static dev.vitro.bench.Workbench.figure;

import java.util.List;

/** The same activity in a grid and in one of 100 times the area. The first tenth of the steps, which find it, is not timed. */
record GrowingArea(String name, int size, int steps) implements Contest {
    static final List<String> COLUMNS = List.of("program", "grid", "µs a step", "in 100 times the area", "time");

    @Override
    public List<String> run(Workbench bench) {
        int made = bench.scaled(steps);
        double[] seconds = bench.seconds(job(bench, size, made), job(bench, 10 * size, made));
        int timed = made - made / 10;
        return List.of(
                name,
                size + "²",
                figure(seconds[0] * 1e6 / timed),
                figure(seconds[1] * 1e6 / timed),
                figure(seconds[1] / seconds[0]) + "×");
    }

    private Workbench.Job job(Workbench bench, int side, int made) {
        return new Workbench.Job(bench.simulation(name, side, made / 10), bench.simulation(name, side, made));
    }
}

package dev.vitro.bench;

import static dev.vitro.bench.Workbench.figure;

import java.util.List;

/** The time of a halo exchange: heat on two ranks of a few rows each, beside one such block alone. */
record Exchanging(int width, int steps) implements Contest {
    static final List<String> COLUMNS =
            List.of("bytes each way", "step alone, µs", "step on 2 ranks, µs", "exchange, µs");
    private static final int ROWS = 2;

    @Override
    public String name() {
        return "halo";
    }

    @Override
    public List<String> run(Workbench bench) {
        int made = bench.scaled(steps);
        double[] seconds = bench.seconds(
                new Workbench.Job(heat(bench, 1, 0), heat(bench, 1, made)),
                new Workbench.Job(heat(bench, 2, 0), heat(bench, 2, made)));
        return List.of(
                "" + width * Double.BYTES,
                figure(seconds[0] / made * 1e6),
                figure(seconds[1] / made * 1e6),
                figure((seconds[1] - seconds[0]) / made * 1e6));
    }

    private List<String> heat(Workbench bench, int ranks, int timesteps) {
        return Scaling.on(
                ranks,
                bench.vitro(
                        "caos/heat.caos",
                        "--dimsizes=" + width + "x" + ROWS * ranks,
                        "--psizes=1x" + ranks,
                        "--schedule=steps=0",
                        "--timesteps=" + timesteps,
                        "--out=out"));
    }
}

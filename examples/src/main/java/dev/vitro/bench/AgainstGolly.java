package dev.vitro.bench;

import static dev.vitro.bench.Workbench.command;
import static dev.vitro.bench.Workbench.figure;

import java.util.List;
import java.util.function.IntFunction;

/** Life beside Golly's QuickLife, on the same soup on a torus. */
record AgainstGolly(String name, int size, int steps) implements Contest {
    static final List<String> COLUMNS = List.of("program", "grid", "Vitro", "Golly", "lead");

    /** Vitro makes this many times the steps, to run long enough to be timed. */
    private static final int LONGER = 10;

    @Override
    public List<String> run(Workbench bench) {
        bench.write("soup.rle", soup());
        long population = population(bench.output(command("bgolly", "-m", steps, "soup.rle")));
        Workbench.require(bench.total(bench.simulation("life", size, steps)) == population, "the populations differ");
        IntFunction<List<String>> golly = generations -> command("bgolly", "-q", "-q", "-m", generations, "soup.rle");
        int made = bench.scaled(LONGER * steps);
        double[] seconds = bench.seconds(
                bench.simulating("life", size, made), new Workbench.Job(golly.apply(0), golly.apply(steps)));
        double ours = (double) size * size * made / 1e9 / seconds[0];
        double theirs = (double) size * size * steps / 1e9 / seconds[1];
        return List.of("life", size + "²", figure(ours), figure(theirs), figure(ours / theirs) + "×");
    }

    /** The last count in what {@code bgolly} prints. */
    static long population(String report) {
        return Long.parseLong(report.substring(report.lastIndexOf(' ') + 1).replace(",", ""));
    }

    /** What the init of {@code life.caos} gives. */
    private CharSequence soup() {
        StringBuilder pattern = new StringBuilder(
                "#CXRLE Pos=%d,%<d\nx = %d, y = %<d, rule = B3/S23:T%<d,%<d\n".formatted(-size / 2, size));
        for (int y = 0; y < size; y++) {
            for (int x = 0; x < size; x++) {
                int h = x * 374761393 + y * 668265263;
                pattern.append(((h ^ h >> 13) * 1274126177 >> 16 & 1) == 1 ? 'o' : 'b');
            }
            pattern.append(y + 1 < size ? "$\n" : "!\n");
        }
        return pattern;
    }
}

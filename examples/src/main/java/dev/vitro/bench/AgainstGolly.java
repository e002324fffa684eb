package dev.vitro.bench;

import static dev.vitro.bench.Workbench.command;
import static dev.vitro.bench.Workbench.figure;

import java.util.List;
import java.util.function.IntFunction;

/** Life beside Golly's QuickLife, on the same soup, which fills a torus or lies in an empty grid. */
record AgainstGolly(String name, String program, int size, int soupSize, int steps) implements Contest {
    static final List<String> COLUMNS = List.of("program", "grid", "Vitro", "Golly", "lead");

    /** Vitro makes this many times the steps on a full torus, to run long enough to be timed. */
    private static final int LONGER = 10;

    AgainstGolly(String name, int size, int steps) {
        this(name, "life", size, size, steps);
    }

    @Override
    public List<String> run(Workbench bench) {
        bench.write("soup.rle", soup());
        long population = population(bench.output(command("bgolly", "-m", steps, "soup.rle")));
        Workbench.require(bench.total(bench.simulation(program, size, steps)) == population, "the populations differ");
        IntFunction<List<String>> golly = generations -> command("bgolly", "-q", "-q", "-m", generations, "soup.rle");
        int made = soupSize < size ? steps : bench.scaled(LONGER * steps);
        double[] seconds = bench.seconds(
                bench.simulating(program, size, made), new Workbench.Job(golly.apply(0), golly.apply(steps)));
        double ours = (double) size * size * made / 1e9 / seconds[0];
        double theirs = (double) size * size * steps / 1e9 / seconds[1];
        return List.of(program, size + "²", figure(ours), figure(theirs), figure(ours / theirs) + "×");
    }

    /** The last count in what {@code bgolly} prints. */
    static long population(String report) {
        return Long.parseLong(report.substring(report.lastIndexOf(' ') + 1).replace(",", ""));
    }

    /** What the program's init gives. */
    private CharSequence soup() {
        StringBuilder pattern = new StringBuilder(
                soupSize < size
                        ? "x = %d, y = %<d, rule = B3/S23\n".formatted(soupSize)
                        : "#CXRLE Pos=%d,%<d\nx = %d, y = %<d, rule = B3/S23:T%<d,%<d\n".formatted(-size / 2, size));
        for (int y = 0; y < soupSize; y++) {
            for (int x = 0; x < soupSize; x++) {
                int h = x * 374761393 + y * 668265263;
                pattern.append(((h ^ h >> 13) * 1274126177 >> 16 & 1) == 1 ? 'o' : 'b');
            }
            pattern.append(y + 1 < soupSize ? "$\n" : "!\n");
        }
        return pattern;
    }
}

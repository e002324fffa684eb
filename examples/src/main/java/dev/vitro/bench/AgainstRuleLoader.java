package dev.vitro.bench;

import static dev.vitro.bench.Workbench.command;
import static dev.vitro.bench.Workbench.figure;

import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;

/**
 * An imported rule table beside Golly's RuleLoader, on the same soup on a torus.
 *
 * @param name that of the rule's file
 * @param states the RLE letters from which each cell is drawn
 */
record AgainstRuleLoader(String name, String states, int size, int steps) implements Contest {
    /** Vitro makes this many times the steps, to run long enough to be timed. */
    private static final int LONGER = 50;

    @Override
    public List<String> run(Workbench bench) {
        bench.write("soup.rle", soup());
        String program = bench.imported("soup.rle");
        IntFunction<List<String>> vitro =
                made -> bench.vitro(program, "--infile=soup.rle", "--timesteps=" + made, "--out=out");
        long population = AgainstGolly.population(bench.output(golly(steps)));
        Workbench.require(bench.lastValue(vitro.apply(steps), "population") == population, "the populations differ");
        int made = bench.scaled(LONGER * steps);
        double[] seconds = bench.seconds(
                new Workbench.Job(vitro.apply(0), vitro.apply(made)),
                new Workbench.Job(golly(0, "-q", "-q"), golly(steps, "-q", "-q")));
        double ours = (double) size * size * made / 1e9 / seconds[0];
        double theirs = (double) size * size * steps / 1e9 / seconds[1];
        return List.of(name, size + "²", figure(ours), figure(theirs), figure(ours / theirs) + "×");
    }

    private static List<String> golly(int generations, String... options) {
        return command(
                "bgolly",
                "-a",
                "RuleLoader",
                "-s",
                "/usr/share/golly/Rules/",
                List.of(options),
                "-m",
                generations,
                "soup.rle");
    }

    private CharSequence soup() {
        StringBuilder pattern = new StringBuilder("x = %1$d, y = %1$d, rule = %2$s:T%1$d,%1$d\n".formatted(size, name));
        Random random = new Random(0);
        for (int y = 0; y < size; y++) {
            random.ints(size, 0, states.length()).forEach(i -> pattern.append(states.charAt(i)));
            pattern.append(y + 1 < size ? "$\n" : "!\n");
        }
        return pattern;
    }
}

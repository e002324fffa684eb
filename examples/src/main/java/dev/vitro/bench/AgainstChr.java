package dev.vitro.bench;

import static dev.vitro.bench.Workbench.command;
import static dev.vitro.bench.Workbench.figure;

import java.util.List;
import java.util.function.IntFunction;

/**
 * A Gamma program beside the same rules in SWI-Prolog's CHR. CHR is timed on a small input, and its time is taken to
 * grow as the size to the power {@code growth}.
 */
record AgainstChr(String name, int small, int large, double growth, IntFunction<FinalMemory> answer)
        implements Contest {
    static final List<String> COLUMNS = List.of("program", "n", "Vitro, s", "CHR's n", "CHR, s", "lead");

    private static final int IDLE_SIZE = 10;

    @Override
    public List<String> run(Workbench bench) {
        IntFunction<List<String>> vitro = size -> bench.vitro("gamma/" + name + ".gamma", "--n=" + size);
        IntFunction<List<String>> chr =
                size -> command("swipl", "-O", "--stack-limit=8g", bench.program("gamma/" + name + ".pl"), size);
        Workbench.require(
                bench.output(chr.apply(small)).equals("" + answer.apply(small).printedByChr()),
                "CHR's answer is wrong");
        Workbench.require(
                bench.output(vitro.apply(large))
                        .lines()
                        .toList()
                        .equals(answer.apply(large).terms()),
                "Vitro's answer is wrong");
        double[] seconds = bench.seconds(
                new Workbench.Job(vitro.apply(IDLE_SIZE), vitro.apply(large)),
                new Workbench.Job(chr.apply(IDLE_SIZE), chr.apply(small)));
        double lead = seconds[1] * Math.pow((double) large / small, growth) / seconds[0];
        return List.of(name, "" + large, figure(seconds[0]), "" + small, figure(seconds[1]), figure(lead) + "×");
    }
}

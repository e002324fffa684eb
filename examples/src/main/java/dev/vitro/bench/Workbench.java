package dev.vitro.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/** Runs and times commands in a scratch folder. */
final class Workbench {
    private static final int TRIES = 3;

    /** The same command with nothing to do, and with the work to be timed. */
    record Job(List<String> idle, List<String> working) {}

    /** A contest that cannot be decided. */
    static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1;

        Failure(String message) {
            super(message);
        }
    }

    private final Path root;
    private final Path scratch;
    private final double scale;
    private final List<String> options;
    private OptionalDouble bandwidth = OptionalDouble.empty();

    /** Every run of Vitro gets the {@code options}. */
    Workbench(Path root, Path scratch, double scale, List<String> options) {
        this.scale = scale;
        this.root = root;
        this.scratch = scratch;
        this.options = options;
    }

    static List<String> command(Object... words) {
        List<String> command = new ArrayList<>();
        for (Object word : words) {
            if (word instanceof List<?> several) {
                several.forEach(each -> command.add(each.toString()));
            } else {
                command.add(word.toString());
            }
        }
        return command;
    }

    static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new Failure(complaint);
        }
    }

    /** Three significant digits. */
    static String figure(double value) {
        return new BigDecimal(value).round(new MathContext(3)).toPlainString();
    }

    int scaled(int steps) {
        return (int) Math.ceil(steps * scale);
    }

    /** The gigabytes that the device reads and writes in a second of copying, far beyond its caches. */
    double bandwidth() {
        if (bandwidth.isEmpty()) {
            int size = 8192;
            int steps = scaled(40);
            Job copy = new Job(
                    command(simulation("copy", size, 2), "--schedule=steps=0"),
                    command(simulation("copy", size, 2 + steps), "--schedule=steps=0"));
            bandwidth = OptionalDouble.of(2.0 * Double.BYTES * size * size * steps / 1e9 / seconds(copy)[0]);
        }
        return bandwidth.getAsDouble();
    }

    OptionalDouble measuredBandwidth() {
        return bandwidth;
    }

    Path program(String file) {
        return root.resolve("examples/bench").resolve(file);
    }

    Path file(String name) {
        return scratch.resolve(name);
    }

    Path write(String name, CharSequence text) {
        try {
            return Files.writeString(file(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Imports the rule of a pattern in the scratch folder, and gives the program's path. */
    String imported(String pattern) {
        return write("imported.caos", output(command(root.resolve("vitro"), "import", pattern)))
                .toString();
    }

    /** Compiles the C peer of a CAOS program to the file {@code c}. */
    void compile(String name) {
        Path source = program("caos/" + name + ".c");
        execute(command(
                "gcc",
                "-O3",
                "-march=native",
                "-fopenmp",
                "-fwrapv",
                "-ffp-contract=off",
                "-fno-math-errno",
                source,
                "-o",
                "c",
                "-lm"));
    }

    List<String> vitro(String program, Object... arguments) {
        return command(root.resolve("vitro"), "run", program(program), "--quiet", options, command(arguments));
    }

    /** A CAOS program of this folder, on a grid of {@code size} cells a side. */
    List<String> simulation(String name, int size, int steps) {
        return vitro("caos/" + name + ".caos", "--n=" + size, "--timesteps=" + steps, "--out=out");
    }

    Job simulating(String name, int size, int steps) {
        return new Job(simulation(name, size, 0), simulation(name, size, steps));
    }

    /** Runs a simulation, and gives the last value that its observer wrote. */
    double total(List<String> simulation) {
        return lastValue(simulation, "total");
    }

    double lastValue(List<String> simulation, String observer) {
        output(simulation);
        String table = read("out/" + observer + ".csv");
        return Double.parseDouble(table.substring(table.lastIndexOf(',') + 1));
    }

    String output(List<String> command) {
        execute(command);
        return read("stdout");
    }

    boolean works(List<String> command) {
        try {
            execute(command);
            return true;
        } catch (Failure missing) {
            return false;
        }
    }

    /** The seconds that each job's work adds to a whole process: the best of a few tries, made in turn. */
    double[] seconds(Job... jobs) {
        double[][] best = new double[2][jobs.length];
        for (int attempt = 0; attempt < TRIES; attempt++) {
            for (int i = 0; i < jobs.length; i++) {
                double idle = execute(jobs[i].idle);
                double working = execute(jobs[i].working);
                best[0][i] = attempt == 0 ? idle : Math.min(best[0][i], idle);
                best[1][i] = attempt == 0 ? working : Math.min(best[1][i], working);
            }
        }
        double[] net = IntStream.range(0, jobs.length)
                .mapToDouble(i -> best[1][i] - best[0][i])
                .toArray();
        require(Arrays.stream(net).allMatch(seconds -> seconds > 0.02), "too quick to time; raise SCALE");
        return net;
    }

    /** Gives the seconds that a command took. What it printed is in the file {@code stdout}. */
    double execute(List<String> command) {
        try {
            long started = System.nanoTime();
            int code = new ProcessBuilder(command)
                    .directory(scratch.toFile())
                    .redirectOutput(file("stdout").toFile())
                    .redirectError(file("stderr").toFile())
                    .start()
                    .waitFor();
            double seconds = (System.nanoTime() - started) / 1e9;
            require(
                    code == 0,
                    command.get(0) + " failed: "
                            + read("stderr").lines().findFirst().orElse(""));
            return seconds;
        } catch (IOException | InterruptedException e) {
            throw new Failure(e.getMessage());
        }
    }

    String read(String name) {
        try {
            return Files.readString(file(name)).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

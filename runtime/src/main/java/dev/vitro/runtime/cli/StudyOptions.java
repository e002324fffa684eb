package dev.vitro.runtime.cli;

import dev.vitro.runtime.study.ParameterSweep;
import dev.vitro.runtime.study.StudyPlan;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Reads the options that make a parameter study of a run. */
final class StudyOptions {
    static final Option<ParameterSweep> SWEEP = Option.of(
            "--sweep",
            "NAME=VALUES",
            "Run once for each value of a parameter, as in NAME=a,b,c or NAME=from:to:step. Repeatable.",
            StudyOptions::sweep);
    static final Option<Path> SWEEP_FILE = Option.path(
            "--sweep-file", "FILE.csv", "Run once for each row of a table whose header names parameters. Repeatable.");
    static final Option<Long> SEEDS =
            Option.whole("--seeds", 1, StudyPlan.MOST_RUNS, "Run with each of N seeds, counting from --seed.");

    /** Beyond the range of a double. */
    private static final int LARGEST_EXPONENT = 400;

    private StudyOptions() {}

    private static ParameterSweep sweep(String text) {
        String[] sides = text.split("=", 2);
        if (sides.length < 2) {
            throw new IllegalArgumentException("expected NAME=a,b,c or NAME=from:to:step");
        }
        List<String> values = new ArrayList<>();
        for (String item : sides[1].split(",", -1)) {
            if (item.isBlank()) {
                throw new IllegalArgumentException("a value is missing");
            }
            values.addAll(item.contains(":") ? range(item.split(":", -1)) : List.of(item.strip()));
            if (values.size() > StudyPlan.MOST_RUNS) {
                throw new IllegalArgumentException(StudyPlan.TOO_MANY);
            }
        }

        return new ParameterSweep(sides[0].strip(), values);
    }

    /** In decimal, so that 0:1:0.1 holds 0.3 and ends at 1.0. */
    private static List<String> range(String[] parts) {
        if (parts.length != 3) {
            throw new IllegalArgumentException("a range is from:to:step");
        }
        BigDecimal from = number(parts[0]);
        BigDecimal span = number(parts[1]).subtract(from);
        BigDecimal step = number(parts[2]);
        if (step.signum() == 0 || span.signum() == -step.signum()) {
            throw new IllegalArgumentException("steps of " + parts[2] + " never reach " + parts[1]);
        }
        BigDecimal steps = span.divideToIntegralValue(step);
        if (steps.compareTo(BigDecimal.valueOf(StudyPlan.MOST_RUNS)) >= 0) {
            throw new IllegalArgumentException(StudyPlan.TOO_MANY);
        }
        return IntStream.rangeClosed(0, steps.intValue())
                .mapToObj(i -> from.add(step.multiply(BigDecimal.valueOf(i))))
                .map(value -> value.scale() > 20 ? value.toString() : value.toPlainString())
                .toList();
    }

    private static BigDecimal number(String text) {
        try {
            BigDecimal number = new BigDecimal(text.strip());
            if (Math.abs((long) number.scale()) > LARGEST_EXPONENT) {
                throw new IllegalArgumentException(text + " is out of range");
            }
            return number;
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("a range is from:to:step, and `" + text + "` is not a number", e);
        }
    }
}

package dev.vitro.runtime.caos.generated;

import dev.vitro.frontend.caos.model.Reduction;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.reference.ReferenceEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Holds an engine to the reference engine's results: cells bit for bit, and totals as closely as CAOS promises. */
public final class EngineComparison {
    private static final double SUM_TOLERANCE = 1e-11;

    private final Setup setup;
    private final String program;
    private final Trace expected;

    /** Runs the reference engine once, for any number of comparisons. */
    public EngineComparison(GeneratedProgram generated) {
        this(generated.setup(), generated.toString());
    }

    /** For a written program, whose {@code observeall} entries and reductions are what is compared. */
    public EngineComparison(Setup setup) {
        this(setup, setup.program().source().text());
    }

    private EngineComparison(Setup setup, String program) {
        this.setup = setup;
        this.program = program;
        expected = Trace.of(setup, same -> new ReferenceEngine(same, InitialState.FROM_INITS));
    }

    /** Fails with the label, the first difference and the program. */
    public void assertAgrees(String label, Function<Setup, Engine> newEngine) {
        Trace actual;
        try {
            actual = Trace.of(setup, newEngine);
        } catch (RuntimeException crash) {
            throw new AssertionError(label + " could not run " + program, crash);
        }
        firstDifference(actual).ifPresent(difference -> {
            throw new AssertionError(label + ": " + difference + "\nin " + program);
        });
    }

    private Optional<String> firstDifference(Trace actual) {
        int common = Math.min(expected.readings().size(), actual.readings().size());
        for (int i = 0; i < common; i++) {
            Optional<String> difference =
                    difference(expected.readings().get(i), actual.readings().get(i));
            if (difference.isPresent()) {
                return difference;
            }
        }
        // When several cells fault in one step, an engine may name any of them.
        if (!expected.fault().map(EngineComparison::time).equals(actual.fault().map(EngineComparison::time))) {
            return Optional.of("ended with " + actual.fault().orElse("no fault") + ", expected "
                    + expected.fault().orElse("no fault"));
        }
        return expected.readings().size() == actual.readings().size()
                ? Optional.empty()
                : Optional.of("gave " + actual.readings().size() + " results, expected "
                        + expected.readings().size());
    }

    private Optional<String> difference(Trace.Reading wanted, Trace.Reading got) {
        String subject = "`" + wanted.what() + "` at time step " + wanted.timestep();
        if (!wanted.what().equals(got.what())
                || wanted.timestep() != got.timestep()
                || wanted.values().size() != got.values().size()) {
            return Optional.of("gave " + got.values().size() + " values of `" + got.what() + "` at time step "
                    + got.timestep() + ", expected " + wanted.values().size() + " of " + subject);
        }
        for (int cell = 0; cell < wanted.values().size(); cell++) {
            Value right = wanted.values().get(cell);
            Value value = got.values().get(cell);
            if (!right.equals(value)
                    && !(wanted.reduction().isPresent()
                            && isClose(wanted.reduction().get(), right, value))) {
                String place = wanted.reduction().isPresent() ? "" : " in the cell at " + position(cell);
                return Optional.of(subject + place + " is " + value + ", expected " + right);
            }
        }
        return Optional.empty();
    }

    private static boolean isClose(Reduction reduction, Value right, Value value) {
        boolean exact = reduction.kind() == Reduction.Kind.MIN || reduction.kind() == Reduction.Kind.MAX;
        return right instanceof Value.Real a
                && value instanceof Value.Real b
                && Double.isFinite(a.value())
                && Math.abs(a.value() - b.value()) <= (exact ? 0 : SUM_TOLERANCE * Math.abs(a.value()));
    }

    private static String time(String fault) {
        return fault.substring(fault.lastIndexOf(' '));
    }

    private List<Integer> position(int cell) {
        List<Integer> position = new ArrayList<>();
        int rest = cell;
        for (int extent : setup.extents()) {
            position.add(rest % extent);
            rest /= extent;
        }
        return position;
    }
}

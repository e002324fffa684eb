package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Evaluator;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Fault;
import dev.vitro.frontend.gamma.model.Init;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Range;
import java.util.OptionalDouble;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Expands {@code @init} on the host. */
public final class Inits {
    private Inits() {}

    /** How many terms it makes; nothing unless the ends of all its loops are plain integers. */
    static OptionalDouble size(Init init) {
        double size = init.terms().size();
        for (Init.Loop loop : init.loops()) {
            if (!(loop.first() instanceof Constant.Int first && loop.last() instanceof Constant.Int last)) {
                return OptionalDouble.empty();
            }
            size *= last.value() < first.value() ? 0 : length(first.value(), last.value());
        }
        return OptionalDouble.of(size);
    }

    public static void expand(Init init, Consumer<Term> sink) {
        if (size(init).orElse(1) > 0) {
            expand(init, 0, new Constant[init.loops().size()], sink);
        }
    }

    /** Makes the terms of one iteration of a generator, or says why that fails. */
    public static void expand(Plan.Generator generator, long iteration, Consumer<Term> sink) {
        Constant[] values = new Constant[generator.loops().size()];
        long rest = iteration;
        for (int loop = values.length - 1; loop >= 0; loop--) {
            Range range = generator.loops().get(loop);
            long length = range.most() - range.least() + 1;
            values[loop] = new Constant.Int(range.least() + rest % length);
            rest /= length;
        }
        expand(generator.source(), values.length, values, sink);
    }

    /** Says why a device could not make the terms of an iteration. */
    public static VitroException failure(Plan.Generator generator, long iteration) {
        expand(generator, iteration, term -> {});
        return VitroException.failed(Diagnostic.error(generator.source().span(), "a result is out of range"));
    }

    private static double length(long first, long last) {
        return last - first < 0 ? 0x1p63 : last - first + 1.0;
    }

    private static void expand(Init init, int loop, Constant[] values, Consumer<Term> sink) {
        if (loop == values.length) {
            for (Pattern pattern : init.terms()) {
                try {
                    sink.accept(pattern.evaluate(values));
                } catch (Fault fault) {
                    StringJoiner where = new StringJoiner(", ", " where ", "").setEmptyValue("");
                    pattern.variables().forEach(variable -> where.add(variable + " is " + values[variable.index()]));
                    throw VitroException.failed(Diagnostic.error(
                            init.span(), "cannot make `" + pattern + "`" + where + ": " + fault.getMessage()));
                }
            }
            return;
        }
        Init.Loop range = init.loops().get(loop);
        long first = end(range, range.first(), values);
        long last = end(range, range.last(), values);
        if (first <= last && length(first, last) > Integer.MAX_VALUE) {
            throw VitroException.refused(Diagnostic.error(range.span(), "this range is too long to fit in memory"));
        }
        for (long step = 0; first <= last && step <= last - first; step++) {
            values[loop] = new Constant.Int(first + step);
            expand(init, loop + 1, values, sink);
        }
    }

    private static long end(Init.Loop loop, Expr end, Constant[] values) {
        try {
            Constant value = Evaluator.value(end, values);
            if (value instanceof Constant.Int whole) {
                return whole.value();
            }
            throw VitroException.refused(Diagnostic.error(loop.span(), "a range ends at integers, not at " + value)
                    .withHelp("`floor` turns a double into an integer"));
        } catch (Fault fault) {
            throw VitroException.failed(Diagnostic.error(loop.span(), "this range has no end: " + fault.getMessage()));
        }
    }
}

package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.VitroException;
import java.util.function.Function;

/** Evaluates expressions over constants and parameters, before a run starts. */
public final class Constants extends Interpreter {
    private final Function<Expr, Value> inputs;

    /** The function gives the value of a parameter or an extent. */
    public Constants(int rank, Function<Expr, Value> inputs) {
        super(rank);
        this.inputs = inputs;
    }

    @Override
    protected Value input(Expr expression) {
        return inputs.apply(expression);
    }

    @Override
    protected RuntimeException failure(Fault fault) {
        return VitroException.refused(fault.describe(""));
    }
}

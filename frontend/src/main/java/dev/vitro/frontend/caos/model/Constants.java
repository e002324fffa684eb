package dev.vitro.frontend.caos.model;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Superseded by {@link Interpreter}. */
public final class Constants extends Interpreter {
    private final Function<Expr, Value> inputs;

    public Constants(int rank, Function<Expr, Value> inputs) {
        super(rank, Map.of(), List.of());
        this.inputs = inputs;
    }

    @Override
    public Value visit(Expr.ParameterValue read) {
        return inputs.apply(read);
    }
}

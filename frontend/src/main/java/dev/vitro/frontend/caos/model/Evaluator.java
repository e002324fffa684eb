package dev.vitro.frontend.caos.model;

import java.util.List;

/** Evaluates what belongs to no cell: time conditions, {@code until}, and an observer's entries. */
public final class Evaluator extends Interpreter {
    private final Setup setup;
    private final int timestep;
    private final List<Value> totals;

    /** The totals are the results of the observer's reductions; a time condition has none. */
    public Evaluator(Setup setup, int timestep, List<Value> totals) {
        super(setup.program().rank());
        this.setup = setup;
        this.timestep = timestep;
        this.totals = totals;
    }

    @Override
    protected Value input(Expr expression) {
        if (expression instanceof Expr.Timestep) {
            return new Value.Int(timestep);
        }
        return expression instanceof Expr.Total total ? totals.get(total.reduction()) : setup.input(expression);
    }

    @Override
    protected RuntimeException failure(Fault fault) {
        return fault.at(timestep);
    }
}

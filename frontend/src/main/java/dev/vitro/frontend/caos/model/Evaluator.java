package dev.vitro.frontend.caos.model;

import java.util.List;

/** Evaluates, at one time step, what belongs to no cell: time conditions, {@code until}, and an observer's entries. */
public class Evaluator extends Interpreter {
    private final Setup setup;
    private final int timestep;
    private final List<Value> totals;
    private final List<Value> globals;

    /** For a time condition. */
    public Evaluator(Setup setup, int timestep) {
        this(setup, timestep, List.of(), List.of());
    }

    /** The totals are the results of the observer's reductions. */
    public Evaluator(Setup setup, int timestep, List<Value> totals, List<Value> globals) {
        super(setup.program().rank(), setup.parameters(), setup.datasets(), setup.extents());
        this.setup = setup;
        this.timestep = timestep;
        this.totals = totals;
        this.globals = globals;
    }

    /** An entry's value, which is absent if it needs a total that is. */
    public Value entry(Observer.Entry entry) {
        try {
            return value(entry.value());
        } catch (Missing total) {
            return new Value.Absent();
        }
    }

    @Override
    public Value visit(Expr.Timestep expression) {
        return new Value.Int(timestep);
    }

    @Override
    public Value visit(Expr.Timesteps expression) {
        return new Value.Int(setup.timesteps());
    }

    @Override
    public Value visit(Expr.Total total) {
        if (totals.get(total.reduction()) instanceof Value.Absent) {
            throw new Missing();
        }
        return totals.get(total.reduction());
    }

    @Override
    public Value visit(Expr.GlobalValue read) {
        return globals.get(setup.program().positionOf(read.global()) + element(read.global(), read.index()));
    }

    @Override
    protected RuntimeException failure(Fault fault) {
        return fault.at(timestep);
    }

    private static final class Missing extends RuntimeException {
        private static final long serialVersionUID = 1;

        Missing() {
            super(null, null, false, false);
        }
    }
}

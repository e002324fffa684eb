package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.Interpreter;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.model.ValueSet;
import dev.vitro.kernels.caos.RandomStream;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs code for one cell at a time. */
sealed class Cell extends Interpreter permits Actor {
    /** Where the cells' values are kept. A double holds every value of every stored type exactly. */
    interface Storage {
        double load(int field, int[] position);

        void save(int field, int[] position, double value);

        int count(Symbol.Kind kind, int[] position);
    }

    private final Storage storage;
    private final Setup setup;
    private final Grid grid;
    private final int timestep;
    private final RandomStream random;
    private final Map<ValueSet.Fixed, List<Value>> sets = new IdentityHashMap<>();

    /** The cell whose code is running. */
    private int[] home;

    /** Differs from the home while a {@code let} is evaluated at a neighbour. */
    private int[] here;

    Cell(Setup setup, Grid grid, Storage storage, int timestep) {
        super(setup.program().rank());
        this.storage = storage;
        this.setup = setup;
        this.grid = grid;
        this.timestep = timestep;
        random = new RandomStream(setup.seed());
    }

    final int[] home() {
        return home;
    }

    final void execute(Stmt body, int[] position) {
        home = position;
        here = position;
        run(body);
    }

    final Value evaluate(Expr expression, int[] position) {
        home = position;
        here = position;
        return value(expression);
    }

    @Override
    protected Value input(Expr expression) {
        if (expression instanceof Expr.AttributeValue read) {
            int field = grid.field(read.attribute(), element(read.attribute(), read.index()));
            double stored = storage.load(field, selected(read.direction()));
            return read.type().isReal() ? new Value.Real(stored) : new Value.Int((long) stored);
        }
        if (expression instanceof Expr.Coordinate coordinate) {
            return new Value.Int(setup.firstCoordinates().get(coordinate.axis()) + here[coordinate.axis()]);
        }
        if (expression instanceof Expr.Count count) {
            return new Value.Int(storage.count(count.kind(), here));
        }
        if (expression instanceof Expr.Timestep) {
            return new Value.Int(timestep);
        }
        if (expression instanceof Expr.DerivedValue read) {
            int[] reader = here;
            here = selected(read.direction());
            Value value = value(read.derived().definition());
            here = reader;
            return value;
        }
        if (expression instanceof Expr.Sample sample) {
            return new Value.Real(
                    sample.distribution() == Expr.Distribution.UNIFORM
                            ? random.uniform(place(sample.site()), home, timestep)
                            : random.normal(place(sample.site()), home, timestep));
        }
        return setup.input(expression);
    }

    @Override
    protected void store(Symbol.Attribute attribute, int element, Value value) {
        storage.save(grid.field(attribute, element), home, value.asDouble());
    }

    @Override
    protected boolean chance(int site, double probability) {
        return random.chance(place(site), home, timestep, probability);
    }

    @Override
    protected int pick(int site, int count) {
        return random.pick(place(site), home, timestep, count);
    }

    @Override
    protected final RuntimeException failure(Fault fault) {
        return fault.at(setup, Arrays.stream(home).boxed().toList(), timestep);
    }

    @Override
    public final List<Value> members(ValueSet.Fixed set) {
        return sets.computeIfAbsent(set, setup::members);
    }

    private int[] selected(Optional<Expr> direction) {
        return direction.isEmpty() ? here : grid.neighbour(here, (Value.Direction) value(direction.get()));
    }

    final long place(int site) {
        return RandomStream.place(site, turns());
    }
}

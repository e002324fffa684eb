package dev.vitro.frontend.caos.model;

import java.util.List;
import java.util.Map;

/** A program with everything that one run fixes. */
public record Setup(
        Program program,
        Map<Symbol.Parameter, Value> parameters,
        List<Integer> firstCoordinates,
        List<Integer> extents,
        int timesteps,
        long seed) {

    /** Applies the overrides to the program's defaults, or refuses them. */
    public static Setup of(Program program, Overrides overrides) {
        return new SetupBuilder(program, overrides).build();
    }

    public Setup withTimesteps(int length) {
        return new Setup(program, parameters, firstCoordinates, extents, length, seed);
    }

    /** The value of an expression over constants, parameters, extents and {@code timesteps}. */
    public Value constant(Expr expression) {
        return new Constants(program.rank(), this::input).value(expression);
    }

    /** The members of a set, in the order in which a {@code foreach} visits them. */
    public List<Value> members(ValueSet.Fixed set) {
        return new Constants(program.rank(), this::input).members(set);
    }

    /** The value of a parameter, an extent or {@code timesteps}. */
    public Value input(Expr expression) {
        if (expression instanceof Expr.ParameterValue read) {
            return parameters.get(read.parameter());
        }
        if (expression instanceof Expr.Extent extent) {
            return new Value.Int(extents.get(extent.axis()));
        }
        if (expression instanceof Expr.Timesteps) {
            return new Value.Int(timesteps);
        }
        throw new IllegalArgumentException("not fixed by the setup: " + expression);
    }
}

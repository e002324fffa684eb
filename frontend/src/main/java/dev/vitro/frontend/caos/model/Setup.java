package dev.vitro.frontend.caos.model;

import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * A program with everything that one run fixes.
 *
 * @param streamOffset added to the time step in a behaviour's random draws, so that a run which goes on from a snapshot
 *     does not repeat the earlier run's draws
 * @param parametersVary whether other runs with other parameters are expected to follow
 */
public record Setup(
        Program program,
        Map<Symbol.Parameter, Value> parameters,
        Map<Symbol.Dataset, DatasetValues> datasets,
        List<Integer> firstCoordinates,
        List<Integer> extents,
        int timesteps,
        long seed,
        int streamOffset,
        boolean parametersVary) {
    /** The cell updates from which a run gains more from parameters that are compiled in than a build costs. */
    private static final double LONG_RUN = 1L << 32;

    /** Applies the overrides to the program's defaults, or refuses them. */
    public static Setup of(Program program, Overrides overrides) {
        return of(program, overrides, Map.of());
    }

    /** The same, with the values of the tables that files supply. */
    public static Setup of(Program program, Overrides overrides, Map<Symbol.Dataset, DatasetValues> datasets) {
        return new SetupBuilder(program, overrides, datasets).build();
    }

    public Setup withTimesteps(int length) {
        return new Setup(
                program, parameters, datasets, firstCoordinates, extents, length, seed, streamOffset, parametersVary);
    }

    public Setup withStreamOffset(int offset) {
        return new Setup(
                program, parameters, datasets, firstCoordinates, extents, timesteps, seed, offset, parametersVary);
    }

    public Setup withVaryingParameters(boolean vary) {
        return new Setup(program, parameters, datasets, firstCoordinates, extents, timesteps, seed, streamOffset, vary);
    }

    /** Whether kernels are built for these very values of the real parameters. The results are the same. */
    public boolean isSpecialised() {
        return !parametersVary
                && extents.stream().mapToDouble(extent -> extent).reduce(timesteps, (a, b) -> a * b) >= LONG_RUN;
    }

    /** The value of an expression over constants, parameters and extents. */
    public Value constant(Expr expression) {
        return constants().value(expression);
    }

    /** The values with which a global is declared. */
    public List<Value> initial(Symbol.Global global) {
        return global.initial().isEmpty()
                ? Collections.nCopies(global.elements(), Value.zero(global.type(), 0))
                : global.initial().stream().map(this::constant).toList();
    }

    /** The members of a set, in the order in which a {@code foreach} visits them. */
    public List<Value> members(ValueSet.Fixed set) {
        return set.members(constants());
    }

    /** The number of a set's members, without listing them. */
    public int size(ValueSet.Fixed set) {
        return set.size(constants());
    }

    private Interpreter constants() {
        return new Interpreter(program.rank(), parameters, datasets, extents);
    }
}

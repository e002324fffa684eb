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

    /** The members of a set, in the order in which a {@code foreach} visits them. */
    public List<Value> members(ValueSet.Fixed set) {
        throw new UnsupportedOperationException();
    }
}

package dev.vitro.kernels.gamma.plan;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** How many terms of one arity there are, and the values in each of their columns. */
public record Census(long terms, List<Domain> columns) {
    public static Census empty(int arity) {
        return new Census(0, Collections.nCopies(arity + 1, Domain.NONE));
    }

    public Census plus(Census other) {
        return new Census(
                terms + other.terms,
                IntStream.range(0, columns.size())
                        .mapToObj(column -> columns.get(column).join(other.columns.get(column)))
                        .toList());
    }
}

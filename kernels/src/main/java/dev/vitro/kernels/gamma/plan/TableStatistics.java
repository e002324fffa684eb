package dev.vitro.kernels.gamma.plan;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** How many terms of one arity there are, and the values in each of their columns. */
public record TableStatistics(long terms, List<Domain> columns) {
    public static TableStatistics empty(int arity) {
        return new TableStatistics(0, Collections.nCopies(arity + 1, Domain.NONE));
    }

    public TableStatistics plus(TableStatistics other) {
        return new TableStatistics(
                terms + other.terms,
                IntStream.range(0, columns.size())
                        .mapToObj(column -> columns.get(column).join(other.columns.get(column)))
                        .toList());
    }
}

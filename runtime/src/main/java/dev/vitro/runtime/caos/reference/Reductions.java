package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.Reduction;
import dev.vitro.frontend.caos.model.Value;
import java.math.BigInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Combines the values of all cells, or of the agents of a kind. */
final class Reductions {
    private Reductions() {}

    static Value of(Reduction reduction, Stream<Value> values, long cells, int timestep) {
        if (cells == 0 && reduction.needsMembers()) {
            return new Value.Absent();
        }
        if (reduction.operand().type().isReal()) {
            var reals = values.mapToDouble(Value::asDouble);
            return new Value.Real(
                    switch (reduction.kind()) {
                        // Adding zero makes one of the two zeros, which no order of the cells can then affect.
                        case MIN -> reals.min().orElseThrow() + 0.0;
                        case MAX -> reals.max().orElseThrow() + 0.0;
                        case PROD -> reals.reduce(1, (a, b) -> a * b);
                        case AVG -> reals.sum() / cells;
                        case SUM -> reals.sum();
                        case ALL, ANY, CNT -> throw new IllegalStateException(reduction.kind() + " takes a bool");
                    });
        }
        LongStream integers = values.mapToLong(Value::asLong);
        return switch (reduction.kind()) {
            case MIN, ALL -> new Value.Int(integers.min().orElse(1));
            case MAX, ANY -> new Value.Int(integers.max().orElse(0));
            case SUM, CNT -> new Value.Int(integers.sum());
            case AVG -> new Value.Real((double) integers.sum() / cells);
            case PROD -> product(integers, reduction, timestep);
        };
    }

    /** Once a product is too large, only a zero can change that. */
    private static Value product(LongStream factors, Reduction reduction, int timestep) {
        BigInteger product = factors.mapToObj(BigInteger::valueOf)
                .reduce(
                        BigInteger.ONE,
                        (sofar, factor) ->
                                sofar.bitLength() > Long.SIZE && factor.signum() != 0 ? sofar : sofar.multiply(factor));
        if (product.bitLength() >= Long.SIZE) {
            throw new Fault(Fault.Kind.PRODUCT_TOO_LARGE, reduction.span()).at(timestep);
        }
        return new Value.Int(product.longValue());
    }
}

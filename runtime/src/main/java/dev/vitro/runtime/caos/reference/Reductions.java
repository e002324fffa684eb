package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.OrderlessSum;
import dev.vitro.frontend.caos.model.Reduction;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import java.math.BigInteger;
import java.util.List;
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

    /** As a global section has it: of the run's precision, the same in any order, and never absent. */
    static Value fedBack(Reduction reduction, List<Value> values, Setup setup, int timestep) {
        Type type = setup.program().precision().of(reduction.type());
        if (values.isEmpty() && reduction.needsMembers()) {
            return type.isReal() ? new Value.Real(Double.NaN) : new Value.Int(0);
        }
        boolean averages = reduction.kind() == Reduction.Kind.AVG;
        Value total = reduction.addsReals()
                ? orderless(OrderlessSum.of(reduction, setup), values, type)
                : of(
                        averages ? new Reduction(Reduction.Kind.SUM, reduction.operand(), reduction.span()) : reduction,
                        values.stream(),
                        values.size(),
                        timestep);
        return averages
                ? BinaryOp.DIVIDE.apply(type, total.convertedTo(type), new Value.Int(values.size()).convertedTo(type))
                : total;
    }

    private static Value orderless(OrderlessSum sum, List<Value> terms, Type type) {
        double magnitude = terms.stream()
                .mapToDouble(term -> Math.abs(term.asDouble()))
                .max()
                .orElse(0);
        if (!Double.isFinite(magnitude)) {
            return new Value.Real(terms.stream()
                    .mapToDouble(Value::asDouble)
                    .filter(term -> !Double.isFinite(term))
                    .sum());
        }
        double scale = Math.scalb(sum.leadingBit(), -Math.getExponent(Math.max(magnitude, sum.leastMagnitude())));
        long high = 0;
        long low = 0;
        for (Value term : terms) {
            long whole = (long) (term.asDouble() * scale);
            high += whole >> sum.digitBits();
            low += whole & (1L << sum.digitBits()) - 1;
        }
        Value shifted =
                new Value.Real(Math.scalb(new Value.Int(high).convertedTo(type).asDouble(), sum.digitBits()));
        return BinaryOp.MULTIPLY.apply(
                type,
                BinaryOp.ADD.apply(type, shifted, new Value.Int(low).convertedTo(type)),
                new Value.Real(1 / scale));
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

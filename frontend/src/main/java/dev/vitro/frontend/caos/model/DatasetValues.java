package dev.vitro.frontend.caos.model;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** What a file has supplied for a {@link Symbol.Dataset}, with the last index fastest. */
public final class DatasetValues {
    private final Symbol.Dataset dataset;
    private final double[] values;
    private final DoubleSummaryStatistics extremes;

    /** Takes the array, whose values fit the table's type and fill whole rows. A double holds any of them exactly. */
    public DatasetValues(Symbol.Dataset dataset, double[] values) {
        this.dataset = dataset;
        this.values = values;
        extremes = Arrays.stream(values).summaryStatistics();
    }

    public int size() {
        return values.length;
    }

    public List<Integer> shape() {
        return dataset.shape(values.length / dataset.rowShape().stream().reduce(1, (a, b) -> a * b));
    }

    public Value get(int position) {
        return new Value.Real(values[position]).convertedTo(dataset.type());
    }

    /** Of whole numbers. */
    public long least() {
        return (long) extremes.getMin();
    }

    public long greatest() {
        return (long) extremes.getMax();
    }

    public DoubleBuffer numbers() {
        return DoubleBuffer.wrap(values).asReadOnlyBuffer();
    }
}

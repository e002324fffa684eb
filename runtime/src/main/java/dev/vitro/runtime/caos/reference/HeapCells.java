package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.runtime.caos.picture.LiveCells;
import java.util.Arrays;
import java.util.List;

/** A field of the reference engine. */
record HeapCells(Type type, GridShape grid, int rank, double[] values) implements LiveCells {
    @Override
    public void read(Box run, double[] into) {
        System.arraycopy(values, first(run), into, 0, run.extent(0));
    }

    @Override
    public Range range() {
        return Range.ANY;
    }

    @Override
    public void paint(List<Box> runs, double value) {
        double stored = type == Type.Basic.FLOAT ? (float) value : value;
        runs.forEach(run -> Arrays.fill(values, first(run), first(run) + run.extent(0), stored));
    }

    private int first(Box run) {
        return grid.number(Arrays.copyOf(GridShape.position(run, 0), rank));
    }
}

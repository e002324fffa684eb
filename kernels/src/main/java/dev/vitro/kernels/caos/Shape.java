package dev.vitro.kernels.caos;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import java.util.ArrayList;
import java.util.List;

/** A grid's axes as kernels see them: at least two, so that a line of cells is a grid of one row. */
public record Shape(List<Integer> extents, List<Boolean> cyclic) {
    public static Shape of(Setup setup) {
        List<Boolean> cyclic = new ArrayList<>();
        for (Program.Axis axis : setup.program().axes()) {
            cyclic.add(axis.cyclic());
        }
        return new Shape(padded(setup.extents(), 1), padded(cyclic, true));
    }

    /** A value for each of the program's axes, with {@code filler} for the axis that kernels may add. */
    public static <T> List<T> padded(List<T> perAxis, T filler) {
        return perAxis.size() > 1 ? List.copyOf(perAxis) : List.of(perAxis.get(0), filler);
    }

    public int rank() {
        return extents.size();
    }

    public int extent(int axis) {
        return extents.get(axis);
    }

    public boolean isCyclic(int axis) {
        return cyclic.get(axis);
    }

    public boolean hasBoundary() {
        return cyclic.contains(false);
    }
}

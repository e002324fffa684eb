package dev.vitro.kernels.caos;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A rectangular part of a grid, in positions counted from 0. Its cells are ordered with the first axis fastest. */
public record Box(List<Integer> start, List<Integer> extents) {
    public static Box whole(List<Integer> extents) {
        return new Box(Collections.nCopies(extents.size(), 0), extents);
    }

    public int rank() {
        return start.size();
    }

    public int start(int axis) {
        return start.get(axis);
    }

    public int extent(int axis) {
        return extents.get(axis);
    }

    public int end(int axis) {
        return start(axis) + extent(axis);
    }

    public long cells() {
        long cells = 1;
        for (int extent : extents) {
            cells *= extent;
        }
        return cells;
    }

    /** This box with another stretch of one axis. */
    public Box along(int axis, int newStart, int newExtent) {
        List<Integer> starts = new ArrayList<>(start);
        List<Integer> sizes = new ArrayList<>(extents);
        starts.set(axis, newStart);
        sizes.set(axis, newExtent);
        return new Box(List.copyOf(starts), List.copyOf(sizes));
    }

    /** The cells that are in both boxes, if any are. */
    public Optional<Box> meet(Box other) {
        Box shared = this;
        for (int axis = 0; axis < rank(); axis++) {
            int from = Math.max(start(axis), other.start(axis));
            shared = shared.along(axis, from, Math.max(0, Math.min(end(axis), other.end(axis)) - from));
        }
        return shared.cells() == 0 ? Optional.empty() : Optional.of(shared);
    }

    /** Splits the box into consecutive runs of its cells, each a box of at most {@code most} cells. */
    public List<Box> slabs(long most) {
        if (cells() <= most) {
            return List.of(this);
        }
        int axis = rank() - 1;
        while (extent(axis) == 1) {
            axis--;
        }
        int thickness = (int) Math.max(1, most / (cells() / extent(axis)));
        List<Box> slabs = new ArrayList<>();
        for (long from = start(axis); from < end(axis); from += thickness) {
            slabs.addAll(along(axis, (int) from, (int) Math.min(thickness, end(axis) - from))
                    .slabs(most));
        }
        return slabs;
    }

    /** This box with its axes in reverse order. */
    public Box transposed() {
        List<Integer> starts = new ArrayList<>(start);
        List<Integer> sizes = new ArrayList<>(extents);
        Collections.reverse(starts);
        Collections.reverse(sizes);
        return new Box(starts, sizes);
    }

    /** This box without the axis that kernels add to a line of cells. */
    public Box firstAxes(int count) {
        return new Box(start.subList(0, count), extents.subList(0, count));
    }

    /** The number of this box's cells that come before the first of a box within it. */
    public long cellsBefore(Box inner) {
        long before = 0;
        for (int axis = rank() - 1; axis >= 0; axis--) {
            before = before * extent(axis) + inner.start(axis) - start(axis);
        }
        return before;
    }
}

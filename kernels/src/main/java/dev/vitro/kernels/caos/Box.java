package dev.vitro.kernels.caos;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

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
}

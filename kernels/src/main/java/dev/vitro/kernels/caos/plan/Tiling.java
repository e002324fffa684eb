package dev.vitro.kernels.caos.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * How a launch shares out the cells of a block.
 *
 * @param rows that a work item updates together, sharing what they read
 * @param columns the elements that it takes of each of them, if it is a GPU's and keeps them in registers
 * @param rowAxis along which the rows lie
 * @param tile the most cells along each axis that a work item (CPU) or a group (GPU, margins included) takes at once
 */
public record Tiling(Representation representation, int rows, int columns, int rowAxis, List<Integer> tile) {
    /** The positions along an axis that a work item's rows span. */
    public int rows(int axis) {
        return axis == rowAxis ? rows : 1;
    }

    /** An offset from one of a work item's rows, as an offset from the first. */
    public List<Integer> fromRow(List<Integer> offset, int row) {
        List<Integer> moved = new ArrayList<>(offset);
        moved.set(rowAxis, offset.get(rowAxis) + row);
        return moved;
    }

    public List<Integer> offsetOfRow(int row) {
        return fromRow(Collections.nCopies(tile.size(), 0), row);
    }

    /** The elements along an axis of a work item's patch. */
    public int patch(int axis) {
        return axis == 0 ? columns : rows(axis);
    }

    /** A distance along an axis, in cells. Along the first it is rounded up to whole patches. */
    public int margin(int axis, int cells) {
        return axis == 0 ? (int) Layout.roundUp(cells, columns << representation.shift()) : cells;
    }

    /** A GPU group's work items along an axis. */
    public int threads(int axis) {
        return tile.get(axis) / patch(axis) >> (axis == 0 ? representation.shift() : 0);
    }

    /** The work items from one to the next along an axis; past the last axis, all of a group's. */
    public int threadPitch(int axis) {
        return axis == 0 ? 1 : threadPitch(axis - 1) * threads(axis - 1);
    }

    /** Whether other work items, which read this many cells far along each axis, read an element of a patch. */
    public boolean isOnRim(int column, int row, List<Integer> reach) {
        boolean isRead = false;
        for (int axis = 0; axis < tile.size(); axis++) {
            int place = axis == 0 ? column : axis == rowAxis ? row : 0;
            isRead |= Math.min(place, patch(axis) - 1 - place) < elements(axis, reach);
        }
        return isRead;
    }

    /** How many of a patch's elements they read. */
    public int rim(List<Integer> reach) {
        int inner = 1;
        for (int axis = 0; axis < tile.size(); axis++) {
            inner *= Math.max(0, patch(axis) - 2 * elements(axis, reach));
        }
        return rows * columns - inner;
    }

    /** How far beyond a group, in work items, the reads of those at its edge can fall. */
    public int overhang(List<Integer> reach) {
        int overhang = 0;
        for (int axis = 0; axis < tile.size(); axis++) {
            overhang += (elements(axis, reach) + patch(axis) - 1) / patch(axis) * threadPitch(axis);
        }
        return overhang;
    }

    /** The elements of local memory in which a group's work items show each other their rims of a plane. */
    public int sharedElements(List<Integer> reach) {
        return Math.max(1, rim(reach)) * threadPitch(tile.size()) + 2 * overhang(reach);
    }

    private int elements(int axis, List<Integer> cells) {
        return axis == 0 ? representation.elements(cells.get(0)) : cells.get(axis);
    }

    Tiling withTile(List<Integer> other) {
        return new Tiling(representation, rows, columns, rowAxis, other);
    }
}

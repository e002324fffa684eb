package dev.vitro.kernels.caos.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * How a launch shares out the cells of a block.
 *
 * @param rows that a work item updates together, sharing what they read
 * @param rowAxis along which those lie
 * @param tile the most cells along each axis that a work item (CPU) or a group (GPU, margins included) takes at once
 */
public record Tiling(Representation representation, int rows, int rowAxis, List<Integer> tile) {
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

    /** A distance along an axis, rounded up to whole elements, in cells. */
    public int margin(int axis, int cells) {
        return axis == 0 ? representation.elements(cells) << representation.shift() : cells;
    }

    /** A GPU group's work items along an axis. */
    public int threads(int axis) {
        return tile.get(axis) / (axis == 0 ? representation.cellsPerElement() : rows(axis));
    }

    /** The elements from one position to the next along an axis of a GPU group's tile. */
    public int tilePitch(int axis) {
        int pitch = 1;
        for (int inner = 0; inner < axis; inner++) {
            pitch *= inner == 0 ? threads(0) : tile.get(inner);
        }
        return pitch;
    }

    public int tileElements() {
        return tilePitch(tile.size());
    }

    /** How far outside a GPU group's tile, in elements, the reads of the cells at its edge can fall. */
    public int tileOverhang(List<Integer> reach) {
        int overhang = representation.elements(reach.get(0));
        for (int axis = 1; axis < tile.size(); axis++) {
            overhang += reach.get(axis) * tilePitch(axis);
        }
        return overhang;
    }

    Tiling withTile(List<Integer> other) {
        return new Tiling(representation, rows, rowAxis, other);
    }
}

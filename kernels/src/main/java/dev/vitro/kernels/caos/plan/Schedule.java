package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.DeviceInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/**
 * How a time step is computed.
 *
 * @param style the kind of device that the kernels are shaped for; any device can run either
 * @param steps the most time steps that one launch makes; with 0, each section is a launch
 * @param lockstep whether a launch makes its steps one after another over the whole grid, and not fused in tiles
 * @param rows the rows that a work item updates together, sharing what they read
 * @param rowAxis along which those lie
 * @param tile the most cells along each axis that a work item (CPU) or a group (GPU, margins included) takes at once
 */
public record Schedule(
        Representation representation,
        DeviceInfo.Kind style,
        int steps,
        boolean lockstep,
        int rows,
        int rowAxis,
        List<Integer> tile) {
    public boolean isFused() {
        return steps > 0 && !lockstep;
    }

    public boolean isGpu() {
        return style == DeviceInfo.Kind.GPU;
    }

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

    Schedule withTile(List<Integer> other) {
        return new Schedule(representation, style, steps, lockstep, rows, rowAxis, other);
    }

    /** A GPU group's work items along an axis. */
    public int threads(int axis) {
        return tile.get(axis) / (axis == 0 ? representation.cellsPerElement() : rows(axis));
    }

    /** The work items of a group, in every kernel. */
    public int groupSize() {
        int size = 1;
        for (int axis = 0; isGpu() && axis < tile.size(); axis++) {
            size *= threads(axis);
        }
        return size;
    }

    /** A distance along an axis, rounded up to whole elements, in cells. */
    public int margin(int axis, int cells) {
        return axis == 0 ? representation.elements(cells) << representation.shift() : cells;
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

    /** How far outside a GPU group's tile, in elements, the reads of the cells at its rim can fall. */
    public int tileOverhang(List<Integer> reach) {
        int overhang = representation.elements(reach.get(0));
        for (int axis = 1; axis < tile.size(); axis++) {
            overhang += reach.get(axis) * tilePitch(axis);
        }
        return overhang;
    }

    /** In the form that {@code --schedule} takes. */
    @Override
    public String toString() {
        return representation + "," + style.name().toLowerCase(Locale.ROOT)
                + (lockstep ? ",lockstep" : ",steps=" + steps) + ",rows=" + rows;
    }
}

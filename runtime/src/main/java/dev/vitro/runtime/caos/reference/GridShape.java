package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Box;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;

/** The shape of the grid: cells are numbered with the first axis fastest, and placed by positions counted from 0. */
final class GridShape {
    private final Setup setup;
    private final Map<Symbol.Attribute, Integer> firstFields = new IdentityHashMap<>();
    private final int fields;

    GridShape(Setup setup) {
        this.setup = setup;
        int count = 0;
        for (Symbol.Attribute attribute : setup.program().attributes()) {
            firstFields.put(attribute, count);
            count += attribute.elements();
        }
        fields = count;
    }

    int fields() {
        return fields;
    }

    int field(Symbol.Attribute attribute, int element) {
        return firstFields.get(attribute) + element;
    }

    int cells() {
        return setup.extents().stream().reduce(1, Math::multiplyExact);
    }

    /** The position of the cell with a number. */
    int[] position(int number) {
        return position(Box.whole(setup.extents()), number);
    }

    /** The position of a box's nth cell. */
    static int[] position(Box box, int nth) {
        int[] position = new int[box.rank()];
        int rest = nth;
        for (int axis = 0; axis < position.length; axis++) {
            position[axis] = box.start(axis) + rest % box.extent(axis);
            rest /= box.extent(axis);
        }
        return position;
    }

    /** Wraps along cyclic axes; along a static one, the result may lie beyond an edge. */
    int[] neighbour(int[] position, Value.Direction direction) {
        int[] moved = new int[position.length];
        for (int axis = 0; axis < moved.length; axis++) {
            long along = (long) position[axis] + direction.along(axis);
            moved[axis] = setup.program().axes().get(axis).cyclic()
                    ? Math.floorMod(along, setup.extents().get(axis))
                    : (int) Math.min(along, Integer.MAX_VALUE);
        }
        return moved;
    }

    /** The cell whose attributes are read in a direction, which beyond a mirror is one within the grid. */
    int[] seen(int[] position, Value.Direction direction) {
        int[] seen = neighbour(position, direction);
        Arrays.setAll(
                seen,
                axis -> setup.program()
                        .axes()
                        .get(axis)
                        .reflected(seen[axis], setup.extents().get(axis)));
        return seen;
    }

    /** The number of the cell at a position, or -1 for a boundary cell. */
    int number(int[] position) {
        int number = 0;
        for (int axis = position.length - 1; axis >= 0; axis--) {
            int extent = setup.extents().get(axis);
            if (position[axis] < 0 || position[axis] >= extent) {
                return -1;
            }
            number = number * extent + position[axis];
        }
        return number;
    }

    boolean isBeyond(int[] position, Program.Edge edge) {
        return edge.upper() ? position[edge.axis()] >= setup.extents().get(edge.axis()) : position[edge.axis()] < 0;
    }
}

package dev.vitro.runtime.caos.engine;

import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Shape;
import java.nio.ByteBuffer;

/** The values of a box's cells, {@code size} bytes each, in order from the start of a buffer. */
public record CellBytes(Box box, int size, ByteBuffer bytes) {
    /** A box with the second axis that kernels add to a line of cells, which leaves the cells' order as it is. */
    public static Box padded(Box box) {
        return new Box(Shape.padded(box.start(), 0), Shape.padded(box.extents(), 1));
    }

    /** Copies the cells that both boxes have. */
    public void copyTo(CellBytes target) {
        box.meet(target.box).ifPresent(shared -> copyTo(shared, target));
    }

    /** Copies some of them. */
    public void copyTo(Box part, CellBytes target) {
        int length = part.extent(0) * size;
        for (int row = 0, rows = (int) (part.cells() / part.extent(0)); row < rows; row++) {
            target.bytes.put(target.startOf(part, row), bytes, startOf(part, row), length);
        }
    }

    /** The same values with the axes in reverse order, in another buffer. */
    public CellBytes transposedIn(ByteBuffer other) {
        int width = box.extent(0);
        int rows = (int) (box.cells() / width);
        for (int row = 0; row < rows; row++) {
            int to = 0;
            for (int axis = 1, rest = row; axis < box.rank(); rest /= box.extent(axis++)) {
                to = to * box.extent(axis) + rest % box.extent(axis);
            }
            for (int from = row * width; from < (row + 1) * width; from++, to += rows) {
                switch (size) {
                    case Byte.BYTES -> other.put(to, bytes.get(from));
                    case Integer.BYTES -> other.putInt(to * size, bytes.getInt(from * size));
                    default -> other.putLong(to * size, bytes.getLong(from * size));
                }
            }
        }
        return new CellBytes(box.transposed(), size, other);
    }

    /** The byte at which a row of a part of the box starts. */
    private int startOf(Box part, int row) {
        int cell = part.start(0) - box.start(0);
        int pitch = 1;
        for (int axis = 1, rest = row; axis < box.rank(); rest /= part.extent(axis++)) {
            pitch *= box.extent(axis - 1);
            cell += (part.start(axis) + rest % part.extent(axis) - box.start(axis)) * pitch;
        }
        return cell * size;
    }
}

package dev.vitro.runtime.caos.device;

import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.caos.InitialState;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Moves values between the host, where a box's cells lie together, and the blocks that the box meets. */
final class Staging {
    static final int BYTES = 16 << 20;

    /** A part of a box within one block. On the device its rows are widened to {@code width} cells, starting {@code skipped} early. */
    private record Piece(Block block, Box box, int skipped, int width) {
        int rows() {
            return (int) (box.cells() / box.extent(0));
        }
    }

    private final Plan plan;
    private final List<Block> blocks;
    private ByteBuffer onHost = Buffer.onHost(0);

    Staging(Plan plan, List<Block> blocks) {
        this.plan = plan;
        this.blocks = blocks;
    }

    /** Has a kernel stage a value of some bytes for each cell of a box, and appends them. */
    void read(String kernel, Box box, int bytes, ByteBuffer into, Moment moment) {
        Box whole = padded(box);
        for (Piece piece : pieces(whole, bytes)) {
            int size = piece.rows() * piece.width * bytes;
            Buffer staged = piece.block.worker().staging(size);
            piece.block.visit(kernel, piece.box, staged, moment);
            ByteBuffer rows = host(size);
            staged.read(0, rows);
            for (int row = 0; row < piece.rows(); row++) {
                into.put(
                        into.position() + offset(whole, piece.box, row) * bytes,
                        rows,
                        (row * piece.width + piece.skipped) * bytes,
                        piece.box.extent(0) * bytes);
            }
        }
        into.position(into.position() + (int) box.cells() * bytes);
    }

    /** Stages a field's values for a kernel that stores them. */
    void load(String kernel, InitialState.Values values, int bytes, Moment moment) {
        Box grid = Box.whole(plan.dataflow().setup().extents());
        ByteBuffer dense = Buffer.onHost((int) Math.min(BYTES, grid.cells() * bytes));
        for (Box slab : grid.slabs(BYTES / bytes)) {
            Box whole = padded(slab);
            List<Piece> pieces = pieces(whole, bytes);
            if (!pieces.isEmpty()) {
                values.read(slab, dense.clear());
            }
            for (Piece piece : pieces) {
                ByteBuffer rows = host(piece.rows() * piece.width * bytes);
                for (int row = 0; row < piece.rows(); row++) {
                    rows.put(
                            (row * piece.width + piece.skipped) * bytes,
                            dense,
                            offset(whole, piece.box, row) * bytes,
                            piece.box.extent(0) * bytes);
                }
                Buffer staged = piece.block.worker().staging(rows.remaining());
                staged.write(0, rows);
                piece.block.visit(kernel, piece.box, staged, moment);
            }
        }
    }

    private static Box padded(Box box) {
        return new Box(Shape.padded(box.start(), 0), Shape.padded(box.extents(), 1));
    }

    private List<Piece> pieces(Box box, int bytes) {
        int alignment = plan.layout().alignment();
        List<Piece> pieces = new ArrayList<>();
        for (Block block : blocks) {
            box.meet(block.box()).ifPresent(shared -> {
                long most = Math.max(1, (long) BYTES / bytes * shared.extent(0) / (shared.extent(0) + 2L * alignment));
                for (Box part : shared.slabs(most)) {
                    int skipped = part.start(0) % alignment;
                    pieces.add(
                            new Piece(block, part, skipped, (int) Layout.roundUp(skipped + part.extent(0), alignment)));
                }
            });
        }
        return pieces;
    }

    /** The cells of a box that come before a row of a part of it. */
    private static int offset(Box box, Box part, int row) {
        int offset = part.start(0) - box.start(0);
        int pitch = 1;
        int rest = row;
        for (int axis = 1; axis < box.rank(); axis++) {
            pitch *= box.extent(axis - 1);
            offset += (part.start(axis) + rest % part.extent(axis) - box.start(axis)) * pitch;
            rest /= part.extent(axis);
        }
        return offset;
    }

    private ByteBuffer host(int bytes) {
        if (onHost.capacity() < bytes) {
            onHost = Buffer.onHost(bytes);
        }
        return onHost.clear().limit(bytes);
    }
}

package dev.vitro.runtime.caos.blocks;

import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.caos.engine.CellBytes;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Moves values between the host, where a box's cells lie together, and the blocks that the box meets. */
public final class Staging {
    static final int BYTES = 16 << 20;

    /** A part of a box within one block. On the device it is {@code widened} to the layout's alignment. */
    private record Piece(GridBlock block, Box box, Box widened) {}

    private final Plan plan;
    private final List<GridBlock> blocks;
    private final HostMemory onHost = new HostMemory();

    public Staging(Plan plan, List<GridBlock> blocks) {
        this.plan = plan;
        this.blocks = blocks;
    }

    /** Has a kernel stage a value of some bytes for each cell of a box, and appends them. */
    public void read(String kernel, Box box, int bytes, ByteBuffer into, LaunchState state) {
        CellBytes all = new CellBytes(CellBytes.padded(box), bytes, into.slice());
        for (Piece piece : pieces(all)) {
            CellBytes rows = rows(piece, bytes);
            Buffer staged = piece.block.workspace().staging(rows.bytes().capacity());
            piece.block.visit(kernel, piece.box, staged, state);
            staged.read(0, rows.bytes());
            rows.copyTo(piece.box, all);
        }
        into.position(into.position() + (int) box.cells() * bytes);
    }

    /** Stages some of a field's values for a kernel that stores them. */
    public void load(String kernel, CellBytes cells, LaunchState state) {
        CellBytes all = new CellBytes(CellBytes.padded(cells.box()), cells.size(), cells.bytes());
        for (Piece piece : pieces(all)) {
            CellBytes rows = rows(piece, cells.size());
            all.copyTo(rows);
            Buffer staged = piece.block.workspace().staging(rows.bytes().capacity());
            staged.write(0, rows.bytes());
            piece.block.visit(kernel, piece.box, staged, state);
        }
    }

    private CellBytes rows(Piece piece, int bytes) {
        return new CellBytes(piece.widened, bytes, onHost.of((int) piece.widened.cells() * bytes));
    }

    private List<Piece> pieces(CellBytes cells) {
        int alignment = plan.layout().alignment();
        List<Piece> pieces = new ArrayList<>();
        for (GridBlock block : blocks) {
            cells.box().meet(block.box()).ifPresent(shared -> {
                long most = Math.max(
                        1, (long) BYTES / cells.size() * shared.extent(0) / (shared.extent(0) + 2L * alignment));
                for (Box part : shared.slabs(most)) {
                    int skipped = part.start(0) % alignment;
                    pieces.add(new Piece(block, part, part.along(0, part.start(0) - skipped, (int)
                            Layout.roundUp(skipped + part.extent(0), alignment))));
                }
            });
        }
        return pieces;
    }
}

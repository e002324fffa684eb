package dev.vitro.runtime.caos.sequential;

import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.TurnKernels;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.TurnPlan;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.caos.blocks.Workspace;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.KernelArguments;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntToLongFunction;

/** The planes of a block's window, and their way in and out. */
final class WindowCells {
    /** The bytes that one work item copies. */
    private static final int CPU_PIECE = 1 << 16;

    private static final int GPU_PIECE = 16;

    /** The cells of a box in a buffer: the first one's byte, and the bytes to the next along each axis. */
    private record Strided(Buffer buffer, long start, IntToLongFunction pitch) {}

    private final TurnPlan plan;
    private final GridBlock block;
    private final Storage planes;
    private Window window;

    WindowCells(SharedStorage shared, GridBlock block) {
        plan = shared.plan;
        this.block = block;
        planes = shared.storage("planes");
    }

    /** Takes on a shape, and copies in what the block has of it. */
    void open(Window shape, LaunchState state) {
        window = shape;
        planes.reserve(room() * plan.cellBytes());
        for (Window.Piece piece : window.piecesOf(block.box())) {
            plan.planes().forEach(plane -> copy(inBlock(plane, piece, state), inWindow(plane, piece), plane, piece));
        }
    }

    void bind(KernelArguments arguments) {
        arguments.set(TurnKernels.FIELDS, planes.buffer()).set(TurnKernels.CELL_ROOM, room());
    }

    /** The block's cells for another's window. */
    ByteBuffer export(List<Window.Piece> pieces, LaunchState state) {
        ByteBuffer bytes = ByteBuffer.allocate(bytes(pieces));
        Buffer staged = block.workspace().staging(bytes.capacity());
        eachPacked(pieces, staged, (plane, piece, packed) -> copy(inBlock(plane, piece, state), packed, plane, piece));
        staged.read(0, bytes);
        return bytes;
    }

    /** Takes what another block has exported. */
    void receive(List<Window.Piece> pieces, ByteBuffer bytes) {
        Buffer staged = block.workspace().staging(bytes.remaining());
        staged.write(0, bytes);
        eachPacked(pieces, staged, (plane, piece, packed) -> copy(packed, inWindow(plane, piece), plane, piece));
    }

    /** Gives the block its new cells. */
    void store(LaunchState state) {
        Window.Piece own = window.own();
        plan.written().forEach(plane -> copy(inWindow(plane, own), inBlock(plane, own, state), plane, own));
    }

    private interface PackedUse {
        void accept(Plane plane, Window.Piece piece, Strided packed);
    }

    private void eachPacked(List<Window.Piece> pieces, Buffer buffer, PackedUse use) {
        long start = 0;
        for (Plane plane : plan.planes()) {
            int bytes = plane.element().bytes();
            for (Window.Piece piece : pieces) {
                use.accept(
                        plane,
                        piece,
                        new Strided(
                                buffer,
                                start,
                                axis -> piece.inGrid().firstAxes(axis).cells() * bytes));
                start += piece.inGrid().cells() * bytes;
            }
        }
    }

    private int bytes(List<Window.Piece> pieces) {
        return Margins.messageBytes(
                plan, pieces.stream().mapToLong(piece -> piece.inGrid().cells()).sum() * plan.cellBytes());
    }

    private long room() {
        return Layout.roundUp(window.box().cells(), 128) + 64;
    }

    private Strided inWindow(Plane plane, Window.Piece piece) {
        int bytes = plane.element().bytes();
        return new Strided(
                planes.buffer(),
                room() * plan.bytesBefore(plane) + window.index(piece.inWindow()) * bytes,
                axis -> window.pitch(axis) * bytes);
    }

    private Strided inBlock(Plane plane, Window.Piece piece, LaunchState state) {
        Layout layout = plan.plan().layout();
        int bytes = plane.element().bytes();
        long start = layout.offset(plane, state.parity(), plan.number());
        for (int axis = 0; axis < block.box().rank(); axis++) {
            start += (piece.inGrid().start(axis)
                            - layout.origin(axis, block.box().start(axis)))
                    * layout.pitch(axis)
                    * bytes;
        }
        return new Strided(block.cells(), start, axis -> layout.pitch(axis) * bytes);
    }

    /** One launch copies along three axes. */
    private void copy(Strided from, Strided to, Plane plane, Window.Piece piece) {
        Box box = piece.inGrid();
        int slices = box.rank() > 2 ? box.extent(2) : 1;
        long bytes = (long) box.extent(0) * plane.element().bytes();
        int share = plan.plan().schedule().threading().grain(CPU_PIECE, GPU_PIECE);
        for (long volume = 0; volume < box.cells() / box.extent(0) / box.extent(1) / slices; volume++) {
            Kernel kernel = block.workspace().kernel(TurnKernels.Helper.COPY_ROWS.kernel());
            for (Strided side : List.of(from, to)) {
                long start = side.start;
                long rest = volume;
                for (int axis = 3; axis < box.rank(); rest /= box.extent(axis++)) {
                    start += rest % box.extent(axis) * side.pitch.applyAsLong(axis);
                }
                kernel.with(side.buffer)
                        .with(start)
                        .with(side.pitch.applyAsLong(1))
                        .with(side.pitch.applyAsLong(2));
            }
            kernel.with(bytes)
                    .with(box.extent(1))
                    .with(slices)
                    .with(share)
                    .launchUpTo(((bytes - 1) / share + 1) * box.extent(1) * slices, Workspace.USUAL_GROUP);
        }
    }
}

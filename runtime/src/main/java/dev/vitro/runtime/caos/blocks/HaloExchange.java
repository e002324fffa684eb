package dev.vitro.runtime.caos.blocks;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Overlap;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Step;
import dev.vitro.kernels.caos.plan.Threading;
import dev.vitro.kernels.caos.plan.Transfer;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Queue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Fills the halos of some planes in every block, an axis at a time. The cyclic wrap, the blocks of one device, those of
 * several and those of other ranks are all the same copies; between devices they pass through a packed message.
 * A slice spans all that is stored along the other axes, so any order of the axes fills the corners. Those that overlap
 * the launch come first, and the others find it complete.
 */
public final class HaloExchange implements AutoCloseable {
    private static final int SPAN_LONGS = 5;
    private static final int CPU_ROWS = 32;
    private static final int CPU_PIECE_BITS = 1 << 16;

    /** Where the first of some slices lies in a buffer, and how far on in the next row, in bits. */
    private record Place(long first, long pitch) {}

    /** Bits to copy in each row. */
    private record Span(Place source, Place target, long bits) {}

    /** A launch of the exchange kernel. */
    private record Copy(
            Workspace workspace,
            Buffer source,
            Buffer target,
            Buffer spans,
            int count,
            long rows,
            int rowsEach,
            long pieces,
            long pieceBits) {
        void launch() {
            workspace
                    .kernel(CaosKernels.EXCHANGE)
                    .with(source)
                    .with(target)
                    .with(spans)
                    .with(count)
                    .with(rows)
                    .with(rowsEach)
                    .with(pieces)
                    .with(pieceBits)
                    .launchUpTo(((rows - 1) / rowsEach + 1) * pieces, Workspace.USUAL_GROUP);
        }
    }

    /** One end of a message: what packs or unpacks it, and its bytes on the host. */
    private record End(Copy copy, ByteBuffer bytes) {
        Queue queue() {
            return copy.workspace.queue();
        }
    }

    /** The messages of {@code packs} go to {@code unpacks}: through shared bytes within a rank, else as sends and receives. */
    private static final class Phase {
        final int axis;
        final List<Copy> copies = new ArrayList<>();
        final List<End> packs = new ArrayList<>();
        final List<End> unpacks = new ArrayList<>();
        final List<Communicator.Message> sends = new ArrayList<>();
        final List<Communicator.Message> receives = new ArrayList<>();
        /** Those that pack or unpack. */
        final Set<Queue> queues = new LinkedHashSet<>();

        Phase(int axis) {
            this.axis = axis;
        }
    }

    private final Plan plan;
    private final GridBlocks blocks;
    private final Threading threading;
    private final List<Phase> phases = new ArrayList<>();
    private final List<Buffer> buffers = new ArrayList<>();

    /** As deep as launches of so many time steps read. */
    public HaloExchange(Plan plan, GridBlocks blocks, Step.Exchange step, int parity, int steps) {
        this(plan, blocks, step.planes(), plane -> plan.layout().offset(plane, parity, step.sectionsDone()), steps);
    }

    /** The same for the copies of some planes that start at these bytes. */
    public HaloExchange(Plan plan, GridBlocks blocks, List<Plane> filled, ToLongFunction<Plane> offset, int steps) {
        Map<Plane, Long> planes = new LinkedHashMap<>();
        filled.forEach(plane -> planes.put(plane, offset.applyAsLong(plane)));
        this.plan = plan;
        this.blocks = blocks;
        threading = plan.schedule().threading();
        Set<Integer> axes = new LinkedHashSet<>(plan.overlap().axes());
        IntStream.range(0, plan.shape().rank()).forEach(axes::add);
        for (int axis : axes) {
            Phase phase = new Phase(axis);
            int depth = plan.halo(axis, steps);
            for (Transfer transfer : Transfer.along(axis, plan.partition(), depth, plan.boundary(axis))) {
                Optional<GridBlock> from = blocks.numbered(transfer.from());
                Optional<GridBlock> to = blocks.numbered(transfer.to());
                if (from.isPresent()
                        && to.isPresent()
                        && from.get().workspace() == to.get().workspace()) {
                    phase.copies.add(copy(
                            axis,
                            from.get().workspace(),
                            from.get().cells(),
                            to.get().cells(),
                            spans(axis, planes, transfer)));
                } else if (from.isPresent() || to.isPresent()) {
                    addMessage(phase, axis, transfer, spans(axis, planes, transfer));
                }
            }
            Stream.concat(phase.packs.stream(), phase.unpacks.stream()).forEach(end -> phase.queues.add(end.queue()));
            phases.add(phase);
        }
    }

    /** For planes that have been written already. */
    public void run() {
        overlap(share -> {});
    }

    /** Has {@code launch} queue each share of {@link Overlap#split} in turn, and exchanges what they write meanwhile. */
    public void overlap(IntConsumer launch) {
        launch.accept(0);
        for (int i = 0; i < phases.size(); i++) {
            Phase phase = phases.get(i);
            int share = i + 1;
            phase.packs.forEach(pack -> pack.copy.launch());
            if (i >= plan.overlap().axes().size()) {
                sendInQueue(phase, () -> {});
            } else if (threading.copiesBesideKernels()) {
                sendBesideQueue(phase, () -> launch.accept(share));
            } else {
                sendInQueue(phase, () -> launch.accept(share));
            }
            phase.unpacks.forEach(unpack -> unpack.copy.launch());
        }
    }

    /** A CPU copies with the cores that compute, so its messages leave before it takes on more. */
    private void sendInQueue(Phase phase, Runnable meanwhile) {
        phase.queues.forEach(Queue::flush);
        phase.packs.forEach(pack -> pack.copy.target.read(0, pack.bytes));
        Communicator.Pending travelling = blocks.ranks().start(phase.sends, phase.receives);
        queueLocalWork(phase, meanwhile);
        travelling.await();
        phase.unpacks.forEach(unpack -> unpack.copy.source.write(0, unpack.bytes));
    }

    /** A GPU's copies to and from the host run beside its kernels. */
    private void sendBesideQueue(Phase phase, Runnable meanwhile) {
        phase.queues.forEach(queue -> queue.side().catchUp());
        queueLocalWork(phase, meanwhile);
        phase.packs.forEach(pack -> pack.queue().side().read(pack.copy.target, pack.bytes));
        blocks.ranks().start(phase.sends, phase.receives).await();
        phase.unpacks.forEach(unpack -> unpack.queue().side().write(unpack.copy.source, unpack.bytes));
    }

    private static void queueLocalWork(Phase phase, Runnable meanwhile) {
        phase.copies.forEach(Copy::launch);
        meanwhile.run();
        phase.queues.forEach(Queue::flush);
    }

    @Override
    public void close() {
        buffers.forEach(Buffer::close);
    }

    private List<Span> spans(int axis, Map<Plane, Long> planes, Transfer transfer) {
        Layout layout = plan.layout();
        int from = layout.origin(axis, plan.partition().block(transfer.from()).start(axis));
        int to = layout.origin(axis, plan.partition().block(transfer.to()).start(axis));
        List<Span> spans = new ArrayList<>();
        planes.forEach((plane, offset) -> {
            long slice = layout.sliceBits(plane, axis);
            long pitch = layout.sliceBits(plane, axis + 1);
            for (Transfer.Run run : transfer.runs()) {
                spans.add(new Span(
                        new Place(offset * Byte.SIZE + (run.source() - from) * slice, pitch),
                        new Place(offset * Byte.SIZE + (run.target() - to) * slice, pitch),
                        run.length() * slice));
            }
        });
        return spans;
    }

    /** Adds those ends of a message that this rank holds. */
    private void addMessage(Phase phase, int axis, Transfer transfer, List<Span> spans) {
        List<Span> packing = new ArrayList<>();
        List<Span> unpacking = new ArrayList<>();
        long bits = 0;
        for (Span span : spans) {
            Place packed = new Place(bits, Layout.roundUp(span.bits, Integer.SIZE));
            packing.add(new Span(span.source, packed, span.bits));
            unpacking.add(new Span(packed, span.target, span.bits));
            bits += packed.pitch * rows(axis);
        }
        if (bits / Byte.SIZE > Integer.MAX_VALUE) {
            throw VitroException.refused(Diagnostic.error(
                            "the halo between two parts of the grid is larger than the 2 GiB that a message may be")
                    .withHelp("cut more of the axes with --psizes"));
        }
        ByteBuffer bytes = Buffer.onHost((int) (bits / Byte.SIZE));
        blocks.numbered(transfer.from())
                .ifPresentOrElse(
                        from -> phase.packs.add(new End(
                                copy(
                                        axis,
                                        from.workspace(),
                                        from.cells(),
                                        allocate(from.workspace(), bytes.capacity()),
                                        packing),
                                bytes)),
                        () -> phase.receives.add(new Communicator.Message(blocks.rankOf(transfer.from()), bytes)));
        blocks.numbered(transfer.to())
                .ifPresentOrElse(
                        to -> phase.unpacks.add(new End(
                                copy(
                                        axis,
                                        to.workspace(),
                                        allocate(to.workspace(), bytes.capacity()),
                                        to.cells(),
                                        unpacking),
                                bytes)),
                        () -> phase.sends.add(new Communicator.Message(blocks.rankOf(transfer.to()), bytes)));
    }

    private Copy copy(int axis, Workspace workspace, Buffer source, Buffer target, List<Span> spans) {
        ByteBuffer table = Buffer.onHost(spans.size() * SPAN_LONGS * Long.BYTES);
        long longest = 0;
        for (Span span : spans) {
            table.putLong(span.source.first)
                    .putLong(span.source.pitch)
                    .putLong(span.target.first)
                    .putLong(span.target.pitch)
                    .putLong(span.bits);
            longest = Math.max(longest, span.bits);
        }
        Buffer onDevice = allocate(workspace, table.capacity());
        onDevice.write(0, table.flip());
        // Runs along the first axis need not start on a word, so one work item takes all of a row.
        long piece = axis == 0 ? longest : threading.grain(CPU_PIECE_BITS, Integer.SIZE);
        return new Copy(
                workspace,
                source,
                target,
                onDevice,
                spans.size(),
                rows(axis),
                axis > 0 ? 1 : threading.grain(CPU_ROWS, 1),
                (longest - 1) / piece + 1,
                piece);
    }

    private long rows(int axis) {
        return plan.layout().pitch(plan.shape().rank()) / plan.layout().pitch(axis + 1);
    }

    private Buffer allocate(Workspace workspace, long bytes) {
        buffers.add(workspace.queue().allocate(bytes));
        return buffers.get(buffers.size() - 1);
    }
}

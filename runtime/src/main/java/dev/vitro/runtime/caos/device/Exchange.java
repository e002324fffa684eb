package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Transfer;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Queue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Fills the halos of some planes in every block, an axis at a time. The cyclic wrap, the blocks of one device, those of
 * several and those of other ranks are all the same copies; between devices they pass through a packed message.
 * A slice spans all that is stored along the other axes, so any order of the axes fills the corners. Those that overlap
 * the launch come first, and the others find it complete.
 */
final class Exchange implements AutoCloseable {
    /** For planes that have been written already. */
    static final IntConsumer NO_LAUNCH = stage -> {};

    private static final int GROUP = 64;
    private static final int JOB_LENGTH = 5;
    private static final int CPU_ROWS = 32;
    private static final long CPU_PIECE_BITS = 1 << 16;

    /** Where the first of some slices lies in a buffer, and how far on in the next row, in bits. */
    private record Place(long first, long pitch) {}

    private record Job(Place source, Place target, long bits) {}

    /** A launch of the exchange kernel. */
    private record Copy(
            Worker worker,
            Buffer source,
            Buffer target,
            Buffer jobs,
            int count,
            long rows,
            int rowsEach,
            long pieces,
            long pieceBits) {
        void launch() {
            worker.kernel(CaosKernels.EXCHANGE)
                    .with(source)
                    .with(target)
                    .with(jobs)
                    .with(count)
                    .with(rows)
                    .with(rowsEach)
                    .with(pieces)
                    .with(pieceBits)
                    .launch(((rows - 1) / rowsEach + 1) * pieces, GROUP);
        }
    }

    /** One end of a message: what packs or unpacks it, and its bytes on the host. */
    private record End(Copy copy, ByteBuffer bytes) {
        Queue queue() {
            return copy.worker.queue();
        }
    }

    /** The messages of {@code packs} go to {@code unpacks}: through shared bytes within a rank, else as sends and receives. */
    private static final class Phase {
        final List<Copy> copies = new ArrayList<>();
        final List<End> packs = new ArrayList<>();
        final List<End> unpacks = new ArrayList<>();
        final List<Communicator.Message> sends = new ArrayList<>();
        final List<Communicator.Message> receives = new ArrayList<>();
        /** Those that pack or unpack. */
        final Set<Queue> queues = new LinkedHashSet<>();
    }

    private final Plan plan;
    private final Blocks blocks;
    private final List<Phase> phases = new ArrayList<>();
    private final List<Buffer> buffers = new ArrayList<>();

    /** For launches of {@code steps} steps; {@code planes} has the byte at which each plane's present copy starts. */
    Exchange(Plan plan, Blocks blocks, Map<Plane, Long> planes, int steps) {
        this.plan = plan;
        this.blocks = blocks;
        Set<Integer> axes = new LinkedHashSet<>(blocks.overlappedAxes());
        IntStream.range(0, plan.shape().rank()).forEach(axes::add);
        for (int axis : axes) {
            Phase phase = new Phase();
            int depth = planes.isEmpty() ? 0 : plan.halo(axis, steps);
            for (Transfer transfer : Transfer.along(axis, plan.partition(), depth, plan.boundary(axis))) {
                Optional<Block> from = blocks.numbered(transfer.from());
                Optional<Block> to = blocks.numbered(transfer.to());
                if (from.isPresent()
                        && to.isPresent()
                        && from.get().worker() == to.get().worker()) {
                    phase.copies.add(copy(
                            axis,
                            from.get().worker(),
                            from.get().cells(),
                            to.get().cells(),
                            jobs(axis, planes, transfer)));
                } else if (from.isPresent() || to.isPresent()) {
                    addMessage(phase, axis, transfer, jobs(axis, planes, transfer));
                }
            }
            Stream.concat(phase.packs.stream(), phase.unpacks.stream()).forEach(end -> phase.queues.add(end.queue()));
            phases.add(phase);
        }
    }

    /** Launches the {@link Overlap#stages} of a pass, and exchanges what it writes. */
    void run(IntConsumer stages) {
        stages.accept(0);
        for (int i = 0; i < phases.size(); i++) {
            Phase phase = phases.get(i);
            int stage = i + 1;
            phase.packs.forEach(pack -> pack.copy.launch());
            if (i >= blocks.overlappedAxes().size()) {
                sendInQueue(phase, () -> {});
            } else if (plan.schedule().isGpu()) {
                sendBesideQueue(phase, () -> stages.accept(stage));
            } else {
                sendInQueue(phase, () -> stages.accept(stage));
            }
            phase.unpacks.forEach(unpack -> unpack.copy.launch());
        }
    }

    /** A CPU copies with the cores that compute, so its messages leave before it takes on more. */
    private void sendInQueue(Phase phase, Runnable meanwhile) {
        phase.queues.forEach(Queue::flush);
        phase.packs.forEach(pack -> pack.copy.target.read(0, pack.bytes));
        Communicator.Pending travelling = blocks.ranks().start(phase.sends, phase.receives);
        keepBusy(phase, meanwhile);
        travelling.await();
        phase.unpacks.forEach(unpack -> unpack.copy.source.write(0, unpack.bytes));
    }

    /** A GPU's copies to and from the host run beside its kernels. */
    private void sendBesideQueue(Phase phase, Runnable meanwhile) {
        phase.queues.forEach(queue -> queue.side().catchUp());
        keepBusy(phase, meanwhile);
        phase.packs.forEach(pack -> pack.queue().side().read(pack.copy.target, pack.bytes));
        blocks.ranks().start(phase.sends, phase.receives).await();
        phase.unpacks.forEach(unpack -> unpack.queue().side().write(unpack.copy.source, unpack.bytes));
    }

    private static void keepBusy(Phase phase, Runnable meanwhile) {
        phase.copies.forEach(Copy::launch);
        meanwhile.run();
        phase.queues.forEach(Queue::flush);
    }

    @Override
    public void close() {
        buffers.forEach(Buffer::close);
    }

    private List<Job> jobs(int axis, Map<Plane, Long> planes, Transfer transfer) {
        Layout layout = plan.layout();
        int from = layout.origin(axis, plan.partition().block(transfer.from()).start(axis));
        int to = layout.origin(axis, plan.partition().block(transfer.to()).start(axis));
        List<Job> jobs = new ArrayList<>();
        planes.forEach((plane, offset) -> {
            long slice = layout.sliceBits(plane, axis);
            long pitch = layout.sliceBits(plane, axis + 1);
            for (Transfer.Run run : transfer.runs()) {
                jobs.add(new Job(
                        new Place(offset * Byte.SIZE + (run.source() - from) * slice, pitch),
                        new Place(offset * Byte.SIZE + (run.target() - to) * slice, pitch),
                        run.length() * slice));
            }
        });
        return jobs;
    }

    /** Adds those ends of a message that this rank holds. */
    private void addMessage(Phase phase, int axis, Transfer transfer, List<Job> jobs) {
        List<Job> packing = new ArrayList<>();
        List<Job> unpacking = new ArrayList<>();
        long bits = 0;
        for (Job job : jobs) {
            Place packed = new Place(bits, Layout.roundUp(job.bits, Integer.SIZE));
            packing.add(new Job(job.source, packed, job.bits));
            unpacking.add(new Job(packed, job.target, job.bits));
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
                                        from.worker(),
                                        from.cells(),
                                        allocate(from.worker(), bytes.capacity()),
                                        packing),
                                bytes)),
                        () -> phase.receives.add(new Communicator.Message(blocks.rankOf(transfer.from()), bytes)));
        blocks.numbered(transfer.to())
                .ifPresentOrElse(
                        to -> phase.unpacks.add(new End(
                                copy(axis, to.worker(), allocate(to.worker(), bytes.capacity()), to.cells(), unpacking),
                                bytes)),
                        () -> phase.sends.add(new Communicator.Message(blocks.rankOf(transfer.to()), bytes)));
    }

    private Copy copy(int axis, Worker worker, Buffer source, Buffer target, List<Job> jobs) {
        ByteBuffer table = Buffer.onHost(jobs.size() * JOB_LENGTH * Long.BYTES);
        long longest = 0;
        for (Job job : jobs) {
            table.putLong(job.source.first)
                    .putLong(job.source.pitch)
                    .putLong(job.target.first)
                    .putLong(job.target.pitch)
                    .putLong(job.bits);
            longest = Math.max(longest, job.bits);
        }
        Buffer onDevice = allocate(worker, table.capacity());
        onDevice.write(0, table.flip());
        // Runs along the first axis need not start on a word, so one work item takes all of a row.
        long piece = axis == 0 ? longest : plan.schedule().isGpu() ? Integer.SIZE : CPU_PIECE_BITS;
        return new Copy(
                worker,
                source,
                target,
                onDevice,
                jobs.size(),
                rows(axis),
                plan.schedule().isGpu() || axis > 0 ? 1 : CPU_ROWS,
                (longest - 1) / piece + 1,
                piece);
    }

    private long rows(int axis) {
        return plan.layout().pitch(plan.shape().rank()) / plan.layout().pitch(axis + 1);
    }

    private Buffer allocate(Worker worker, long bytes) {
        buffers.add(worker.queue().allocate(bytes));
        return buffers.get(buffers.size() - 1);
    }
}

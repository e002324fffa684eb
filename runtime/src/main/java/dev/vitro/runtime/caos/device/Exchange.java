package dev.vitro.runtime.caos.device;

import dev.vitro.kernels.caos.emit.Kernels;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Transfer;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Fills the halos of some planes in every block, an axis at a time. The cyclic wrap, the blocks of one device and those
 * of several are all the same copies; between devices they pass through a packed message.
 */
final class Exchange implements AutoCloseable {
    private static final int GROUP = 64;
    private static final int JOB_LENGTH = 5;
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
            long pieces,
            long pieceBits) {
        void launch() {
            worker.kernel(Kernels.EXCHANGE)
                    .with(source)
                    .with(target)
                    .with(jobs)
                    .with(count)
                    .with(rows)
                    .with(pieces)
                    .with(pieceBits)
                    .launch(rows * pieces, GROUP);
        }
    }

    private record Message(Copy pack, ByteBuffer bytes, Copy unpack) {}

    private record Phase(List<Copy> copies, List<Message> messages) {}

    private final Plan plan;
    private final List<Phase> phases = new ArrayList<>();
    private final List<Buffer> buffers = new ArrayList<>();

    /** For launches of {@code steps} steps; {@code planes} has the byte at which each plane's present copy starts. */
    Exchange(Plan plan, List<Block> blocks, Map<Plane, Long> planes, int steps) {
        this.plan = plan;
        for (int axis = 0; axis < plan.shape().rank() && !planes.isEmpty(); axis++) {
            Phase phase = new Phase(new ArrayList<>(), new ArrayList<>());
            for (Transfer transfer :
                    Transfer.along(axis, plan.partition(), plan.halo(axis, steps), plan.boundary(axis))) {
                Block from = blocks.get(transfer.from());
                Block to = blocks.get(transfer.to());
                List<Job> jobs = jobs(axis, planes, from, to, transfer.runs());
                if (from.worker() == to.worker()) {
                    phase.copies.add(copy(axis, from.worker(), from.cells(), to.cells(), jobs));
                } else {
                    phase.messages.add(message(axis, from, to, jobs));
                }
            }
            phases.add(phase);
        }
    }

    void run() {
        for (Phase phase : phases) {
            for (Message message : phase.messages) {
                message.pack.launch();
                message.pack.worker.queue().flush();
            }
            for (Copy copy : phase.copies) {
                copy.launch();
            }
            for (Message message : phase.messages) {
                message.pack.target.read(0, message.bytes);
                message.unpack.source.write(0, message.bytes);
                message.unpack.launch();
            }
        }
    }

    @Override
    public void close() {
        buffers.forEach(Buffer::close);
    }

    private List<Job> jobs(int axis, Map<Plane, Long> planes, Block from, Block to, List<Transfer.Run> runs) {
        Layout layout = plan.layout();
        List<Job> jobs = new ArrayList<>();
        planes.forEach((plane, offset) -> {
            long elementBits = (long) plane.element().bytes() * Byte.SIZE;
            long slice = axis == 0 ? layout.bitsPerCell(plane) : layout.pitch(axis) * elementBits;
            long pitch = layout.pitch(axis + 1) * elementBits;
            for (Transfer.Run run : runs) {
                jobs.add(new Job(
                        new Place(offset * Byte.SIZE + (run.source() - from.origin(axis)) * slice, pitch),
                        new Place(offset * Byte.SIZE + (run.target() - to.origin(axis)) * slice, pitch),
                        run.length() * slice));
            }
        });
        return jobs;
    }

    private Message message(int axis, Block from, Block to, List<Job> jobs) {
        List<Job> packing = new ArrayList<>();
        List<Job> unpacking = new ArrayList<>();
        long bits = 0;
        for (Job job : jobs) {
            Place packed = new Place(bits, Layout.roundUp(job.bits, Integer.SIZE));
            packing.add(new Job(job.source, packed, job.bits));
            unpacking.add(new Job(packed, job.target, job.bits));
            bits += packed.pitch * rows(axis);
        }
        int bytes = Math.toIntExact(bits / Byte.SIZE);
        return new Message(
                copy(axis, from.worker(), from.cells(), allocate(from.worker(), bytes), packing),
                Buffer.onHost(bytes),
                copy(axis, to.worker(), allocate(to.worker(), bytes), to.cells(), unpacking));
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
        return new Copy(worker, source, target, onDevice, jobs.size(), rows(axis), (longest - 1) / piece + 1, piece);
    }

    private long rows(int axis) {
        return plan.layout().pitch(plan.shape().rank()) / plan.layout().pitch(axis + 1);
    }

    private Buffer allocate(Worker worker, long bytes) {
        buffers.add(worker.queue().allocate(bytes));
        return buffers.get(buffers.size() - 1);
    }
}

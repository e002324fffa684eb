package dev.vitro.runtime.caos.device;

import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.opencl.Binary;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.Queue;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A queue on a device, with the program built for it and the scratch memory that its blocks share. */
final class Worker implements AutoCloseable {
    static final int NO_FAULT = Integer.MAX_VALUE;

    /** A fault that a kernel has reported. */
    record Failure(int order, int fault, int timestep, List<Integer> cell) {}

    private final Plan plan;
    private final Queue queue;
    private final Binary binary;
    private final Buffer rings;
    private final Buffer partials;
    private final Buffer faults;
    private final ByteBuffer faultsOnHost;
    private Buffer staging;

    /** Takes over the queue. */
    Worker(Plan plan, Queue queue, Binary binary) {
        this.plan = plan;
        this.queue = queue;
        this.binary = binary;
        rings = queue.allocate(plan.scratchBytes());
        // Stray bits in the margins could be denormal numbers, which are slow on some processors.
        rings.fill(0, rings.bytes(), 0);
        partials = queue.allocate(partialBytes(plan));
        faultsOnHost = Buffer.onHost(Integer.BYTES * (1 + CaosKernels.faultRecords(plan) * recordLength()));
        faults = queue.allocate(faultsOnHost.capacity());
        forgetFaults();
        staging = queue.allocate(0);
    }

    /** The memory that a worker takes beside its blocks. */
    static long bytes(Plan plan) {
        return plan.scratchBytes() + partialBytes(plan) + Staging.BYTES;
    }

    private static long partialBytes(Plan plan) {
        return (long) Long.BYTES * plan.groups() * Probes.mostTotalsOfLaunch(plan);
    }

    Queue queue() {
        return queue;
    }

    Kernel kernel(String name) {
        return binary.kernel(name);
    }

    Binary binary() {
        return binary;
    }

    Buffer rings() {
        return rings;
    }

    Buffer partials() {
        return partials;
    }

    Buffer faults() {
        return faults;
    }

    /** A buffer of at least this size, whose contents last until a larger one is asked for. */
    Buffer staging(long bytes) {
        if (staging.bytes() < bytes) {
            staging.close();
            staging = queue.allocate(bytes);
        }
        return staging;
    }

    void forgetFaults() {
        faults.fill(0, faults.bytes(), NO_FAULT);
    }

    /** Waits for the queue, and gives the earliest fault so far. */
    Optional<Failure> failure() {
        faults.read(0, faultsOnHost);
        int order = faultsOnHost.getInt(0);
        if (order == NO_FAULT) {
            return Optional.empty();
        }
        int[] record = new int[recordLength()];
        faultsOnHost.asIntBuffer().get(1 + order % CaosKernels.faultRecords(plan) * record.length, record);
        int rank = plan.dataflow().setup().program().rank();
        return Optional.of(new Failure(
                order,
                record[0],
                record[1],
                Arrays.stream(record, 2, 2 + rank).boxed().toList()));
    }

    @Override
    public void close() {
        queue.close();
    }

    private int recordLength() {
        return 2 + plan.shape().rank();
    }
}

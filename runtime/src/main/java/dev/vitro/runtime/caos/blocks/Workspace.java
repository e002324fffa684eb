package dev.vitro.runtime.caos.blocks;

import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.emit.TileMap;
import dev.vitro.kernels.caos.emit.Variables;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.opencl.Binary;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.KernelArguments;
import dev.vitro.runtime.opencl.Queue;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A queue on a device, with the program built for it and the scratch memory that its blocks share. */
public final class Workspace {
    public static final int NO_FAULT = Integer.MAX_VALUE;

    /** The preferred group of a kernel whose work items do not cooperate. */
    public static final int USUAL_GROUP = 64;

    /** A fault that a kernel has reported. */
    public record Failure(int order, int fault, int timestep, List<Integer> cell) {}

    private final Plan plan;
    private final Queue queue;
    private final CaosKernels kernels;
    private final Binary binary;
    private final Buffer tables;
    private final Buffer scratch;
    private final Buffer partials;
    private final Buffer faults;
    private final ByteBuffer faultsOnHost;
    private Buffer staging;

    /** Builds the kernels. The queue is the caller's to close if that fails. */
    public Workspace(Plan plan, Queue queue, CaosKernels kernels, boolean fastMath) {
        this.plan = plan;
        this.queue = queue;
        this.kernels = kernels;
        binary = ProgramBuilder.build(queue, kernels, plan, fastMath);
        tables = queue.allocate(kernels.tables().remaining());
        tables.write(0, kernels.tables().duplicate());
        scratch = queue.allocate(plan.scratchBytes());
        // Stray bits in the margins could be denormal numbers, which are slow on some processors.
        scratch.fill(0, scratch.bytes(), 0);
        partials = queue.allocate(partialBytes(plan));
        faultsOnHost = Buffer.onHost(Integer.BYTES * (1 + CaosKernels.faultRecords(plan) * recordLength()));
        faults = queue.allocate(faultsOnHost.capacity());
        forgetFaults();
        staging = queue.allocate(0);
    }

    /** The memory that it takes beside its blocks. */
    public static long bytes(Plan plan) {
        return plan.scratchBytes()
                + partialBytes(plan)
                + Staging.BYTES
                + (plan.quietTiles().isPresent() ? TileMap.of(plan).bytes() : 0);
    }

    private static long partialBytes(Plan plan) {
        return (long) Long.BYTES * plan.groups() * plan.mostTotalsOfLaunch();
    }

    public Queue queue() {
        return queue;
    }

    public Kernel kernel(String name) {
        return binary.kernel(name);
    }

    public Binary binary() {
        return binary;
    }

    public Buffer scratch() {
        return scratch;
    }

    /** It starts with the dataflow's slots. */
    public Buffer tables() {
        return tables;
    }

    public Buffer partials() {
        return partials;
    }

    public CaosKernels kernels() {
        return kernels;
    }

    /** Those that all its blocks' launches have in common. */
    KernelArguments arguments() {
        return new KernelArguments()
                .set(Variables.PARTIALS, partials)
                .set(Variables.FAULTS, faults)
                .set(Variables.TABLES, tables);
    }

    /** A buffer of at least this size, whose contents last until a larger one is asked for. */
    public Buffer staging(long bytes) {
        if (staging.bytes() < bytes) {
            staging.close();
            staging = queue.allocate(bytes);
        }
        return staging;
    }

    /**
     * Folds what the groups of the last launch have found: {@code count} totals, from number {@code first}, for each time step.
     *
     * @param adds whether the results, from this slot on, hold totals already
     */
    public void finish(int groups, int first, int count, int steps, Buffer results, int slot, boolean adds) {
        int size = plan.schedule().groupSize();
        kernel(CaosKernels.FINISH)
                .with(partials)
                .with(groups)
                .with(first)
                .with(count)
                .with(results)
                .with(slot)
                .with(adds ? 1 : 0)
                .launch((long) steps * count * size, size);
    }

    public void forgetFaults() {
        faults.fill(0, faults.bytes(), NO_FAULT);
    }

    /** Waits for the queue, and gives the earliest fault so far. */
    public Optional<Failure> failure() {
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

    private int recordLength() {
        return 2 + plan.shape().rank();
    }
}

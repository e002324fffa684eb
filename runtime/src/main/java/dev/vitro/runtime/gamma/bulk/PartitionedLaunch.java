package dev.vitro.runtime.gamma.bulk;

import static dev.vitro.kernels.gamma.bulk.RadixPartition.COUNT;
import static dev.vitro.kernels.gamma.bulk.RadixPartition.COUNTS;
import static dev.vitro.kernels.gamma.bulk.RadixPartition.DIGIT_BITS;
import static dev.vitro.kernels.gamma.bulk.RadixPartition.FIRST;
import static dev.vitro.kernels.gamma.bulk.RadixPartition.ITEMS;
import static dev.vitro.kernels.gamma.bulk.RadixPartition.PHASE;
import static dev.vitro.kernels.gamma.bulk.RadixPartition.SHARE;
import static dev.vitro.kernels.gamma.bulk.RadixPartition.SHIFT;
import static dev.vitro.kernels.gamma.bulk.RadixPartition.SOURCE;
import static dev.vitro.kernels.gamma.bulk.RadixPartition.TARGET;

import dev.vitro.kernels.gamma.bulk.BulkSchedule;
import dev.vitro.kernels.gamma.bulk.KernelSource;
import dev.vitro.kernels.gamma.bulk.RadixPartition;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Queues the phases of a {@link RadixPartition} kernel, whose own parameters are bound. */
record PartitionedLaunch(BulkDevice device, KernelSource source, KernelArguments arguments) {
    /** Rows in one segment, sorted by their places shifted by {@code shift}, which are below {@code owners}. */
    record Partitioned(Batch rows, int owners, int shift) {}

    /** With scratch memory for the sorted rows. */
    Partitioned partition(Batch rows, int placeBits, int leastShift) {
        long bytes = rows.format().bytes(rows.size());
        return partition(
                rows,
                placeBits,
                leastShift,
                () -> device.scratch(BulkDevice.Scratch.PARTITIONED, bytes),
                () -> device.scratch(BulkDevice.Scratch.HALF_PARTITIONED, bytes));
    }

    /**
     * @param rows in one segment
     * @param leastShift an owner has at least 2 to this power places
     * @param spare for a first pass, if it takes two
     */
    Partitioned partition(Batch rows, int placeBits, int leastShift, Supplier<Buffer> target, Supplier<Buffer> spare) {
        BulkSchedule schedule = device.schedule;
        int worthwhile = BulkDevice.bitsFor(rows.size() / schedule.leastShare());
        int bits = worthwhile < 2
                ? 0
                : Math.max(0, Math.min(placeBits - leastShift, Math.min(worthwhile, schedule.ownerBits())));
        Batch sorted = rows;
        for (int done = 0; done < bits; done += DIGIT_BITS) {
            sorted = sort(sorted, placeBits - bits + done, (done + DIGIT_BITS < bits ? spare : target).get());
        }
        return new Partitioned(sorted, 1 << bits, placeBits - bits);
    }

    void insert(Partitioned partitioned, Buffer target, Buffer reports) {
        bind(partitioned.rows, partitioned.shift, target, reports).set(SHARE, 0);
        launch(RadixPartition.Phase.INSERT, partitioned.owners);
    }

    /** Gives the number of work items. */
    int extract(Batch slots, Buffer target, IntFunction<Buffer> reports) {
        int items = share(slots.size());
        bind(slots, 0, target, reports.apply(items));
        launch(RadixPartition.Phase.EXTRACT, items);
        return items;
    }

    private Batch sort(Batch rows, int shift, Buffer target) {
        int items = share(rows.size());
        Buffer counts = device.scratch(BulkDevice.Scratch.COUNTS, (long) items * Integer.BYTES << DIGIT_BITS);
        bind(rows, shift, target, counts);
        launch(RadixPartition.Phase.COUNT, items);
        device.primitives().scan(counts, items << DIGIT_BITS);
        launch(RadixPartition.Phase.MOVE, items);
        return new Batch(rows.format(), target, 0, rows.size());
    }

    /** A share is worth at least the counters of its digits. Gives the number of work items. */
    private int share(int rows) {
        int items = Math.min(device.schedule.itemsFor(rows), 1 + (rows >> DIGIT_BITS));
        arguments.set(SHARE, (rows + items - 1) / items);
        return items;
    }

    private KernelArguments bind(Batch rows, int shift, Buffer target, Buffer counts) {
        return arguments
                .set(SOURCE, rows.buffer())
                .set(FIRST, rows.firsts()[0])
                .set(COUNT, rows.size())
                .set(SHIFT, shift)
                .set(TARGET, target)
                .set(COUNTS, counts);
    }

    private void launch(RadixPartition.Phase phase, int items) {
        device.launch(
                source, arguments.set(PHASE, phase.ordinal()).set(ITEMS, items), items, device.schedule.shareGroup());
    }
}

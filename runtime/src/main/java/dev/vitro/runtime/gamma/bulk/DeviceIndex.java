package dev.vitro.runtime.gamma.bulk;

import dev.vitro.kernels.gamma.bulk.Index;
import dev.vitro.kernels.gamma.bulk.IndexCode;
import dev.vitro.kernels.gamma.bulk.RowFormat;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import java.util.List;

/** An {@link Index} on the device. It has room for a number of rows, beyond which its relation replaces it. */
final class DeviceIndex {
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;

    final int capacity;

    private final BulkDevice device;
    private final Index index;
    private final int bits;
    private final long multiplier;

    /** The rows, and the buckets. */
    private final List<Buffer> buffers;

    private int size;

    DeviceIndex(BulkDevice device, Index index, long capacity) {
        this.device = device;
        this.index = index;
        long rows = Math.max(1, index.growing() ? capacity * IndexCode.SLACK : capacity);
        BulkDevice.requireRows(rows);
        this.capacity = (int) capacity;
        double span = index.span(device.schema);
        boolean direct = span <= 2.0 * capacity;
        bits = Math.max(1, BulkDevice.bitsFor(direct ? (long) span : capacity / (index.growing() ? 2 : 1)));
        BulkDevice.requireRows(1L << bits);
        multiplier = direct ? 1L << Long.SIZE - bits : GOLDEN;
        long bytes = ((1L << bits) + 1) * Integer.BYTES * (index.growing() ? 2 : 1);
        buffers = device.allocate(device.schema.format(index.table()).bytes(rows), bytes);
        if (index.growing() || capacity == 0) {
            buffers.get(1).fill(0, bytes, 0);
        }
    }

    /** Adds those of the relation's rows that it lacks. Unless it is growing, that is all or none. */
    void update(Batch all) {
        RowFormat format = all.format();
        while (size < all.size()) {
            BulkDevice.Built<IndexCode> built = device.code(index);
            PartitionedLaunch launch =
                    new PartitionedLaunch(device, built.source(), bind(built.code(), new KernelArguments()));
            if (index.growing()) {
                int count = Math.min(all.size() - size, device.schedule.batchRows(format));
                launch.insert(
                        launch.partition(new Batch(format, all.buffer(), size, count), bits, 0),
                        device.unused,
                        device.unused);
                size += count;
            } else {
                List<Buffer> sorted = device.allocate(format.bytes(all.size()));
                launch.insert(
                        launch.partition(all, bits, 0, () -> sorted.get(0), () -> buffers.get(0)),
                        device.unused,
                        device.unused);
                device.free(sorted);
                size = all.size();
            }
        }
    }

    /** Counts rows that a kernel of joins has added. */
    void grewTo(int rows) {
        size = rows;
    }

    KernelArguments bind(IndexCode code, KernelArguments arguments) {
        return arguments
                .set(code.rows, buffers.get(0))
                .set(code.buckets, buffers.get(1))
                .set(code.multiplier, multiplier)
                .set(code.bits, bits);
    }

    void free() {
        device.free(buffers);
    }
}

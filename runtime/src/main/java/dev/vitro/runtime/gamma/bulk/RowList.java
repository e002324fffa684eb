package dev.vitro.runtime.gamma.bulk;

import dev.vitro.kernels.gamma.bulk.RowFormat;
import dev.vitro.runtime.gamma.terms.Batcher;
import dev.vitro.runtime.gamma.terms.Terms;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/** Rows that lie one after another on the device, and keep their numbers until some are consumed. */
final class RowList {
    private static final int ALIVE = 0x01010101;

    private final BulkDevice device;
    private final RowFormat format;
    private List<Buffer> rows = List.of();

    /** While a rule consumes them, a byte for each that says whether it is still there. */
    private List<Buffer> alive = List.of();

    private int count;
    private int consumed;

    RowList(BulkDevice device, RowFormat format) {
        this.device = device;
        this.format = format;
    }

    int terms() {
        return count - consumed;
    }

    /** With any that have been consumed. */
    Batch all() {
        return range(0, count);
    }

    Batch range(int first, int size) {
        return new Batch(format, rows.isEmpty() ? device.unused : rows.get(0), first, size);
    }

    /** Drops the last rows, or counts those that a kernel has written after them. */
    void resize(int size) {
        count = size;
    }

    void reserve(long more) {
        long capacity = rows.isEmpty() ? 0 : rows.get(0).bytes() / format.bytes(1);
        if (count + more > capacity) {
            BulkDevice.requireRows(count + more);
            List<Buffer> larger =
                    device.allocate(format.bytes(Math.max(count + more, Math.min(2L * count, BulkDevice.MOST_ROWS))));
            all().copy(device, larger.get(0), 0);
            device.free(rows);
            rows = larger;
        }
    }

    /** It must have room. */
    void add(Batch batch) {
        batch.copy(device, all().buffer(), count);
        count += batch.size();
    }

    void beginConsuming() {
        alive = device.allocate(count + 3L & -Integer.BYTES);
        alive.get(0).fill(0, alive.get(0).bytes(), ALIVE);
    }

    /** @param numbers those of some rows */
    void consume(Batch numbers) {
        consumed += numbers.size();
        if (consumed < count) {
            device.shared()
                    .kernel("clear_listed")
                    .with(numbers.joined(device, BulkDevice.Scratch.JOINED).buffer())
                    .with(numbers.size())
                    .with(alive.get(0))
                    .launchUpTo(numbers.size(), device.schedule.group());
        }
    }

    /** Moves the rows that are left together, and says whether any has gone. */
    boolean endConsuming() {
        boolean changed = consumed > 0;
        if (changed && terms() > 0) {
            List<Buffer> lists = device.allocate((count + 1L) * Integer.BYTES, (long) terms() * Integer.BYTES);
            device.primitives().select(alive.get(0), 0, 1, count, lists.get(0), lists.get(1));
            for (int first = 0; first < terms(); first += device.schedule.batchRows(format)) {
                int size = Math.min(device.schedule.batchRows(format), terms() - first);
                Buffer gathered = device.scratch(BulkDevice.Scratch.JOINED, format.bytes(size));
                device.shared()
                        .kernel("gather_rows")
                        .with(rows.get(0))
                        .with(lists.get(1))
                        .with(first)
                        .with(size)
                        .with(format.width())
                        .with(gathered)
                        .launchUpTo(size, device.schedule.group());
                new Batch(format, gathered, 0, size).copy(device, rows.get(0), first);
            }
            device.free(lists);
        }
        count = terms();
        consumed = 0;
        device.free(alive);
        alive = List.of();
        return changed;
    }

    void stream(Consumer<Terms> sink) {
        for (int first = 0; first < count && terms() > 0; first += Batcher.ROWS) {
            int size = Math.min(Batcher.ROWS, count - first);
            byte[] flags = new byte[consumed == 0 ? 0 : size];
            for (Buffer buffer : alive) {
                buffer.read(first, ByteBuffer.wrap(flags));
            }
            sink.accept(RowTransfers.read(device, range(first, size), row -> consumed == 0 || flags[row] != 0));
        }
    }

    void clear() {
        device.free(rows);
        device.free(alive);
        rows = List.of();
        alive = List.of();
        count = 0;
        consumed = 0;
    }
}

package dev.vitro.runtime.gamma.device;

import dev.vitro.kernels.gamma.ControlBlock;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.Layout;
import dev.vitro.kernels.gamma.Parameters;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Table;
import dev.vitro.runtime.format.Counts;
import dev.vitro.runtime.gamma.engine.Capacity;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.Result;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import dev.vitro.runtime.opencl.Queue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** The tables on a device, and the host's copy of the control block that describes them. */
final class Store {
    private static final int MOST_CAPACITY_BITS = 30;

    final Plan plan;
    final Queue queue;
    final ControlBlock control;
    private final List<Layout> layouts = new ArrayList<>();
    private final Buffer[] buffers;
    private final Buffer onDevice;
    private final ByteBuffer ints;

    /** The tables whose claims have been cleared since they last moved. */
    private final BitSet claimable = new BitSet();

    /** By table, how many of the last rows were added in bulk to a declared relation, and may be duplicates. */
    final int[] unchecked;

    Store(Plan plan, Queue queue) {
        this.plan = plan;
        this.queue = queue;
        control = new ControlBlock(plan);
        unchecked = new int[plan.tables().size()];
        ints = Buffer.onHost(control.size() * Integer.BYTES);
        onDevice = queue.allocate(ints.capacity());
        buffers = new Buffer[Math.min(Layout.MOST_BUFFERS, plan.tables().size())];
        for (Table table : plan.tables()) {
            layouts.add(new Layout(table));
            set(table.number(), Field.CAPACITY_BITS, Layout.LEAST_CAPACITY_BITS);
        }
        for (int buffer = 0; buffer < buffers.length; buffer++) {
            buffers[buffer] = queue.allocate(layOut(buffer));
        }
        plan.tables().forEach(table -> clearIndexes(table.number()));
    }

    int tables() {
        return layouts.size();
    }

    int get(int table, Field field) {
        return get(control.field(table, field));
    }

    void set(int table, Field field, int value) {
        set(control.field(table, field), value);
    }

    void change(int table, Field field, int by) {
        set(table, field, get(table, field) + by);
    }

    int get(ControlBlock.Entry entry) {
        return get(entry.ordinal());
    }

    void set(ControlBlock.Entry entry, int value) {
        set(entry.ordinal(), value);
    }

    int fired(int reaction) {
        return get(control.fired(reaction));
    }

    int capacity(int table) {
        return 1 << get(table, Field.CAPACITY_BITS);
    }

    /** At most so many rows are waiting to drive. */
    int backlog(int table) {
        return get(table, Field.BACKLOG_END) - get(table, Field.BACKLOG_START);
    }

    int deadRows(int table) {
        return get(table, Field.ROWS) - get(table, Field.LIVE);
    }

    byte[] states(int table, int first, int rows) {
        byte[] states = new byte[rows];
        buffer(table).read(offset(table, Layout.STATE) + first, ByteBuffer.wrap(states));
        return states;
    }

    void setStates(int table, int first, byte... states) {
        buffer(table).write(offset(table, Layout.STATE) + first, ByteBuffer.wrap(states));
    }

    long bytes() {
        return Arrays.stream(buffers).mapToLong(Buffer::bytes).sum();
    }

    /** Frees the device's memory. */
    void release() {
        onDevice.close();
        Arrays.stream(buffers).forEach(Buffer::close);
    }

    Layout layout(int table) {
        return layouts.get(table);
    }

    Buffer buffer(int table) {
        return buffers[table % buffers.length];
    }

    /** Where the array at that place of the table's layout starts in its buffer. */
    long offset(int table, int place) {
        return (long) get(table, Field.OFFSET) * Layout.PADDING + place * Layout.pitch(get(table, Field.CAPACITY_BITS));
    }

    /** Sends the control block, with what kernels add to cleared. */
    void send() {
        for (int reaction = 0; reaction < control.reactions(); reaction++) {
            set(control.fired(reaction), 0);
            set(control.probes(reaction), 0);
        }
        set(ControlBlock.Entry.PROBES, 0);
        set(ControlBlock.Entry.SUSPENDED, 0);
        set(ControlBlock.Entry.FIRST_FAULT, Integer.MAX_VALUE);
        onDevice.write(0, ints);
    }

    /** Waits for the kernels, and reads the control block back. */
    void receive() {
        onDevice.read(0, ints);
    }

    /** The least place at which a kernel met a fault. */
    OptionalInt firstFault() {
        int item = get(ControlBlock.Entry.FIRST_FAULT);
        return item == Integer.MAX_VALUE ? OptionalInt.empty() : OptionalInt.of(item);
    }

    /** Adds the buffers of the store as they now are. */
    KernelArguments bind(KernelArguments arguments) {
        for (int buffer = 0; buffer < buffers.length; buffer++) {
            arguments.set(Parameters.bufferOf(buffer), buffers[buffer]);
        }
        return arguments.set(Parameters.CONTROL, onDevice);
    }

    /** Counts rows that were written after the last, in the table's bulk state. */
    void appended(int table, int rows) {
        int first = get(table, Field.ROWS);
        change(table, Field.ROWS, rows);
        change(table, Field.LIVE, rows);
        unchecked[table] += plan.catalog().declaration(table).isPresent() ? rows : 0;
        if (rows > 0 && (get(table, Field.BULK_STATE) & Layout.WAITING) != 0) {
            extendBacklog(table, first);
        }
    }

    /** Notes that any row from this one on may be waiting to drive. */
    void extendBacklog(int table, int row) {
        set(table, Field.BACKLOG_START, backlog(table) > 0 ? Math.min(row, get(table, Field.BACKLOG_START)) : row);
        set(table, Field.BACKLOG_END, get(table, Field.ROWS));
    }

    /** Empties the table's indexes and summaries. */
    void clearIndexes(int table) {
        for (int index = 0; index < plan.tables().get(table).indexes().size(); index++) {
            fillInts(table, layout(table).heads(index));
        }
        set(table, Field.INDEXED, 0);
        set(table, Field.SUMMARISED, 0);
    }

    void forgetClaims() {
        claimable.clear();
    }

    void clearClaims() {
        for (int table = claimable.nextClearBit(0); table < tables(); table = claimable.nextClearBit(table)) {
            if (isClaimed(table)) {
                fillInts(table, Layout.CLAIMS);
            }
            claimable.set(table);
        }
    }

    /** Makes room for more rows, or throws {@link Engine.Full}. Rows keep their numbers. */
    void reserve(int table, long rows) {
        long needed = get(table, Field.ROWS) + rows;
        if (needed <= capacity(table)) {
            return;
        }
        int bits = Long.SIZE - Long.numberOfLeadingZeros(needed - 1);
        refuseBeyondLimits(table, bits);
        Buffer old = buffer(table);
        int number = table % buffers.length;
        long oldPitch = Layout.pitch(get(table, Field.CAPACITY_BITS));
        int oldCapacity = capacity(table);
        long[] oldOffsets = IntStream.range(0, tables())
                .mapToLong(other -> offset(other, 0))
                .toArray();
        Buffer buffer = queue.allocate(old.bytes() + growth(table, bits));
        set(table, Field.CAPACITY_BITS, bits);
        layOut(number);
        buffers[number] = buffer;
        for (int other = number; other < tables(); other += buffers.length) {
            if (other != table) {
                old.copy(
                        oldOffsets[other],
                        buffer,
                        offset(other, 0),
                        layout(other).bytes(get(other, Field.CAPACITY_BITS)));
            }
        }
        for (Layout.Array array : layout(table).rows()) {
            long bytes = (long) get(table, Field.ROWS) * array.width();
            old.copy(oldOffsets[table] + array.place() * oldPitch, buffer, offset(table, array.place()), bytes);
        }
        // The ring may wrap around its old end.
        long ring = oldOffsets[table] + Layout.RING * oldPitch;
        long front = (long) get(table, Field.FRONT) * Integer.BYTES;
        long queued = (long) get(table, Field.QUEUED) * Integer.BYTES;
        long straight = Math.min(queued, (long) oldCapacity * Integer.BYTES - front);
        old.copy(ring + front, buffer, offset(table, Layout.RING), straight);
        old.copy(ring, buffer, offset(table, Layout.RING) + straight, queued - straight);
        set(table, Field.FRONT, 0);
        queue.finish();
        old.close();
        claimable.clear(table);
        clearIndexes(table);
    }

    private boolean isClaimed(int table) {
        return plan.catalog().declaration(table).isPresent()
                || plan.reactions().stream()
                        .flatMap(reaction -> reaction.slots().stream())
                        .anyMatch(slot -> slot.table() == table);
    }

    private long growth(int table, int bits) {
        return layout(table).bytes(bits) - layout(table).bytes(get(table, Field.CAPACITY_BITS));
    }

    private void refuseBeyondLimits(int table, int bits) {
        if (bits > MOST_CAPACITY_BITS) {
            throw new Engine.Full("a relation may have at most " + Counts.of(1 << MOST_CAPACITY_BITS, "term"));
        }
        long buffer = buffer(table).bytes() + growth(table, bits);
        Capacity.requireOnDevice(queue.device().info(), buffer + bytes(), buffer);

        long onHost = 0;
        for (int other = 0; other < tables(); other++) {
            onHost += (other == table ? 1L << bits : capacity(other))
                    * Result.bytesPerTerm(layout(other).values().size());
        }
        Capacity.requireOnHost(onHost);
    }

    /** Places the buffer's tables one after another, and gives its size. */
    private long layOut(int buffer) {
        long bytes = 0;
        for (int table = buffer; table < tables(); table += buffers.length) {
            set(table, Field.OFFSET, (int) (bytes / Layout.PADDING));
            bytes += layout(table).bytes(get(table, Field.CAPACITY_BITS));
        }
        return bytes;
    }

    private void fillInts(int table, int place) {
        buffer(table).fill(offset(table, place), (long) capacity(table) * Integer.BYTES, -1);
    }

    /** By its place in the control block. */
    int get(int index) {
        return ints.getInt(index * Integer.BYTES);
    }

    private void set(int index, int value) {
        ints.putInt(index * Integer.BYTES, value);
    }
}

package dev.vitro.runtime.caos.sequential;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.emit.TurnKernels;
import dev.vitro.kernels.caos.plan.RecordLayout;
import dev.vitro.runtime.caos.agents.DeviceAgents;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.KernelArguments;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;

/** The agents of one kind in a block's window, and their way in and out. */
final class WindowAgents {
    /** On no more cores than this, it is cheaper for each to read every position than to use atomic operations. */
    private static final int FEW_CORES = 4;

    private static final int LEAST_CHILDREN = 1024;
    private static final long MOST_ROWS = 1 << 30;

    private final SharedStorage shared;
    private final Symbol.Kind kind;
    private final int stride;
    private final boolean allStay;
    private final Buffer layout;
    private final Storage records;
    private final Storage lists;
    private final Storage guests;
    private final Storage tallies;

    /** The block's own agents, the number that come from others, and the records that there is room for. */
    private DeviceAgents.Rows own;

    private int guestCount;
    private int rows;
    private long childRoom;

    WindowAgents(SharedStorage shared, Symbol.Kind kind) {
        this.shared = shared;
        this.kind = kind;
        RecordLayout record = shared.plan.record(kind);
        stride = record.stride();
        allStay = shared.plan.plan().partition().count() == 1
                && !shared.plan.turn().removes(kind)
                && !shared.plan.born().contains(kind);
        layout = shared.storage()
                .holding(record.description(shared.plan.plan().shape().rank()));
        records = shared.storage();
        lists = shared.storage();
        guests = shared.storage();
        tallies = shared.storage();
    }

    void open(DeviceAgents.Rows table) {
        own = table;
        guestCount = 0;
    }

    /** At least as many as are in the window. */
    int arrivals() {
        return own.count() + guestCount;
    }

    Buffer records() {
        return records.buffer();
    }

    Buffer lists() {
        return lists.buffer();
    }

    /** The block's agents that lie in other windows too. */
    ByteBuffer export() {
        for (int count = 0; ; ) {
            Buffer exported = shared.scratch.reserve((long) count * stride);
            int room = (int) Math.min(MOST_ROWS, exported.bytes() / stride);
            shared.clearCounters();
            shared.launch(
                    arriving("vitro_export", shared.share(own.count()))
                            .with(exported)
                            .with(room)
                            .with(shared.counters.buffer()),
                    own.count());
            count = shared.readCounters().of(TurnKernels.Counter.READY);
            if (count <= room) {
                ByteBuffer bytes = ByteBuffer.allocate(Margins.messageBytes(shared.plan, (long) count * stride));
                exported.read(0, bytes);
                return bytes;
            }
        }
    }

    /** Takes what other blocks have exported, of which the window keeps its part. */
    void receive(List<ByteBuffer> exports) {
        long bytes = exports.stream().mapToLong(ByteBuffer::remaining).sum();
        Buffer all = guests.reserve(bytes);
        long end = 0;
        for (ByteBuffer export : exports) {
            all.write(end, export);
            end += export.remaining();
        }
        guestCount = (int) (bytes / stride);
    }

    /** Sorts the arrivals into records and lists, and leaves where each cell's start in the shared storage. */
    void arrange(int cells) {
        int all = arrivals();
        if (shared.plan.born().contains(kind)) {
            childRoom = Math.max(childRoom, Math.max(LEAST_CHILDREN, all / 4));
        }
        if (1 + all + childRoom > MOST_ROWS) {
            throw Storage.tooLarge(shared.plan.turn().span(), "room for more than " + MOST_ROWS + " agents of a kind");
        }
        rows = (int) (1 + all + childRoom);
        records.reserve((long) rows * stride);
        lists.reserve(2L * Integer.BYTES * cells);
        Buffer starts = shared.starts.filled(Integer.BYTES * (cells + 1L), 0);
        Buffer scratch = shared.scratch.reserve(2L * Integer.BYTES * all);
        int cores = shared.plan.plan().groups();
        if (shared.plan.sweepsTiles() && cores <= FEW_CORES) {
            int share = (cells - 1) / Math.min(cores, shared.items(all)) + 1;
            arriving("vitro_count_arrivals_by_cells", share)
                    .with(starts)
                    .with(scratch)
                    .launch((cells - 1) / share + 1, 1);
        } else {
            shared.launch(
                    arriving("vitro_count_arrivals", shared.share(all))
                            .with(starts)
                            .with(scratch),
                    all);
        }
        shared.primitives.scan(starts, cells + 1);
        shared.launch(
                arriving("vitro_place_arrivals", shared.share(all)).with(starts).with(scratch), all);
        shared.launch(
                arriving("vitro_sort_arrivals", shared.share(cells))
                        .with(starts)
                        .with(scratch)
                        .with(lists()),
                cells);
        shared.launch(
                arriving("vitro_record_arrivals", shared.share(all))
                        .with(starts)
                        .with(scratch)
                        .with(records())
                        .with(shared.counters.buffer()),
                all);
    }

    void bind(KernelArguments arguments) {
        TurnKernels.KindParameters parameters = TurnKernels.parameters(kind);
        arguments
                .set(parameters.records(), records())
                .set(parameters.rows(), rows)
                .set(parameters.lists(), lists());
    }

    /** Makes more room for the next attempt, if this one used it all. */
    void growIfFull(SharedStorage.Counts counts) {
        childRoom *= counts.of(TurnKernels.Counter.END, kind) >= rows ? 2 : 1;
    }

    /** Queues the count of those that end up in the block. */
    void countDepartures() {
        if (!allStay) {
            tallies.reserve((long) Integer.BYTES * shared.items(rows));
            shared.launch(departing("vitro_count_departures"), rows);
        }
    }

    /** Stores them in the table that the function makes for so many. */
    void store(SharedStorage.Counts counts, IntFunction<DeviceAgents.Rows> resized) {
        DeviceAgents.Rows table = resized.apply(allStay ? own.count() : counts.of(TurnKernels.Counter.KEPT, kind));
        if (!allStay) {
            shared.primitives.scan(tallies.buffer(), shared.items(rows));
        }
        shared.launch(
                departing("vitro_store_departures")
                        .with(table.table())
                        .with(table.room())
                        .with(table.first())
                        .with(allStay ? 1 : 0),
                rows);
    }

    private Kernel arriving(String name, int share) {
        return shared.workspace
                .kernel(name)
                .with(shared.window.buffer())
                .with(layout)
                .with(own.table())
                .with(own.room())
                .with(own.first())
                .with(own.count())
                .with(guests.buffer())
                .with(arrivals())
                .with(share);
    }

    private Kernel departing(String name) {
        return shared.workspace
                .kernel(name)
                .with(shared.window.buffer())
                .with(layout)
                .with(records())
                .with(rows)
                .with(shared.share(rows))
                .with(shared.counters.buffer())
                .with(tallies.buffer());
    }
}

package dev.vitro.runtime.caos.sequential;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.emit.Census;
import dev.vitro.kernels.caos.emit.TurnKernels;
import dev.vitro.kernels.caos.emit.TurnKernels.Helper;
import dev.vitro.kernels.caos.plan.RecordLayout;
import dev.vitro.runtime.caos.agents.DeviceAgents;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.KernelArguments;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.UnaryOperator;

/** The agents of one kind in a block's window, and their way in and out. */
final class WindowAgents {
    /** On no more cores than this, it is cheaper for each to read every position than to use atomic operations. */
    private static final int FEW_CORES = 4;

    private static final long MOST_ROWS = 1 << 30;
    private static final int NODE_BYTES = 16;

    private final SharedStorage shared;
    private final Symbol.Kind kind;
    private final int stride;
    private final boolean allStay;
    private final boolean hasTrees;
    private final Buffer layout;
    private final Storage records;
    private final Storage lists;
    private final Storage nodes;
    private final Storage guests;
    private final Storage tallies;

    /** The block's own agents, the number that come from others, and the records that there is room for. */
    private DeviceAgents.Rows own;

    private int guestCount;
    private int rows;

    WindowAgents(SharedStorage shared, Symbol.Kind kind) {
        this.shared = shared;
        this.kind = kind;
        RecordLayout record = shared.plan.record(kind);
        stride = record.stride();
        allStay = !shared.plan.recounts(kind);
        hasTrees = shared.plan.turn().visits(kind) && shared.plan.turn().rearranges(kind);
        layout = storage("layout")
                .holding(record.description(shared.plan.plan().shape().rank(), Census.COUNT.of(kind)));
        records = storage("records");
        lists = storage("lists");
        nodes = storage("nodes");
        guests = storage("guests");
        tallies = storage("tallies");
    }

    private Storage storage(String name) {
        return shared.storage(name + " " + kind.number());
    }

    void open(DeviceAgents.Rows table) {
        own = table;
        guestCount = 0;
    }

    /** At least as many as are in the window. */
    int arrivals() {
        return own.most() + guestCount;
    }

    int estimate() {
        return own.estimate() + guestCount;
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
                    arriving(Helper.EXPORT, items()).with(exported).with(room).with(shared.counters.buffer()), items());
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
        if (1L + own.capacity() + guestCount > MOST_ROWS) {
            throw Storage.tooLarge(shared.plan.turn().span(), "room for more than " + MOST_ROWS + " agents of a kind");
        }
        rows = 1 + own.capacity() + guestCount;
        records.reserve((long) rows * stride);
        nodes.reserve(hasTrees ? (long) rows * NODE_BYTES : 0);
        lists.reserve(2L * Integer.BYTES * cells);
        Buffer starts = shared.starts.filled(Integer.BYTES * (cells + 1L), 0);
        shared.scratch.reserve(2L * Integer.BYTES * arrivals());
        int cores = shared.plan.plan().groups();
        if (shared.plan.sweepsTiles() && cores <= FEW_CORES) {
            sort(Helper.COUNT_ARRIVALS_BY_CELLS, Math.min(cores, items()), kernel -> kernel);
        } else {
            sort(Helper.COUNT_ARRIVALS, items(), kernel -> kernel);
        }
        shared.scan(starts, cells + 1);
        sort(Helper.PLACE_ARRIVALS, items(), kernel -> kernel);
        sort(Helper.SORT_ARRIVALS, shared.items(cells), kernel -> kernel.with(lists()));
        sort(
                Helper.RECORD_ARRIVALS,
                items(),
                kernel -> kernel.with(records())
                        .with(nodes.buffer())
                        .with(hasTrees ? 1 : 0)
                        .with(shared.counters.buffer()));
    }

    /** Launches a stage of that sort. */
    private void sort(Helper stage, int items, UnaryOperator<Kernel> more) {
        shared.launch(
                more.apply(arriving(stage, items).with(shared.starts.buffer()).with(shared.scratch.buffer())), items);
    }

    private int items() {
        return shared.items(estimate());
    }

    void bind(KernelArguments arguments) {
        TurnKernels.KindParameters parameters = TurnKernels.parameters(kind);
        arguments
                .set(parameters.records(), records())
                .set(parameters.rows(), rows)
                .set(parameters.lists(), lists())
                .set(parameters.nodes(), nodes.buffer());
    }

    /** The agents that the block's table must have room for, before the section is tried again or is stored. */
    int need(SharedStorage.Counts counts) {
        if (counts.of(TurnKernels.Counter.FULL) == 0) {
            return counts.of(TurnKernels.Counter.KEPT, kind);
        }
        return counts.of(TurnKernels.Counter.END, kind) == rows ? own.capacity() + 1 : 0;
    }

    /** Queues the count of those that end up in the block. */
    void countDepartures() {
        if (!allStay) {
            tallies.reserve((long) Integer.BYTES * items());
            shared.launch(departing(Helper.COUNT_DEPARTURES), items());
        }
    }

    /** Stores them in the block's table, which may have grown since. */
    void store(DeviceAgents.Rows table) {
        if (!allStay) {
            shared.scan(tallies.buffer(), items());
        }
        shared.launch(withTable(departing(Helper.STORE_DEPARTURES), table).with(allStay ? 1 : 0), items());
    }

    private Kernel arriving(Helper helper, int items) {
        return withTable(inWindow(helper), own)
                .with(guests.buffer())
                .with(guestCount)
                .with(items);
    }

    private Kernel departing(Helper helper) {
        return inWindow(helper)
                .with(records())
                .with(rows)
                .with(items())
                .with(shared.counters.buffer())
                .with(tallies.buffer());
    }

    private Kernel inWindow(Helper helper) {
        return shared.kernel(helper).with(shared.window.buffer()).with(layout);
    }

    private static Kernel withTable(Kernel kernel, DeviceAgents.Rows table) {
        return kernel.with(table.table()).with(table.room()).with(table.first()).with(table.census());
    }
}

package dev.vitro.runtime.caos.agents;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.emit.Census;
import dev.vitro.kernels.caos.emit.Variables;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import dev.vitro.runtime.opencl.Queue;
import java.util.Locale;

/**
 * The agents of one kind in one block, by columns. Row 0 stands for no agent, the rows before {@code first} are for ghosts, and
 * the block's own agents follow. A section that cannot work in place writes a spare table.
 */
final class AgentTable {
    private static final int MOST_ROWS = 1 << 30;

    /** A table has room for its agents to double, within these bounds, and always for an eighth more. */
    private static final int LEAST_HEADROOM = 1 << 10;

    private static final int MOST_HEADROOM = 1 << 20;

    private record Storage(Buffer buffer, long room) {
        boolean lacks(long rows) {
            return rows + AgentLayout.SLACK > room;
        }
    }

    private final AgentLayout layout;
    private final Queue queue;
    private final BlockCensus census;
    private final long mostRows;
    private final GrowingBuffer links;
    private Storage table;
    private Storage spare;
    private Storage saved;
    private boolean rewriting;
    private int first = 1;
    private int capacity;
    private int ghosts;
    private int epoch;

    /** No list is stored with more than this. */
    private long lastHead = Integer.MAX_VALUE;

    AgentTable(AgentLayout layout, Queue queue, BlockCensus census) {
        this.layout = layout;
        this.queue = queue;
        this.census = census;
        DeviceInfo device = queue.device().info();
        mostRows = Math.min(
                MOST_ROWS, Math.min(device.largestAllocation(), device.memory() / 3) / layout.rowBytes() - 512);
        table = allocate(first);
        spare = allocate(first);
        saved = allocate(first);
        links = new GrowingBuffer(queue);
    }

    Symbol.Kind kind() {
        return layout.kind();
    }

    Buffer buffer() {
        return table.buffer;
    }

    long room() {
        return table.room;
    }

    int first() {
        return first;
    }

    /** It may wait for the device. */
    int count() {
        return (int) census.get(Census.COUNT.of(kind()));
    }

    /** The count when the host last looked. */
    int estimate() {
        return (int) census.lastSeen(Census.COUNT.of(kind()));
    }

    /** What the host can tell, without waiting, that the count does not exceed. */
    int most() {
        return census.isStale() ? capacity : estimate();
    }

    int capacity() {
        return capacity;
    }

    /** There must be room. */
    void setCount(int count) {
        census.set(Census.COUNT.of(kind()), count);
    }

    int ghosts() {
        return ghosts;
    }

    /** Makes room for so many ghosts before the first row. */
    void setGhosts(int number) {
        ghosts = number;
        if (ghosts >= first) {
            replace(allocate(2L * ghosts + 1 + capacity), first, 2 * ghosts + 1, count());
            first = 2 * ghosts + 1;
        }
    }

    /** Records with a word for each column. */
    AgentRecords newRecords() {
        return newRecords(layout);
    }

    static AgentRecords newRecords(AgentLayout layout) {
        return new AgentRecords(layout.rank(), layout.columns().size() - 1 - layout.rank());
    }

    int recordBytes() {
        return layout.columns().size() * Long.BYTES;
    }

    void bind(KernelArguments arguments) {
        Storage target = rewriting ? spare : table;
        Variables.Table own = Variables.table(kind());
        arguments.set(own.source, table.buffer).set(own.room, table.room);
        arguments.set(own.target, target.buffer).set(own.targetRoom, target.room);
        arguments.set(own.links, links.of(0)).set(own.epoch, epoch);
        arguments.set(own.first, first).set(own.capacity, capacity);
    }

    /** Outdates the lists, and says whether their bin must be wiped because the epochs have started again. */
    boolean renewLists() {
        links.of(2L * Integer.BYTES * table.room);
        boolean wraps = lastHead + first + capacity > Integer.MAX_VALUE;
        epoch = wraps ? 0 : (int) lastHead;
        lastHead = epoch + first + capacity;
        return wraps;
    }

    int epoch() {
        return epoch;
    }

    /** How often the epoch can advance by so much before it must start again. */
    long advancesLeft(int stride) {
        return stride == 0 ? Long.MAX_VALUE : Math.max(0, (Integer.MAX_VALUE - lastHead) / stride);
    }

    void advanceEpoch(int by) {
        epoch += by;
        lastHead += by;
    }

    /** Has the kernels write so many agents to the spare table, until the section ends. */
    void beginRewrite(long agents) {
        rewriting = true;
        if (spare.lacks(first + agents)) {
            spare.buffer.close();
            spare = allocate(first + roomFor(agents));
        }
    }

    /** The agents are now in the spare table, if it {@code takesOver}, or else they have come back. */
    void endRewrite(boolean takesOver) {
        if (takesOver) {
            Storage old = table;
            table = spare;
            spare = old;
        }
        rewriting = false;
        ghosts = 0;
    }

    boolean canHold(long agents) {
        return first + agents <= mostRows;
    }

    /** Makes room for so many agents. Every row stays where it is, as the lists may be in use. */
    void reserve(long agents) {
        if (agents > capacity) {
            grow(agents);
        }
    }

    /** Grows a table that might soon be full. */
    void keepHeadroom() {
        if (2L * capacity < count() + roomFor(count())) {
            grow(count());
        }
    }

    private void grow(long agents) {
        long more = roomFor(agents);
        if (table.lacks(first + more)) {
            replace(allocate(first + more), first - ghosts, first - ghosts, ghosts + count());
        }
        capacity = (int) more;
    }

    private long roomFor(long agents) {
        return Math.max(agents, Math.min(withHeadroom(agents), mostRows - first));
    }

    static long withHeadroom(long count) {
        return count + Math.max(count / 8, Math.max(LEAST_HEADROOM, Math.min(count, MOST_HEADROOM)));
    }

    long bytesInUse() {
        return (long) count() * layout.rowBytes();
    }

    void save() {
        if (saved.lacks(first + count())) {
            saved.buffer.close();
            saved = allocate(first + capacity);
        }
        copy(table, first, saved, first, count());
    }

    /** The census must have been restored. */
    void restore() {
        copy(saved, first, table, first, count());
    }

    private void replace(Storage larger, int from, int to, int rows) {
        copy(table, from, larger, to, rows);
        table.buffer.close();
        table = larger;
    }

    private void copy(Storage source, int from, Storage target, int to, int rows) {
        for (AgentLayout.Column column : layout.columns()) {
            long bytes = column.element().bytes();
            source.buffer.copy(
                    source.room * column.offset() + from * bytes,
                    target.buffer,
                    target.room * column.offset() + to * bytes,
                    rows * bytes);
        }
    }

    /** With an odd number of cache lines between columns. */
    private Storage allocate(long rows) {
        if (rows > mostRows) {
            throw VitroException.failed(Diagnostic.error(
                            kind().span(),
                            String.format(
                                    Locale.ROOT,
                                    "the agents of this kind no longer fit: there would be %,d or more in one part of the grid, and %s has room for %,d",
                                    Math.min(rows - first, Integer.MAX_VALUE),
                                    queue.device().info().name(),
                                    mostRows))
                    .withHelp("limit their births, or use more devices"));
        }
        long room = Layout.roundUp(rows + AgentLayout.SLACK, 128) + 64;
        return new Storage(queue.allocate(room * layout.rowBytes()), room);
    }
}

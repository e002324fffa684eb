package dev.vitro.runtime.caos.agents;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.emit.AgentKernels;
import dev.vitro.kernels.caos.emit.Variables;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.runtime.caos.blocks.Workspace;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import dev.vitro.runtime.opencl.Primitives;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The agents of one kind in one block, by columns. Row 0 stands for no agent, the rows before {@code first} are for ghosts, and
 * the block's own agents follow. A section that cannot work in place writes a spare table, which then takes over.
 */
final class AgentTable {
    private static final int MOST_ROWS = 1 << 30;
    private static final int RECORDS_BYTES = 8 << 20;

    private record Storage(Buffer buffer, long room) {
        boolean lacks(long rows) {
            return rows + AgentLayout.SLACK > room;
        }
    }

    private final AgentLayout layout;
    private final Workspace workspace;
    private Storage table;
    private Storage spare;
    private Buffer links;
    private boolean rewriting;
    private int first = 1;
    private int count;
    private int ghosts;
    private int[] children = new int[0];
    private int epoch;

    /** No list is stored with more than this. */
    private long lastHead = Integer.MAX_VALUE;

    /** Where the present section's children go, and the identity of the first. */
    private int end;

    private long identity;

    AgentTable(AgentLayout layout, Workspace workspace) {
        this.layout = layout;
        this.workspace = workspace;
        table = allocate(first);
        spare = allocate(first);
        links = workspace.queue().allocate(0);
    }

    int first() {
        return first;
    }

    int count() {
        return count;
    }

    int ghosts() {
        return ghosts;
    }

    /** Records with a word for each column. */
    AgentRecords newRecords() {
        return new AgentRecords(layout.rank(), layout.columns().size() - 1 - layout.rank());
    }

    void bind(KernelArguments arguments) {
        Storage target = rewriting ? spare : table;
        Variables.Table own = Variables.table(layout.kind());
        arguments.set(own.source, table.buffer).set(own.room, table.room);
        arguments.set(own.target, target.buffer).set(own.targetRoom, target.room);
        arguments.set(own.links, links).set(own.epoch, epoch).set(own.end, end).set(own.identity, identity);
    }

    /** Outdates the lists, and says whether their bin must be wiped because the epochs have started again. */
    boolean renewLists() {
        reserveLinks();
        boolean wraps = lastHead + first + count > Integer.MAX_VALUE;
        epoch = wraps ? 0 : (int) lastHead;
        lastHead = epoch + first + count;
        return wraps;
    }

    /** Makes room for a section to stage this many agents. */
    void stage(long staged) {
        expect(true, staged, 0, 0);
    }

    /** Makes room for the staged agents to come back, in place of those that were here. Says whether it had to grow. */
    boolean gather(int gathered) {
        boolean grows = table.lacks(first + gathered);
        if (grows) {
            table.buffer.close();
            table = allocate(first + gathered);
        }
        count = gathered;
        ghosts = 0;
        return grows;
    }

    /** Numbers the children in the listed rows in the order of their parents, whose identities are below {@code from}. */
    void number(Buffer rows, int children, long from, Primitives sorter) {
        int bits = bitsBelow(from);
        try (Buffer keys = sorter.ints(children)) {
            for (int shift = 0; shift < bits; shift += Integer.SIZE) {

                workspace
                        .kernel(AgentKernels.PARENT_KEYS)
                        .with(table.buffer)
                        .with(rows)
                        .with(children)
                        .with(shift)
                        .with(keys)
                        .launchUpTo(children, Workspace.USUAL_GROUP);
                sorter.sort(keys, rows, children, Math.min(bits - shift, Integer.SIZE));
            }
        }

        workspace
                .kernel(AgentKernels.NUMBER)
                .with(table.buffer)
                .with(rows)
                .with(children)
                .with(from)
                .launchUpTo(children, Workspace.USUAL_GROUP);
    }

    /** The same in one work item, with {@link #intsToNumberAlone} in {@code rows}. */
    void numberAlone(Buffer rows, int children, long from) {
        workspace
                .kernel(AgentKernels.NUMBER_ALONE)
                .with(table.buffer)
                .with(rows)
                .with(children)
                .with(from)
                .with(bitsBelow(from))
                .launch(1, 1);
    }

    static long intsToNumberAlone(int children) {
        return 4L * children + 256;
    }

    private static int bitsBelow(long identity) {
        return Long.SIZE - Long.numberOfLeadingZeros(identity);
    }

    private void reserveLinks() {
        if (links.bytes() < 2L * Integer.BYTES * (first + count)) {
            links.close();
            links = workspace.queue().allocate(2L * Integer.BYTES * table.room);
        }
    }

    /** Makes room for the outcome of a section. */
    void expect(boolean rewrites, long survivors, long children, long firstIdentity) {
        long rows = first + survivors + children;
        rewriting = rewrites;
        if (!rewrites) {
            reserve(rows);
        } else if (spare.lacks(rows)) {
            spare.buffer.close();
            spare = allocate(rows);
        }
        end = (int) (first + survivors);
        identity = firstIdentity;
    }

    void endStaging() {
        rewriting = false;
    }

    /** Takes on the outcome of the section. */
    void commit(int born) {
        if (rewriting) {
            Storage old = table;
            table = spare;
            spare = old;
            ghosts = 0;
        }
        rewriting = false;
        count = end - first + born;
    }

    /** Among several blocks, keeps the rows of the last section's children until the host numbers them. */
    void noteChildren(int[] rows) {
        children = rows;
    }

    long[] identitiesOfChildren() {
        ByteBuffer bytes = ByteBuffer.allocate(Math.multiplyExact(children.length, Long.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN);
        Buffer staged = workspace.staging(bytes.capacity());
        transfer(AgentKernels.PACK, List.of(layout.identity()), 0, children, 0, children.length, staged);
        staged.read(0, bytes);
        long[] identities = new long[children.length];
        bytes.asLongBuffer().get(identities);
        return identities;
    }

    void setIdentitiesOfChildren(long[] identities) {
        ByteBuffer bytes = ByteBuffer.allocate(identities.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(identities);
        Buffer staged = workspace.staging(bytes.capacity());
        staged.write(0, bytes);
        transfer(AgentKernels.UNPACK, List.of(layout.identity()), 0, children, 0, children.length, staged);
    }

    AgentRecords readAll() {
        return read(first, new int[0], count);
    }

    AgentRecords read(int[] rows) {
        return read(0, rows, rows.length);
    }

    void append(AgentRecords agents) {
        reserve((long) first + count + agents.size());
        write(first + count, new int[0], agents);
        count += agents.size();
    }

    /** Removes the agents in some rows, which ascend, by moving the last agents into their place. */
    void remove(int[] rows) {
        int kept = first + count - rows.length;
        int[] last = IntStream.range(kept, first + count)
                .filter(row -> Arrays.binarySearch(rows, row) < 0)
                .toArray();
        write(0, Arrays.copyOf(rows, last.length), read(last));
        count -= rows.length;
    }

    void setGhosts(AgentRecords agents) {
        ghosts = agents.size();
        if (ghosts >= first) {
            relocate(2 * ghosts + 1, 2L * ghosts + 1 + count);
        }
        write(first - ghosts, new int[0], agents);
    }

    /** How many records of this size pass between the host and the device at once. */
    static int batch(int recordBytes) {
        return Math.max(1, RECORDS_BYTES / recordBytes);
    }

    /** The rows are those from {@code from} or, if that is 0, the listed ones. */
    private AgentRecords read(int from, int[] rows, int number) {
        AgentRecords agents = newRecords();
        int batch = batch(agents.recordBytes());
        ByteBuffer bytes = Buffer.onHost(Math.min(number, batch) * agents.recordBytes());
        for (int done = 0; done < number; done += batch) {
            int size = Math.min(batch, number - done);
            Buffer staged = workspace.staging(bytes.capacity());
            transfer(AgentKernels.PACK, layout.columns(), from, rows, done, size, staged);
            staged.read(0, bytes.limit(size * agents.recordBytes()));
            agents.addAll(bytes);
        }
        return agents;
    }

    private void write(int from, int[] rows, AgentRecords agents) {
        int batch = batch(agents.recordBytes());
        for (int done = 0; done < agents.size(); done += batch) {
            int size = Math.min(batch, agents.size() - done);
            Buffer staged = workspace.staging((long) size * agents.recordBytes());
            staged.write(0, agents.bytes(done, size));
            transfer(AgentKernels.UNPACK, layout.columns(), from, rows, done, size, staged);
        }
    }

    private void transfer(
            String kernel, List<AgentLayout.Column> columns, int from, int[] rows, int done, int size, Buffer records) {
        try (Buffer list = workspace.queue().allocate(from == 0 ? (long) size * Integer.BYTES : 0)) {
            if (from == 0) {
                ByteBuffer bytes = Buffer.onHost(size * Integer.BYTES);
                bytes.asIntBuffer().put(rows, done, size);
                list.write(0, bytes);
            }
            for (int word = 0; word < columns.size(); word++) {
                AgentLayout.Column column = columns.get(word);

                workspace
                        .kernel(kernel)
                        .with(table.buffer)
                        .with(table.room * column.offset())
                        .with(column.element().bytes())
                        .with(from == 0 ? 0 : from + done)
                        .with(list)
                        .with(size)
                        .with(records)
                        .with(word)
                        .with(columns.size())
                        .launchUpTo(size, Workspace.USUAL_GROUP);
            }
        }
    }

    /** Keeps every row where it is, as the lists may be in use. */
    private void reserve(long rows) {
        if (table.lacks(rows)) {
            replace(allocate(rows), first - ghosts, first - ghosts, ghosts + count);
        }
    }

    private void relocate(int newFirst, long rows) {
        replace(allocate(rows), first, newFirst, count);
        first = newFirst;
    }

    private void replace(Storage larger, int from, int to, int rows) {
        for (AgentLayout.Column column : layout.columns()) {
            long bytes = column.element().bytes();
            table.buffer.copy(
                    table.room * column.offset() + from * bytes,
                    larger.buffer,
                    larger.room * column.offset() + to * bytes,
                    rows * bytes);
        }
        table.buffer.close();
        table = larger;
    }

    /** With an eighth to spare, and an odd number of cache lines between columns. */
    private Storage allocate(long rows) {
        DeviceInfo device = workspace.queue().device().info();
        long most = Math.min(
                MOST_ROWS, Math.min(device.largestAllocation(), device.memory() / 3) / layout.rowBytes() - 512);
        if (rows > most) {
            throw VitroException.failed(Diagnostic.error(
                            layout.kind().span(),
                            String.format(
                                    Locale.ROOT,
                                    "the agents of this kind no longer fit: there would be %,d or more in one part of the grid, and %s has room for %,d",
                                    rows - first,
                                    device.name(),
                                    most))
                    .withHelp("limit their births, or use more devices"));
        }
        long room = Layout.roundUp(Math.min(most, rows + rows / 8) + AgentLayout.SLACK, 128) + 64;
        return new Storage(workspace.queue().allocate(room * layout.rowBytes()), room);
    }
}

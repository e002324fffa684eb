package dev.vitro.runtime.caos.agents;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.AgentKernels;
import dev.vitro.runtime.caos.agents.AgentLauncher.Work;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Moves agents between a block and the host, in batches of records that kernels pack and unpack. */
final class BlockRecords {
    private static final int BATCH_BYTES = 8 << 20;

    /** The kernels that only copy use none of it. */
    private static final LaunchState ANY_STATE = new LaunchState(0, 0, 0, 0, 0);

    /** Agents in order of the blocks that hold their positions, and then of their rows. */
    record Found(int[] blocks, int[] rows) {}

    private final GridBlock block;
    private final AgentLauncher launcher;
    private final HostMemory forRows = new HostMemory();

    BlockRecords(GridBlock block, AgentLauncher launcher) {
        this.block = block;
        this.launcher = launcher;
    }

    /** Appends the record that a kernel makes in {@code scratch} and {@code spare} of each agent. */
    void list(String kernel, Symbol.Kind kind, AgentRecords into, LaunchState state) {
        AgentTable table = launcher.table(kind);
        int batch = batch(into.recordBytes());
        ByteBuffer bytes = Buffer.onHost(Math.min(batch, table.count()) * into.recordBytes());
        for (int done = 0; done < table.count(); done += batch) {
            int size = Math.min(batch, table.count() - done);
            Buffer staged = block.workspace().staging(bytes.capacity());
            launcher.launch(kernel, new Work(table.first() + done, size), staged, 1, state);
            staged.read(0, bytes.limit(size * into.recordBytes()));
            into.addAll(bytes);
        }
    }

    AgentRecords readAll(Symbol.Kind kind) {
        AgentRecords agents = launcher.table(kind).newRecords();
        list(AgentKernels.pack(kind), kind, agents, ANY_STATE);
        return agents;
    }

    Found outside(Symbol.Kind kind, Box box) {
        Buffer listed = launcher.scratch((launcher.table(kind).most() + 1L) * Long.BYTES);
        listed.fill(0, Integer.BYTES, 0);
        launcher.launch(AgentKernels.outside(kind), box, launcher.own(kind), listed, listed, 1, ANY_STATE);
        ByteBuffer bytes = forRows.of(Integer.BYTES);
        listed.read(0, bytes);
        long[] keys = new long[bytes.getInt(0)];
        bytes = forRows.of(Math.multiplyExact(keys.length, Long.BYTES));
        listed.read(Long.BYTES, bytes);
        bytes.asLongBuffer().get(keys);
        Arrays.sort(keys);
        Found found = new Found(new int[keys.length], new int[keys.length]);
        for (int i = 0; i < keys.length; i++) {
            found.blocks[i] = (int) (keys[i] >> Integer.SIZE);
            found.rows[i] = (int) keys[i];
        }
        return found;
    }

    /** The records of some rows, in a new buffer. */
    ByteBuffer read(Symbol.Kind kind, int[] rows) {
        ByteBuffer records = Buffer.onHost(Math.multiplyExact(rows.length, recordBytes(kind)));
        Buffer staged = block.workspace().staging(records.capacity());
        transfer(AgentKernels.pack(kind), rows, staged);
        staged.read(0, records);
        return records;
    }

    /** Puts arrivals in the place of the agents that have left some rows. The last agents fill any rows that remain. */
    void replace(Symbol.Kind kind, int[] vacated, List<ByteBuffer> arrivals) {
        AgentTable table = launcher.table(kind);
        int arrived = count(kind, arrivals);
        if (arrived == 0 && vacated.length == 0) {
            return;
        }
        int end = table.first() + table.count();
        int newEnd = end + arrived - vacated.length;
        table.reserve((long) table.count() + arrived - vacated.length);
        int[] holes = vacated.clone();
        Arrays.sort(holes);
        int[] last = new int[Math.max(0, end - newEnd)];
        int stayers = 0;
        for (int row = newEnd; row < end; row++) {
            if (Arrays.binarySearch(holes, row) < 0) {
                last[stayers++] = row;
            }
        }
        int[] targets = Arrays.copyOf(holes, stayers + arrived);
        for (int i = holes.length; i < targets.length; i++) {
            targets[i] = end + i - holes.length;
        }
        Buffer staged = block.workspace().staging((long) targets.length * recordBytes(kind));
        transfer(AgentKernels.pack(kind), Arrays.copyOf(last, stayers), staged);
        write(arrivals, staged, (long) stayers * recordBytes(kind));
        transfer(AgentKernels.unpack(kind), targets, staged);
        table.setCount(newEnd - table.first());
    }

    void setGhosts(Symbol.Kind kind, List<ByteBuffer> ghosts) {
        AgentTable table = launcher.table(kind);
        table.setGhosts(count(kind, ghosts));
        if (table.ghosts() > 0) {
            Buffer staged = block.workspace().staging((long) table.ghosts() * recordBytes(kind));
            write(ghosts, staged, 0);
            launcher.launch(
                    AgentKernels.unpack(kind),
                    new Work(table.first() - table.ghosts(), table.ghosts()),
                    staged,
                    1,
                    ANY_STATE);
        }
    }

    static void write(List<ByteBuffer> records, Buffer staged, long offset) {
        long at = offset;
        for (ByteBuffer some : records) {
            staged.write(at, some);
            at += some.remaining();
        }
    }

    private void transfer(String kernel, int[] rows, Buffer records) {
        if (rows.length > 0) {
            ByteBuffer bytes = forRows.of(Math.multiplyExact(rows.length, Integer.BYTES));
            bytes.asIntBuffer().put(rows);
            Buffer listed = launcher.scratch(bytes.remaining());
            listed.write(0, bytes);
            launcher.launch(kernel, block.box(), new Work(0, rows.length), listed, records, 1, ANY_STATE);
        }
    }

    private int count(Symbol.Kind kind, List<ByteBuffer> records) {
        return Math.toIntExact(records.stream().mapToLong(ByteBuffer::remaining).sum() / recordBytes(kind));
    }

    private int recordBytes(Symbol.Kind kind) {
        return launcher.table(kind).recordBytes();
    }

    static int batch(int recordBytes) {
        return Math.max(1, BATCH_BYTES / recordBytes);
    }
}

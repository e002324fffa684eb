package dev.vitro.runtime.gamma.device;

import static dev.vitro.kernels.gamma.Parameters.ALLOWED;
import static dev.vitro.kernels.gamma.Parameters.BLOCKS;
import static dev.vitro.kernels.gamma.Parameters.COUNT;
import static dev.vitro.kernels.gamma.Parameters.END;
import static dev.vitro.kernels.gamma.Parameters.FIRST;
import static dev.vitro.kernels.gamma.Parameters.PROBES;
import static dev.vitro.kernels.gamma.Parameters.RECORDS;
import static dev.vitro.kernels.gamma.Parameters.REPORTS;
import static dev.vitro.kernels.gamma.Parameters.SEED;
import static dev.vitro.kernels.gamma.Parameters.SHARE;

import dev.vitro.kernels.gamma.ControlBlock.Entry;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.ControlBlock.Status;
import dev.vitro.kernels.gamma.EntryPoint;
import dev.vitro.kernels.gamma.LocalBlock;
import dev.vitro.runtime.gamma.device.policy.Choice;
import dev.vitro.runtime.gamma.device.policy.ChoiceResult;
import dev.vitro.runtime.gamma.device.policy.LocalSizing;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Lets the terms of a source react in local blocks, a launch at a time, for as long as that pays. */
final class LocalPass implements Strategy {
    private final DeviceRun run;
    private final Store store;
    private final LocalBlock block;
    private final LocalSizing sizing;
    private final long first;

    /** The places that are being read, and the first of them that has not been. */
    private long start;

    private long end;
    private long next;

    /** The tables that the blocks read must be {@link #prepare}d. */
    LocalPass(DeviceRun run, LocalBlock block, LocalSizing sizing, long first, long end) {
        this.run = run;
        this.block = block;
        this.sizing = sizing;
        this.first = first;
        this.end = end;
        store = run.store;
        // What is flushed goes to the back. So the trial is on the last rows, or the oldest terms would lose their
        // turn.
        long trial = (long) sizing.share(Long.MAX_VALUE) * run.schedule.blocks();
        start = block.source() instanceof LocalBlock.Stored ? Math.max(first, end - trial) : first;
        next = start;
    }

    static LocalPass overTable(DeviceRun run, Choice.Local choice, LocalSizing sizing) {
        prepare(run, choice.block());
        int table = choice.table();
        int first = run.store.get(table, Field.QUEUED) > 0 ? 0 : run.store.get(table, Field.BACKLOG_START);
        return new LocalPass(run, choice.block(), sizing, first, run.store.get(table, Field.ROWS));
    }

    static void prepare(DeviceRun run, LocalBlock block) {
        if (block.roles().stream().anyMatch(role -> !block.shared(role).isEmpty())) {
            run.maintenance.complete();
        }
    }

    long next() {
        return next;
    }

    boolean isPaying() {
        return sizing.isPaying();
    }

    /** If this throws {@link Engine.Full}, the step has not happened. */
    @Override
    public Optional<ChoiceResult> advance(long mostReactions) {
        if (mostReactions > 0 && next < end) {
            launch(mostReactions);
        }
        if (next == end && start > first) {
            end = start;
            start = first;
            next = first;
        }
        return mostReactions > 0 && isPaying() && next < end
                ? Optional.empty()
                : Optional.of(new ChoiceResult.Local(block.source(), isPaying()));
    }

    private void launch(long mostReactions) {
        int share = sizing.share(end - next);
        int count = (int) Math.min(run.schedule.blocks(), (end - next + share - 1) / share);
        long each = Math.min(mostReactions, run.log.mostRecords()) / count;
        int allowed = (int) Math.max(1, Math.min(each, run.schedule.sliceReactions()));
        long recordsEach = run.log.recordsFor(allowed);
        int reportInts = store.control.size();
        ByteBuffer bytes =
                ByteBuffer.allocate(count * reportInts * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        Buffer onDevice = run.scratch(DeviceRun.Scratch.REPORTS, bytes.capacity());
        KernelArguments arguments = new KernelArguments()
                .set(BLOCKS, run.scratch(DeviceRun.Scratch.BLOCKS, count * block.bytes(run.plan, run.schedule)))
                .set(REPORTS, onDevice)
                .set(COUNT, count)
                .set(FIRST, next)
                .set(SHARE, share)
                .set(END, end)
                .set(RECORDS, run.log.records(count * recordsEach))
                .set(SEED, run.random.nextLong())
                .set(PROBES, sizing.probes())
                .set(ALLOWED, allowed);
        launch(EntryPoint.REACT_LOCALLY, arguments, count);
        onDevice.read(0, bytes);
        List<IntBuffer> reports = new ArrayList<>();
        for (int item = 0; item < count; item++) {
            reports.add(bytes.asIntBuffer().slice(item * reportInts, reportInts));
            if (get(reports.get(item), Entry.STATUS) == Status.FAULT.ordinal()) {
                // Its own reactions lead to the fault, and their records come first.
                long fired = account(reports.get(item), item * recordsEach).reactions();
                throw run.log.failure(item * recordsEach + run.log.recordsFor(fired) - 1);
            }
        }
        int[] added = place(reports, share);
        onDevice.write(0, bytes);
        launch(EntryPoint.FLUSH, arguments, count);
        store.receive();
        if (block.source() instanceof LocalBlock.Generated generated) {
            Generators.refuseFault(store, generated.generator(), next);
        }
        block.tables().forEach(table -> store.appended(table, added[table]));
        next = Math.min(end, next + (long) count * share);
        List<LocalSizing.BlockReport> summaries = new ArrayList<>();
        for (int item = 0; item < count; item++) {
            summaries.add(account(reports.get(item), item * recordsEach));
        }
        sizing.observe(summaries, allowed, run.counters().live() + end - next);
    }

    private void launch(EntryPoint entry, KernelArguments arguments, int count) {
        store.send();
        run.launch(run.kernel(entry, block), entry, arguments, count, run.schedule.shareGroup());
    }

    /** Gives each block the rows that it will be flushed to, and says how many each table gains. */
    private int[] place(List<IntBuffer> reports, int share) {
        int[] added = new int[store.tables()];
        for (int table : block.tables()) {
            long perPlace = block.source() instanceof LocalBlock.Generated generated
                    ? run.plan
                            .generators()
                            .get(generated.generator())
                            .termsByTable()
                            .getOrDefault(table, 0)
                    : 0;
            long rows = 0;
            for (int item = 0; item < reports.size(); item++) {
                IntBuffer report = reports.get(item);
                report.put(store.control.field(table, Field.OFFSET), (int) (store.get(table, Field.ROWS) + rows));
                long unread = Math.min(share, end - next - (long) item * share) - get(report, Entry.READ);
                rows += report.get(store.control.field(table, Field.LIVE)) + unread * perPlace;
            }
            store.reserve(table, rows);
            added[table] = (int) rows;
        }
        return added;
    }

    /** Counts and traces what one block did. */
    private LocalSizing.BlockReport account(IntBuffer report, long firstRecord) {
        long fired = run.log.count(reaction -> report.get(store.control.fired(reaction)));
        run.log.trace(firstRecord, (int) fired, false);
        run.countProbes(report::get);
        int taken = get(report, Entry.TAKEN);
        if (block.source() instanceof LocalBlock.Stored stored) {
            store.change(stored.table(), Field.LIVE, -taken);
        }
        if (fired > 0) {
            run.count(block.source() instanceof LocalBlock.Stored ? Event.LOCAL_STORED : Event.LOCAL_GENERATED);
        }
        boolean full = get(report, Entry.STATUS) == Status.FULL.ordinal();
        return new LocalSizing.BlockReport(get(report, Entry.READ), taken, get(report, Entry.PROBES), fired, full);
    }

    private static int get(IntBuffer report, Entry entry) {
        return report.get(entry.ordinal());
    }
}

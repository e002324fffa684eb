package dev.vitro.runtime.gamma.device;

import static dev.vitro.kernels.gamma.Parameters.BUCKETS;
import static dev.vitro.kernels.gamma.Parameters.BUFFER;
import static dev.vitro.kernels.gamma.Parameters.CAPACITY;
import static dev.vitro.kernels.gamma.Parameters.FIRST;
import static dev.vitro.kernels.gamma.Parameters.FRONT;
import static dev.vitro.kernels.gamma.Parameters.KEYS;
import static dev.vitro.kernels.gamma.Parameters.LEVEL;
import static dev.vitro.kernels.gamma.Parameters.NEXT;
import static dev.vitro.kernels.gamma.Parameters.OFFSET;
import static dev.vitro.kernels.gamma.Parameters.PLACES;
import static dev.vitro.kernels.gamma.Parameters.ROWS;
import static dev.vitro.kernels.gamma.Parameters.SEED;
import static dev.vitro.kernels.gamma.Parameters.STAYS;
import static dev.vitro.kernels.gamma.Parameters.WRITING;

import dev.vitro.kernels.gamma.ControlBlock.Entry;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.EntryPoint;
import dev.vitro.kernels.gamma.Layout;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Table;
import dev.vitro.runtime.gamma.device.policy.Choice;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import dev.vitro.runtime.opencl.Primitives;
import java.util.List;
import java.util.function.IntPredicate;

/** Indexes, rebuilds and sorts tables. One work item does what is small enough for it, as it begins a slice. */
final class TableMaintenance {
    private final DeviceRun run;
    private final Store store;
    /** The tables whose rows must keep their numbers. */
    private IntPredicate pinned = table -> false;

    TableMaintenance(DeviceRun run) {
        this.run = run;
        store = run.store;
    }

    /** Does in parallel whatever is due and too large for one work item. */
    void completeLarge() {
        int serialRows = run.schedule.serialRows();
        for (int table = 0; table < store.tables(); table++) {
            if (needsRebuild(table) && store.get(table, Field.ROWS) > serialRows) {
                compact(table);
                summarise(table);
            }
            if (store.get(table, Field.ROWS) - store.get(table, Field.INDEXED) > serialRows) {
                indexNewRows(table);
            }
        }
    }

    /** Does all that is due, as kernels that search in parallel need. */
    void complete() {
        completeLarge();
        for (int table = 0; table < store.tables(); table++) {
            boolean indexed = !store.plan.tables().get(table).indexes().isEmpty();
            if (needsRebuild(table) || indexed && store.get(table, Field.INDEXED) < store.get(table, Field.ROWS)) {
                Slice.launch(run, new Choice.Slice(0, 0), 0, 0, false);
                return;
            }
        }
    }

    /** Leaves each declared relation with one term for each key. It must come before a search or a sort. */
    void dropDuplicates() {
        for (int table = 0; table < store.tables(); table++) {
            int count = store.unchecked[table];
            if (count == 0) {
                continue;
            }
            complete();
            try (Buffer surplus = store.queue.allocate((long) count * Integer.BYTES)) {
                store.set(Entry.TAKEN, 0);
                store.send();
                for (int writing = 0; writing <= 1; writing++) {
                    KernelArguments arguments =
                            new KernelArguments().set(ROWS, surplus).set(WRITING, writing);
                    run.launchShares(EntryPoint.DROP_DUPLICATES, arguments, count, run.share(count), table);
                }
                store.receive();
            }
            store.unchecked[table] = 0;
            store.change(table, Field.LIVE, -store.get(Entry.TAKEN));
            if (!pinned.test(table)) {
                requestRebuildIfStale(table, false, 0);
            }
        }
    }

    /** Until it is called again, these tables are not sorted. They must be left without dead rows, or unsearched. */
    void pin(IntPredicate tables) {
        pinned = tables;
    }

    /** Before so many searches of the table, which do not count their waste as a slice does. */
    void requestRebuildIfStale(int table, boolean throughSummaries, long searches) {
        long rows = store.get(table, Field.ROWS);
        long loose = rows - store.get(table, Field.SUMMARISED) + store.get(table, Field.WIDENED);
        long stale = store.deadRows(table) + (throughSummaries ? loose : 0);
        if (stale > 2 * Layout.TILE && (throughSummaries ? stale * searches > 16 * rows : stale > rows / 4)) {
            requestRebuild(table);
        }
    }

    void requestRebuild(int table) {
        store.set(table, Field.WASTED_PROBES, Integer.MAX_VALUE);
    }

    /** Puts the rows in the order that makes the table's summaries tight. */
    void sort(int table) {
        if (pinned.test(table)) {
            return;
        }
        run.count(Event.SORT);
        Table description = store.plan.tables().get(table);
        int count = store.get(table, Field.ROWS);
        Primitives primitives = run.primitives();
        try (Buffer rows = primitives.sequence(0, count)) {
            for (int key = description.order().size() - 1; key >= 0; key--) {
                int column = description.order().get(key);
                Domain domain = description.columns().get(column);
                long offset = store.offset(table, store.layout(table).cells(column));
                primitives.sortBy(rows, count, store.buffer(table), offset, domain.width(), domain.reals());
            }
            rearrange(table, rows, count);
        }
        if (store.backlog(table) > 0) {
            store.extendBacklog(table, 0);
        }
        requestRebuild(table);
    }

    /** Moves every driver to the backlog, and puts that in the order of the keys that {@code BestFirst} gives. */
    void orderBacklog(int table) {
        if (pinned.test(table)) {
            return;
        }
        run.count(Event.BACKLOG_ORDERED);
        int count = store.get(table, Field.ROWS);
        Primitives primitives = run.primitives();
        try (Buffer rows = primitives.sequence(0, count);
                Buffer keys = store.queue.allocate((long) count * Long.BYTES)) {
            store.send();
            KernelArguments arguments =
                    new KernelArguments().set(SEED, run.random.nextLong()).set(KEYS, keys);
            run.launchEach(EntryPoint.BACKLOG_KEYS, arguments, count, table);
            store.set(table, Field.QUEUED, 0);
            primitives.sortBy(rows, count, keys, 0, Long.BYTES, false);
            rearrange(table, rows, count);
        }
        store.extendBacklog(table, 0);
        // The turns that were wasted must not count against the ranking.
        store.set(Entry.QUEUE_TURNS, 0);
        requestRebuild(table);
    }

    /** Makes every term of the table a driver. */
    void wake(int table) {
        run.launchEach(EntryPoint.WAKE_ROWS, arrayAt(table, Layout.STATE), store.get(table, Field.ROWS));
        store.extendBacklog(table, 0);
    }

    /** As in store.cl. */
    private boolean needsRebuild(int table) {
        return store.get(table, Field.WASTED_PROBES) / 4 > store.get(table, Field.ROWS) + 16;
    }

    private void compact(int table) {
        int count = store.get(table, Field.ROWS);
        store.set(table, Field.WASTED_PROBES, 0);
        if (store.get(table, Field.LIVE) == count) {
            return;
        }
        Primitives primitives = run.primitives();
        try (Buffer ranks = primitives.ints(count + 1L);
                Buffer rows = primitives.ints(count)) {
            int kept = primitives.select(
                    store.buffer(table), store.offset(table, Layout.STATE), Layout.ALIVE, count, ranks, rows);
            rearrange(table, rows, kept);
            for (Field field : List.of(Field.ROWS, Field.BACKLOG_START, Field.BACKLOG_END)) {
                store.set(table, field, Primitives.intAt(ranks, store.get(table, field)));
            }
        }
    }

    private void rearrange(int table, Buffer rows, int count) {
        Primitives primitives = run.primitives();
        for (Layout.Array array : store.layout(table).rows()) {
            primitives.gather(store.buffer(table), store.offset(table, array.place()), array.width(), rows, count);
        }
        if (store.get(table, Field.QUEUED) > 0) {
            renumberRing(table, rows, count);
        }
        store.clearIndexes(table);
    }

    private void renumberRing(int table, Buffer rows, int count) {
        Primitives primitives = run.primitives();
        int queued = store.get(table, Field.QUEUED);
        try (Buffer places = primitives.ints(store.get(table, Field.ROWS));
                Buffer entries = primitives.ints(queued);
                Buffer stays = store.queue.allocate(queued);
                Buffer ranks = primitives.ints(queued + 1L);
                Buffer staying = primitives.ints(queued)) {
            places.fill(0, places.bytes(), -1);
            primitives.invert(rows, count, places);
            KernelArguments arguments = arrayAt(table, Layout.RING)
                    .set(FRONT, store.get(table, Field.FRONT))
                    .set(CAPACITY, store.capacity(table))
                    .set(PLACES, places)
                    .set(ROWS, entries)
                    .set(STAYS, stays);
            run.launchEach(EntryPoint.RENUMBER_RING, arguments, queued);
            int left = primitives.select(stays, 0, 1, queued, ranks, staying);
            primitives.gather(entries, 0, Integer.BYTES, staying, left);
            entries.copy(0, store.buffer(table), store.offset(table, Layout.RING), (long) left * Integer.BYTES);
            store.set(table, Field.FRONT, 0);
            store.set(table, Field.QUEUED, left);
        }
    }

    private void summarise(int table) {
        if (store.plan.tables().get(table).summarised().isEmpty()) {
            return;
        }
        int summarised = store.get(table, Field.ROWS) & -Layout.TILE;
        store.set(table, Field.SUMMARISED, summarised);
        store.set(table, Field.WIDENED, 0);
        store.send();
        long runs = Long.MAX_VALUE;
        for (int level = 0; runs > 1; level++) {
            long length = (long) Layout.TILE << Layout.FAN_BITS * level;
            runs = (summarised + length - 1) / length;
            run.launchEach(EntryPoint.SUMMARISE, new KernelArguments().set(LEVEL, level), runs, table);
        }
    }

    private void indexNewRows(int table) {
        int first = store.get(table, Field.INDEXED);
        int count = store.get(table, Field.ROWS) - first;
        Layout layout = store.layout(table);
        for (int index = 0; index < store.plan.tables().get(table).indexes().size(); index++) {
            Primitives primitives = run.primitives();
            try (Buffer buckets = primitives.ints(count);
                    Buffer rows = primitives.sequence(first, count)) {
                KernelArguments arguments = arrayAt(table, layout.heads(index))
                        .set(NEXT, store.offset(table, layout.next(index)))
                        .set(FIRST, first)
                        .set(BUCKETS, buckets)
                        .set(ROWS, rows);
                store.send();
                run.launchEach(EntryPoint.HASH_ROWS, arguments, count, table, index);
                primitives.sort(buckets, rows, count, store.get(table, Field.CAPACITY_BITS));
                run.launchEach(EntryPoint.CHAIN_ROWS, arguments, count);
                run.launchEach(EntryPoint.HEAD_CHAINS, arguments, count);
            }
        }
        store.set(table, Field.INDEXED, first + count);
    }

    private KernelArguments arrayAt(int table, int place) {
        return new KernelArguments().set(BUFFER, store.buffer(table)).set(OFFSET, store.offset(table, place));
    }
}

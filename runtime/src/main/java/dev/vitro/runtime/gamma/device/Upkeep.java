package dev.vitro.runtime.gamma.device;

import dev.vitro.kernels.gamma.Layout;
import dev.vitro.kernels.gamma.Ledger.Field;
import dev.vitro.kernels.gamma.Vessel;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Table;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.Primitives;
import java.util.List;

/** Links, tidies and sorts tables. One work item does what is small enough for it, as it begins a slice. */
final class Upkeep {
    private final Reactor reactor;
    private final Store store;

    Upkeep(Reactor reactor) {
        this.reactor = reactor;
        store = reactor.store;
    }

    /** Does in parallel whatever is due and too large for one work item. */
    void beforeSlice() {
        int serialRows = reactor.schedule.serialRows();
        for (int table = 0; table < store.tables(); table++) {
            if (isUntidy(table) && store.get(table, Field.COUNT) > serialRows) {
                compact(table);
                summarise(table);
            }
            if (store.get(table, Field.COUNT) - store.get(table, Field.LINKED) > serialRows) {
                link(table);
            }
        }
    }

    /** Does all that is due, as kernels that search in parallel need. */
    void complete() {
        beforeSlice();
        for (int table = 0; table < store.tables(); table++) {
            boolean indexed = !store.plan.tables().get(table).indexes().isEmpty();
            if (isUntidy(table) || indexed && store.get(table, Field.LINKED) < store.get(table, Field.COUNT)) {
                store.send();
                reactor.kernel(Reactor.Part.MAIN, "settle")
                        .with(reactor.records(1))
                        .with(0L)
                        .with(0)
                        .with(0)
                        .with(0)
                        .with(0)
                        .launch(1, 1);
                store.receive();
                return;
            }
        }
    }

    /** Links the tables that vessels will read. */
    void prepareFor(Vessel vessel) {
        if (vessel.roles().stream().anyMatch(role -> !vessel.shared(role).isEmpty())) {
            complete();
        }
    }

    void requestTidy(int table) {
        store.set(table, Field.WASTE, Integer.MAX_VALUE);
    }

    /** Puts the rows in the order that makes the table's summaries tight. */
    void sort(int table) {
        Table description = store.plan.tables().get(table);
        int count = store.get(table, Field.COUNT);
        Primitives primitives = reactor.primitives();
        try (Buffer rows = primitives.sequence(0, count)) {
            for (int key = description.order().size() - 1; key >= 0; key--) {
                int column = description.order().get(key);
                Domain domain = description.columns().get(column);
                long offset = store.offset(table, store.layout(table).cells(column));
                primitives.sortBy(rows, count, store.bank(table), offset, domain.width(), domain.reals());
            }
            rearrange(table, rows, count);
        }
        if (store.backlog(table) > 0) {
            store.awaitFrom(table, 0);
        }
        requestTidy(table);
    }

    /** Makes every term of the table a driver. */
    void wake(int table) {
        int count = store.get(table, Field.COUNT);
        kernel("wake_rows", table, Layout.STATE).with(count).launch(count, reactor.schedule.group());
        store.awaitFrom(table, 0);
    }

    private boolean isUntidy(int table) {
        return store.get(table, Field.WASTE) / 4 > store.get(table, Field.COUNT) + 16;
    }

    private void compact(int table) {
        int count = store.get(table, Field.COUNT);
        store.set(table, Field.WASTE, 0);
        if (store.get(table, Field.LIVE) == count) {
            return;
        }
        Primitives primitives = reactor.primitives();
        try (Buffer ranks = primitives.ints(count + 1L);
                Buffer rows = primitives.ints(count)) {
            int kept = primitives.select(
                    store.bank(table), store.offset(table, Layout.STATE), Layout.ALIVE, count, ranks, rows);
            rearrange(table, rows, kept);
            for (Field field : List.of(Field.COUNT, Field.CURSOR, Field.FENCE)) {
                store.set(table, field, Primitives.intAt(ranks, store.get(table, field)));
            }
        }
    }

    private void rearrange(int table, Buffer rows, int count) {
        Primitives primitives = reactor.primitives();
        for (Layout.Array array : store.layout(table).rows()) {
            primitives.gather(store.bank(table), store.offset(table, array.place()), array.width(), rows, count);
        }
        if (store.get(table, Field.QUEUED) > 0) {
            renumberRing(table, rows, count);
        }
        store.unlink(table);
    }

    private void renumberRing(int table, Buffer rows, int count) {
        Primitives primitives = reactor.primitives();
        int queued = store.get(table, Field.QUEUED);
        try (Buffer places = primitives.ints(store.get(table, Field.COUNT));
                Buffer entries = primitives.ints(queued);
                Buffer stays = store.queue.allocate(queued);
                Buffer ranks = primitives.ints(queued + 1L);
                Buffer staying = primitives.ints(queued)) {
            places.fill(0, places.bytes(), -1);
            primitives.invert(rows, count, places);
            kernel("renumber_ring", table, Layout.RING)
                    .with(store.get(table, Field.FRONT))
                    .with(queued)
                    .with(store.capacity(table))
                    .with(places)
                    .with(entries)
                    .with(stays)
                    .launch(queued, reactor.schedule.group());
            int left = primitives.select(stays, 0, 1, queued, ranks, staying);
            primitives.gather(entries, 0, Integer.BYTES, staying, left);
            entries.copy(0, store.bank(table), store.offset(table, Layout.RING), (long) left * Integer.BYTES);
            store.set(table, Field.FRONT, 0);
            store.set(table, Field.QUEUED, left);
        }
    }

    private void summarise(int table) {
        if (store.plan.tables().get(table).summarised().isEmpty()) {
            return;
        }
        int covered = store.get(table, Field.COUNT) & -Layout.TILE;
        store.set(table, Field.COVERED, covered);
        store.set(table, Field.WIDENED, 0);
        store.send();
        long runs = Long.MAX_VALUE;
        for (int level = 0; runs > 1; level++) {
            long length = (long) Layout.TILE << Layout.FAN_BITS * level;
            runs = (covered + length - 1) / length;
            reactor.kernel(Reactor.Part.INDEXING, "summarise" + table)
                    .with(level)
                    .launch(runs, reactor.schedule.group());
        }
    }

    private void link(int table) {
        int first = store.get(table, Field.LINKED);
        int count = store.get(table, Field.COUNT) - first;
        int group = reactor.schedule.group();
        Layout layout = store.layout(table);
        for (int index = 0; index < store.plan.tables().get(table).indexes().size(); index++) {
            Primitives primitives = reactor.primitives();
            try (Buffer buckets = primitives.ints(count);
                    Buffer rows = primitives.sequence(first, count)) {
                store.send();
                reactor.kernel(Reactor.Part.INDEXING, "buckets" + table + "_" + index)
                        .with(first)
                        .with(buckets)
                        .launch(count, group);
                primitives.sort(buckets, rows, count, store.get(table, Field.CAPACITY_BITS));
                kernel("chain_rows", table, layout.heads(index))
                        .with(store.offset(table, layout.next(index)))
                        .with(buckets)
                        .with(rows)
                        .with(count)
                        .launch(count, group);
                kernel("head_chains", table, layout.heads(index))
                        .with(buckets)
                        .with(rows)
                        .with(count)
                        .launch(count, group);
            }
        }
        store.set(table, Field.LINKED, first + count);
    }

    /** A kernel of upkeep.cl, which has been given one of the table's arrays. */
    private Kernel kernel(String name, int table, int place) {
        return reactor.binary(Reactor.Part.UPKEEP)
                .kernel(name)
                .with(store.bank(table))
                .with(store.offset(table, place));
    }
}

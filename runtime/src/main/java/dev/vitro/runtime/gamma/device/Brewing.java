package dev.vitro.runtime.gamma.device;

import dev.vitro.kernels.gamma.Layout;
import dev.vitro.kernels.gamma.Ledger;
import dev.vitro.kernels.gamma.Ledger.Entry;
import dev.vitro.kernels.gamma.Ledger.Field;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.Vessel;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;

/** One pass of vessels over a source. It starts small, and grows for as long as the terms react readily. */
final class Brewing {
    /** Fewer terms than this seldom find partners. */
    private static final int LEAST_SHARE = 32;

    /** A vessel that takes more probes than this for each term and reaction does no better than the whole memory. */
    private static final int MOST_PROBES_A_TERM = 24;

    private static final int GROWTH = 8;

    private final Reactor reactor;
    private final Store store;
    private final Vessel vessel;
    private final long first;
    private long start;
    private long end;
    private long next;
    private int share;
    private int ceiling = 1 << 24;
    private int probes;
    private boolean paying = true;

    Brewing(Reactor reactor, Vessel vessel, long first, long end) {
        this.reactor = reactor;
        this.vessel = vessel;
        this.first = first;
        this.end = end;
        store = reactor.store;
        share = Math.min(1024, 1 << reactor.schedule.vesselBits());
        // What is poured goes to the back. So the trial is on the last rows, or the oldest terms would lose their turn.
        start = vessel.feed() instanceof Vessel.Stored
                ? Math.max(first, end - (long) share * reactor.schedule.vessels())
                : first;
        next = start;
        probes = Math.min(reactor.schedule.sliceProbes(), 256 * share);
    }

    Vessel.Feed feed() {
        return vessel.feed();
    }

    /** The first place of the source that has not been dealt with. */
    long next() {
        return next;
    }

    /** Whether the last step was worth its cost. */
    boolean isPaying() {
        return paying;
    }

    boolean isOver() {
        return !paying || next == end;
    }

    /** If this throws {@link Engine.Full}, the step has not happened. */
    void step(long mostReactions) {
        Schedule schedule = reactor.schedule;
        boolean solitary = vessel.roles().stream()
                .anyMatch(role -> role.steps().size() - vessel.shared(role).size() == 1);
        long even = Math.max(solitary ? 1 : LEAST_SHARE, (end - next + schedule.vessels() - 1) / schedule.vessels());
        int places = (int) Math.min(Math.min(share, even), (1 << 28) / schedule.vessels());
        int count = (int) Math.min(schedule.vessels(), (end - next + places - 1) / places);
        int allowed = (int) Math.max(
                1, Math.min(Math.min(mostReactions, reactor.mostRecords()) / count, schedule.sliceReactions()));
        ByteBuffer reports =
                ByteBuffer.allocate(count * store.ledger.size() * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        long recordsEach = reactor.kernels.traced() ? allowed + 1L : 1;
        store.send();
        kernel("brew", count, places)
                .with(reactor.records(count * recordsEach))
                .with(reactor.random.nextLong())
                .with(probes)
                .with(allowed)
                .launch(count, schedule.shareGroup());
        Buffer onDevice = reactor.scratch(Reactor.Scratch.REPORTS, 0);
        onDevice.read(0, reports);
        List<IntBuffer> each = new ArrayList<>();
        for (int item = 0; item < count; item++) {
            each.add(reports.asIntBuffer().slice(item * store.ledger.size(), store.ledger.size()));
            if (each.get(item).get(Entry.STATUS.ordinal()) == Ledger.Status.FAULT.ordinal()) {
                throw reactor.failure(item * recordsEach);
            }
        }
        int[] added = place(each, places);
        onDevice.write(0, reports);
        store.send();
        kernel("pour", count, places).launch(count, schedule.shareGroup());
        store.receive();
        if (vessel.feed() instanceof Vessel.Generated generated) {
            Generators.refuseFault(store, generated.generator(), next);
        }
        vessel.tables().forEach(table -> store.appended(table, added[table]));
        next = Math.min(end, next + (long) count * places);
        account(each, allowed, recordsEach);
        if (next == end && start > first) {
            end = start;
            start = first;
            next = first;
        }
    }

    /** Gives each vessel the rows that it will pour into, and says how many each table gains. */
    private int[] place(List<IntBuffer> reports, int places) {
        int[] added = new int[store.tables()];
        for (int table : vessel.tables()) {
            long perPlace = vessel.feed() instanceof Vessel.Generated generated
                    ? reactor.plan
                            .generators()
                            .get(generated.generator())
                            .termsByTable()
                            .getOrDefault(table, 0)
                    : 0;
            long rows = 0;
            for (int item = 0; item < reports.size(); item++) {
                IntBuffer report = reports.get(item);
                report.put(store.ledger.field(table, Field.OFFSET), (int) (store.get(table, Field.COUNT) + rows));
                long unfed = Math.min(places, end - next - (long) item * places) - report.get(Entry.FED.ordinal());
                rows += report.get(store.ledger.field(table, Field.LIVE)) + unfed * perPlace;
            }
            store.reserve(table, rows);
            added[table] = (int) rows;
        }
        return added;
    }

    /** Counts what the vessels did, and sizes the next step so that each just gets through its share. */
    private void account(List<IntBuffer> reports, int allowed, long recordsEach) {
        long reactions = 0;
        long taken = 0;
        long spent = 0;
        int nextProbes = (int) Math.min(reactor.schedule.sliceProbes(), (long) probes * GROWTH);
        double nextShare = (double) share * GROWTH;
        for (int item = 0; item < reports.size(); item++) {
            IntBuffer report = reports.get(item);
            long fired = reactor.count(reaction -> report.get(store.ledger.fired(reaction)));
            reactor.trace(item * recordsEach, (int) fired, false);
            int fed = report.get(Entry.FED.ordinal());
            reactions += fired;
            taken += report.get(Entry.TAKEN.ordinal());
            spent += report.get(Entry.SPENT.ordinal());
            double used = Math.max((double) fired / allowed, (double) report.get(Entry.SPENT.ordinal()) / nextProbes);
            nextShare = Math.min(nextShare, 0.75 * fed / used);
            if (report.get(Entry.STATUS.ordinal()) == Ledger.Status.FULL.ordinal()) {
                ceiling = Math.min(ceiling, fed - fed / 8);
            }
        }
        if (vessel.feed() instanceof Vessel.Stored stored) {
            store.change(stored.table(), Field.LIVE, (int) -taken);
        }
        probes = nextProbes;
        share = (int) Math.max(1, Math.min(nextShare, ceiling));
        // In the whole memory, nested scans may take the square of its size for each term.
        double terms = store.live() + end - next;
        double mostEach = vessel.nestsScans() ? MOST_PROBES_A_TERM + terms * terms / Layout.TILE : MOST_PROBES_A_TERM;
        paying = (vessel.nestsScans() ? 8 : 2) * reactions >= taken
                && spent <= mostEach * (taken + reactions) + 2L * share * reports.size();
    }

    private Kernel kernel(String name, int count, int places) {
        long bytes =
                vessel.bytes(reactor.plan, reactor.schedule, vessel.tables().size());
        return reactor.kernel(vessel, name)
                .with(reactor.scratch(Reactor.Scratch.VESSELS, count * bytes))
                .with(reactor.scratch(Reactor.Scratch.REPORTS, (long) count * store.ledger.size() * Integer.BYTES))
                .with(count)
                .with(next)
                .with(places)
                .with(end);
    }
}

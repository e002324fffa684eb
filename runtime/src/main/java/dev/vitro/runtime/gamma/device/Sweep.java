package dev.vitro.runtime.gamma.device;

import dev.vitro.kernels.gamma.Ledger.Field;

/**
 * Schedules the sweeps of one rule. A cycle pairs rows at strides that shrink from half the table to 1, which orders a
 * table in far fewer exchanges than random partners need. Cycles go on while they pay.
 */
final class Sweep {
    private static final double SHRINK = 0.8;

    private final Reactor reactor;
    private final Store store;
    private final Upkeep upkeep;
    private final int number;
    private final int table;
    private final int reaction;
    private boolean due = true;
    private int stride;
    private long firedAtStart;
    private long firedAtEnd;

    Sweep(Reactor reactor, Upkeep upkeep, int number) {
        this.reactor = reactor;
        this.upkeep = upkeep;
        this.number = number;
        store = reactor.store;
        table = reactor.plan.sweeps().get(number).table();
        reaction = reactor.plan.sweeps().get(number).reaction().number();
    }

    /** Sweeps at one stride, if a cycle is under way or due. */
    boolean step() {
        if (stride == 0 && !beginCycle()) {
            return false;
        }
        int count = store.get(table, Field.COUNT);
        for (int shift : new int[] {0, stride}) {
            int pairs = (int) ((count - shift + stride - 1L) / (2L * stride) * stride);
            for (int first = 0; first < pairs; first += reactor.mostRecords()) {
                launch(shift, first, Math.min(reactor.mostRecords(), pairs - first));
            }
        }
        stride = (int) (stride * SHRINK);
        firedAtEnd = reactor.fired[reaction];
        due = stride == 0 && firedAtEnd - firedAtStart > count / 4;
        return true;
    }

    private boolean beginCycle() {
        int live = store.get(table, Field.LIVE);
        // Searches that have fired the rule this often have cost what a cycle does.
        boolean costly = reactor.fired[reaction] - firedAtEnd > live / 2;
        boolean wanted = (due || costly) && live >= 4 * reactor.schedule.fewestDrivers();
        due = false;
        if (wanted) {
            if (costly || firedAtEnd == 0) {
                upkeep.sort(table);
            }
            upkeep.complete();
            stride = store.get(table, Field.COUNT) / 2;
            firedAtStart = reactor.fired[reaction];
        }
        return wanted;
    }

    private void launch(int shift, int first, int pairs) {
        int share = reactor.share(pairs);
        upkeep.complete();
        store.send();
        reactor.launch(
                reactor.kernel(Reactor.Part.MAIN, "sweep" + number)
                        .with(reactor.recordsIfTraced(pairs))
                        .with(stride)
                        .with(shift)
                        .with(first)
                        .with(pairs)
                        .with(share),
                pairs,
                share);
        store.receive();
        if (reactor.count(store::fired) > 0) {
            reactor.trace(0, pairs, false);
            store.set(table, Field.COVERED, 0);
            store.awaitFrom(table, 0);
        }
    }
}

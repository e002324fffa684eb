package dev.vitro.runtime.gamma.device;

import dev.vitro.kernels.gamma.Layout;
import dev.vitro.kernels.gamma.Ledger.Field;
import dev.vitro.runtime.gamma.engine.SearchDelegate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Sifts with the kernel that matches in a round. A place is a row, as the drivers' table is left without holes. */
final class DeviceSifter implements SearchDelegate {
    /** Shorter searches are not much dearer than passing their verdicts around. */
    private static final int LONG_SEARCH = 64;

    /** What copying a term costs each core. */
    private static final int PROBES_A_COPY = 128;

    /** A driver that has a match searches twice, so at most one in so many should. */
    private static final int DRIVES_A_REACTION = 6;

    private static final int STINT_GROWTH = 8;

    private final Reactor reactor;
    private final Store store;
    private final Scheduler scheduler;
    private final Upkeep upkeep;
    private final Rounds rounds;

    DeviceSifter(Reactor reactor, Scheduler scheduler) {
        this.reactor = reactor;
        this.scheduler = scheduler;
        store = reactor.store;
        upkeep = new Upkeep(reactor);
        rounds = new Rounds(reactor, upkeep);
    }

    @Override
    public boolean wantsHelp() {
        long cores = reactor.schedule.isCpu() ? reactor.schedule.vessels() : 1;
        long cost = 2L * reactor.schedule.launchProbes() + PROBES_A_COPY * store.live() * cores;
        long drivers = drivers(busiest());
        return scheduler
                .lastTwo()
                .allMatch(effort -> effort.probesPerDrive() >= LONG_SEARCH
                        && DRIVES_A_REACTION * effort.reactions() <= effort.drives()
                        && drivers * effort.probesPerDrive() >= cost);
    }

    @Override
    public Drivers offer() {
        int table = busiest();
        scheduler.interrupt();
        scheduler.forgetEfforts();
        upkeep.requestTidy(table);
        upkeep.complete();
        byte[] states = store.states(table, 0, store.get(table, Field.COUNT));
        // A driver that is excused from a role must stay in the ring, and so then does the rest of it.
        if (IntStream.range(0, states.length).noneMatch(row -> (states[row] & Layout.EXCUSED) != 0)) {
            for (int row = 0; row < states.length; row++) {
                states[row] = (states[row] & Layout.QUEUED) == 0 ? states[row] : Layout.ALIVE | Layout.WAITING;
            }
            store.setStates(table, 0, states);
            store.set(table, Field.QUEUED, 0);
            store.awaitFrom(table, 0);
        }
        int first = 0;
        while (first < states.length && (states[first] & Layout.WAITING) == 0) {
            first++;
        }
        return new Drivers(table, reactor.schedule.kind(), first, Arrays.copyOfRange(states, first, states.length));
    }

    @Override
    public void adopt(Drivers drivers) {
        byte[] states = drivers.states().clone();
        // Other roles lead under another schedule.
        int kept = drivers.kind() == reactor.schedule.kind() ? Layout.WAITING | Layout.LEADS : Layout.WAITING;
        for (int row = 0; row < states.length; row++) {
            states[row] = (byte) (states[row] & kept | Layout.ALIVE);
        }
        store.setStates(drivers.table(), drivers.first(), states);
        IntStream.range(0, store.tables()).forEach(upkeep::requestTidy);
        upkeep.complete();
    }

    @Override
    public SearchResult search(Drivers drivers, int from, int count) {
        int first = from - drivers.first();
        int searched = (int) IntStream.range(first, first + count)
                .filter(place -> (drivers.states()[place] & Layout.WAITING) != 0)
                .count();
        BitSet retired = searched == 0 ? new BitSet() : rounds.unmatched(drivers.table(), from, count);
        long probesEach = searched == 0 ? 1 : rounds.probes() / count + 1;
        long nextCount = Math.min(reactor.schedule.launchProbes() / 2 / probesEach, STINT_GROWTH * (long) count);
        int most = count == 0 ? Integer.MAX_VALUE : (int) Math.max(reactor.schedule.fewestDrivers(), nextCount);
        return new SearchResult(searched, Math.min(most, rounds.mostDrivers()), retired);
    }

    @Override
    public void retire(Drivers drivers, int from, SearchResult result) {
        byte[] states = store.states(drivers.table(), from, result.retired().length());
        result.retired().stream().forEach(place -> states[place] = Layout.ALIVE);
        store.setStates(drivers.table(), from, states);
    }

    private int busiest() {
        return IntStream.range(0, store.tables())
                .boxed()
                .max(Comparator.comparingLong(this::drivers))
                .orElseThrow();
    }

    private long drivers(int table) {
        return Math.min(store.get(table, Field.LIVE), (long) store.backlog(table) + store.get(table, Field.QUEUED));
    }
}

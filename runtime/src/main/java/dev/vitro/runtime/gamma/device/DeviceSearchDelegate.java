package dev.vitro.runtime.gamma.device;

import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.Layout;
import dev.vitro.runtime.gamma.device.policy.Choice;
import dev.vitro.runtime.gamma.engine.SearchDelegate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Searches with the kernel that matches in a round. A place is a row, as the drivers' table is left without dead rows. */
final class DeviceSearchDelegate implements SearchDelegate {
    /** It gives up on searches that are not over after so many launches. */
    private static final int MOST_LAUNCHES = 16;

    /** Of the count of places, from one search to the next. */
    private static final int GROWTH = 8;

    private final DeviceRun run;
    private final Store store;
    private final Scheduler scheduler;

    DeviceSearchDelegate(DeviceRun run, Scheduler scheduler) {
        this.run = run;
        this.scheduler = scheduler;
        store = run.store;
    }

    @Override
    public boolean wantsHelp() {
        return scheduler.policy.sharing().pays(run.counters());
    }

    @Override
    public Drivers offer() {
        int table = run.counters().busiest();
        scheduler.interrupt();
        scheduler.policy.sharing().forget();
        run.maintenance.requestRebuild(table);
        run.maintenance.complete();
        byte[] states = store.states(table, 0, store.get(table, Field.ROWS));
        // A driver that has delegated a role must stay in the ring, and so then does the rest of it.
        if (IntStream.range(0, states.length).noneMatch(row -> (states[row] & Layout.DELEGATED) != 0)) {
            for (int row = 0; row < states.length; row++) {
                states[row] = (states[row] & Layout.QUEUED) == 0 ? states[row] : Layout.ALIVE | Layout.WAITING;
            }
            store.setStates(table, 0, states);
            store.set(table, Field.QUEUED, 0);
            store.extendBacklog(table, 0);
        }
        for (int row = 0; run.replanned && row < states.length; row++) {
            states[row] &= ~Layout.LEADS;
        }
        int first = 0;
        while (first < states.length && (states[first] & Layout.WAITING) == 0) {
            first++;
        }
        return new Drivers(table, run.schedule.kind(), first, Arrays.copyOfRange(states, first, states.length));
    }

    @Override
    public void adopt(Drivers drivers) {
        byte[] states = drivers.states().clone();
        // Other roles lead under another schedule or plan.
        int kept = drivers.kind() == run.schedule.kind() && !run.replanned
                ? Layout.WAITING | Layout.LEADS
                : Layout.WAITING;
        for (int row = 0; row < states.length; row++) {
            states[row] = (byte) (states[row] & kept | Layout.ALIVE);
        }
        store.setStates(drivers.table(), drivers.first(), states);
        IntStream.range(0, store.tables()).forEach(run.maintenance::requestRebuild);
        run.maintenance.complete();
    }

    @Override
    public SearchResult search(Drivers drivers, int from, int count) {
        int first = from - drivers.first();
        int searched = (int) IntStream.range(first, first + count)
                .filter(place -> (drivers.states()[place] & Layout.WAITING) != 0)
                .count();
        Round round = new Round(run, new Choice.Round(drivers.table(), true, count, 1), count, 0);
        BitSet retired = searched == 0 ? new BitSet() : unmatched(round, drivers.table(), from);
        long probesEach = round.probes() / Math.max(1, count) + 1;
        long nextCount = Math.min(run.schedule.launchProbes() / 2 / probesEach, GROWTH * (long) count);
        int most = count == 0 ? Integer.MAX_VALUE : (int) Math.max(run.schedule.fewestDrivers(), nextCount);
        return new SearchResult(searched, Math.min(most, Round.mostDrivers(run)), retired);
    }

    @Override
    public void retire(Drivers drivers, int from, SearchResult result) {
        byte[] states = store.states(drivers.table(), from, result.retired().length());
        result.retired().stream().forEach(place -> states[place] = Layout.ALIVE);
        store.setStates(drivers.table(), from, states);
    }

    private BitSet unmatched(Round round, int table, int first) {
        run.count(Event.SHARED_SEARCH);
        int start = store.get(table, Field.BACKLOG_START);
        store.set(table, Field.BACKLOG_START, first);
        boolean over = false;
        for (int launch = 0; launch < MOST_LAUNCHES && !over; launch++) {
            over = round.search();
        }
        store.set(table, Field.BACKLOG_START, start);
        round.abandon();
        return round.unmatched();
    }
}

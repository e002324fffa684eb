package dev.vitro.runtime.gamma.device;

import dev.vitro.kernels.gamma.Layout;
import dev.vitro.kernels.gamma.Ledger;
import dev.vitro.kernels.gamma.Ledger.Entry;
import dev.vitro.kernels.gamma.Ledger.Field;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.Vessel;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.kernels.gamma.plan.Table;
import dev.vitro.runtime.gamma.engine.Backoff;
import dev.vitro.runtime.gamma.engine.Engine.State;
import dev.vitro.runtime.opencl.Kernel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Chooses, step by step, how the store reacts: in sweeps, in vessels, in a round, or in a slice of one work item. It
 * goes by counts alone, so a run can be repeated. Only a slice ends the run, and slices alone make it fair.
 */
final class Scheduler {
    private static final int MOST_STEPS_BETWEEN_SLICES = 1024;

    /** Searches this long make it worth sorting a table. */
    private static final int LONG_SEARCH = 128;

    private static final int FEWEST_FOR_VESSELS = 16;

    private final Reactor reactor;
    private final Store store;
    private final Schedule schedule;
    private final Upkeep upkeep;
    private final Rounds rounds;
    private final List<Sweep> sweeps = new ArrayList<>();
    private final List<Backoff> vesselBackoffs = new ArrayList<>();

    private final Scouting scouting = new Scouting();
    private final Backoff roundBackoff = new Backoff();
    private final long[] probesSinceSort;
    private final long[] probesPerRowForSort;
    private Optional<Brewing> brewing = Optional.empty();
    private Reactor.Effort last = Reactor.Effort.NONE;
    private Reactor.Effort beforeLast = last;
    private OptionalInt stuck = OptionalInt.empty();
    private long allProbes;
    private long typicalEfforts;
    private boolean gaveWay;
    private boolean begun;
    private int stepsSinceSlice;
    private long oldDriversPerRound;

    /** Whether some slice has run out of time since the store was last at rest. Until then the job may be tiny. */
    private boolean heavy;

    /** Whether rounds take the backlog even though there are new drivers. */
    private boolean eager;

    Scheduler(Reactor reactor) {
        this.reactor = reactor;
        store = reactor.store;
        schedule = reactor.schedule;
        upkeep = new Upkeep(reactor);
        rounds = new Rounds(reactor, upkeep);

        for (int sweep = 0; sweep < reactor.plan.sweeps().size(); sweep++) {
            sweeps.add(new Sweep(reactor, upkeep, sweep));
        }
        reactor.plan.tables().forEach(table -> vesselBackoffs.add(new Backoff()));
        probesSinceSort = new long[store.tables()];
        probesPerRowForSort = new long[store.tables()];
        Arrays.fill(probesPerRowForSort, 16);
        oldDriversPerRound = schedule.fewestDrivers();
        mark(true);
    }

    /** Must come before the store is changed from outside. */
    void interrupt() {
        rounds.abandon();
        brewing = Optional.empty();
        stuck = OptionalInt.empty();
    }

    /** Of slices or rounds; none, unless they are a guide to those to come. */
    Stream<Reactor.Effort> lastTwo() {
        return typicalEfforts < 2 ? Stream.of(Reactor.Effort.NONE) : Stream.of(beforeLast, last);
    }

    /** The drivers that are left will not be like those so far. */
    void forgetEfforts() {
        typicalEfforts = 0;
    }

    /** Of all slices and rounds. */
    long probes() {
        return allProbes;
    }

    State step(long mostReactions) {
        if (lacksSummaries()) {
            // This step's searches are long only for want of a tidy.
            typicalEfforts = -1;
        }
        boolean mayFire = mostReactions > 0;
        if (!mayFire) {
            brewing = Optional.empty();
        }
        if (rounds.isOpen()) {
            return after(rounds.resume(mayFire), mayFire);
        }
        if (stuck.isPresent()) {
            int table = stuck.getAsInt();
            stuck = OptionalInt.empty();
            return after(rounds.begin(table, false, schedule.items(), mayFire), mayFire);
        }
        if (++stepsSinceSlice < MOST_STEPS_BETWEEN_SLICES) {
            if (mayFire && (brewing.isEmpty() && sweeps.stream().anyMatch(Sweep::step) || brew(mostReactions))) {
                return State.RUNNING;
            }
            Optional<State> state = round(mayFire);
            if (state.isPresent()) {
                return state.get();
            }
        }
        return slice(mostReactions);
    }

    /** While no term has driven, the leading roles find every match. Later, terms that are added must try all roles. */
    private void mark(boolean opening) {
        for (int table = 0; table < store.tables(); table++) {
            boolean drives = reactor.plan.rolesOf(table).stream()
                    .anyMatch(role -> !opening || schedule.leads(reactor.plan, role));
            store.set(table, Field.MARK, Layout.ALIVE | (drives ? Layout.WAITING | (opening ? Layout.LEADS : 0) : 0));
        }
    }

    private boolean brew(long mostReactions) {
        for (int table = 0; table < store.tables() && brewing.isEmpty(); table++) {
            dueVessel(table).ifPresent(this::beginBrewing);
        }
        if (brewing.isEmpty()) {
            return false;
        }
        Brewing pass = brewing.get();
        pass.step(mostReactions);
        if (pass.isOver()) {
            vesselBackoffs.get(((Vessel.Stored) pass.feed()).table()).report(pass.isPaying());
            brewing = Optional.empty();
            stepsSinceSlice = MOST_STEPS_BETWEEN_SLICES;
        }
        return true;
    }

    private Optional<Vessel> dueVessel(int table) {
        long drivers = (long) store.backlog(table) + store.get(table, Field.QUEUED);
        boolean due = heavy
                && drivers >= FEWEST_FOR_VESSELS
                && store.get(table, Field.LIVE) >= FEWEST_FOR_VESSELS
                && 4 * drivers >= store.get(table, Field.LIVE)
                && vesselBackoffs.get(table).isOver();
        // Rules that need the whole memory are quick in it too, so only many terms repay building their vessel.
        Predicate<Vessel> repays = vessel -> drivers >= 32L << schedule.vesselBits()
                || vessel.nestsScans()
                || vessel.roles().stream().anyMatch(role -> vessel.shared(role).isEmpty());
        return due ? reactor.vessel(new Vessel.Stored(table)).filter(repays) : Optional.empty();
    }

    private void beginBrewing(Vessel vessel) {
        int table = ((Vessel.Stored) vessel.feed()).table();
        if (store.holes(table) > store.get(table, Field.COUNT) / 2) {
            upkeep.requestTidy(table);
            upkeep.complete();
        }
        upkeep.prepareFor(vessel);
        int first = store.get(table, Field.QUEUED) > 0 ? 0 : store.get(table, Field.CURSOR);
        if (first < store.get(table, Field.COUNT)) {
            brewing = Optional.of(new Brewing(reactor, vessel, first, store.get(table, Field.COUNT)));
        }
    }

    /** Vessels spare nested scans so much that they come before any long search, and before rows lose their order. */
    private boolean awaitsVessels(int table) {
        return dueVessel(table).filter(Vessel::nestsScans).isPresent();
    }

    private Optional<State> round(boolean mayFire) {
        int hottest = most(table -> store.get(table, Field.QUEUED));
        int oldest = most(store::backlog);
        int hot = store.get(hottest, Field.QUEUED);
        boolean worthIt = !schedule.isCpu() || repaysRoundsOnCpu((long) hot + store.backlog(oldest));
        if (!worthIt || !roundBackoff.isOver() || !heavy) {
            return Optional.empty();
        }
        eager &= store.backlog(oldest) >= schedule.fewestDrivers();
        long affordable = Math.max(schedule.fewestDrivers(), schedule.launchProbes() / (2 * last.probesPerDrive() + 1));
        if (store.backlog(oldest) >= schedule.fewestDrivers()
                && (hot == 0 || eager || schedule.isCpu() && hot < schedule.fewestDrivers())) {
            // Old terms come in a few at a time at first, as what they start may do the work of the rest.
            oldDriversPerRound = Math.min(2 * oldDriversPerRound, schedule.mostDrivers());
            return Optional.of(
                    after(rounds.begin(oldest, true, Math.min(affordable, oldDriversPerRound), mayFire), mayFire));
        }
        return hot < schedule.fewestDrivers()
                ? Optional.empty()
                : Optional.of(after(rounds.begin(hottest, false, affordable, mayFire), mayFire));
    }

    /** Rounds share the searching among the cores, but make each drive and each reaction dearer. */
    private boolean repaysRoundsOnCpu(long drivers) {
        int cores = schedule.vessels();
        return cores > 1
                && (double) last.probes() * (cores - 1) >= 8.0 * last.drives() + 64.0 * last.reactions()
                && 2 * last.reactions() <= last.drives()
                && drivers * last.probesPerDrive() >= schedule.sliceProbes();
    }

    private State after(Optional<Rounds.Round> finished, boolean mayFire) {
        if (finished.isEmpty()) {
            return State.RUNNING;
        }
        Rounds.Round round = finished.get();
        if (!mayFire && round.matches() > 0) {
            return State.AT_LIMIT;
        }
        // Drivers that all want the same few terms are served better one at a time.
        roundBackoff.report(
                round.matches() <= schedule.fewestDrivers() * (round.effort().reactions() + 1));
        note(round.effort());
        return State.RUNNING;
    }

    private State slice(long mostReactions) {
        if (!begun) {
            begun = true;
            mark(false);
        }
        // A slice that is due only for fairness is kept short.
        int shortening = stepsSinceSlice >= MOST_STEPS_BETWEEN_SLICES ? 16 : 1;
        stepsSinceSlice = 0;
        brewing = Optional.empty();
        int probes = schedule.sliceProbes() / Math.max(4, shortening);
        int allowed =
                (int) Math.min(mostReactions, Math.min(schedule.sliceReactions(), reactor.mostRecords()) / shortening);
        int patience = (int) Math.min(1 << 30, 1024 + 8 * store.live());
        if (store.get(Entry.HOT_TURNS) > patience) {
            store.set(Entry.HOT_TURNS, patience + 1 + store.get(Entry.HOT_TURNS) % 2);
            eager = true;
        }
        upkeep.beforeSlice();
        store.send();
        Kernel settle = reactor.kernel(Reactor.Part.MAIN, "settle");
        long started = System.nanoTime();
        settle.with(reactor.recordsIfTraced(allowed))
                .with(reactor.random.nextLong())
                .with(probes)
                .with(allowed)
                .with(patience)
                .with(scouting.isOn() ? 1 : 0)
                .launch(1, 1);
        store.receive();
        scouting.report(System.nanoTime() - started, store.get(Entry.SPENT));
        long reactions = reactor.count(store::fired);
        reactor.trace(0, (int) reactions, false);
        Ledger.Status status = Ledger.Status.values()[store.get(Entry.STATUS)];
        int detail = store.get(Entry.DETAIL);
        heavy = status != Ledger.Status.RESTING && (heavy || status != Ledger.Status.FULL);
        roundBackoff.tick();
        vesselBackoffs.forEach(Backoff::tick);
        switch (status) {
            case FAULT -> throw reactor.failure(reactor.kernels.traced() ? reactions : 0);
            case FULL ->
                store.reserve(
                        detail,
                        store.capacity(detail) < 1 << 16
                                ? 3L * store.capacity(detail)
                                : store.capacity(detail) - store.get(detail, Field.COUNT) + 1);
            case TOO_LONG -> {
                Role role = reactor.plan.roles().get(detail);
                // A long search gives way to vessels, but not twice running, or it might never be made.
                gaveWay = !gaveWay && mostReactions > 0 && awaitsVessels(role.table());
                stuck = delegate(role) || gaveWay ? OptionalInt.empty() : OptionalInt.of(role.table());
            }
            case PAUSED, LIMITED -> {
                boolean hogging = !schedule.isCpu()
                        && store.get(Entry.STREAK) > Math.max(reactions / 2, schedule.fewestDrivers());
                if (status == Ledger.Status.PAUSED || hogging) {
                    delegate(reactor.plan.roles().get(detail));
                }
            }
            default -> {}
        }
        note(new Reactor.Effort(store.get(Entry.SPENT), store.get(Entry.DRIVES), reactions));

        return status == Ledger.Status.RESTING
                ? State.AT_REST
                : status == Ledger.Status.LIMITED && mostReactions == 0 ? State.AT_LIMIT : State.RUNNING;
    }

    /**
     * A kept driver with a vast search, such as the term that switches a packet on, would hold up everything. So all
     * the terms of a much larger table in that search are made to drive, and it is excused from the role.
     */
    private boolean delegate(Role role) {
        int own = role.table();
        int largest = role.steps().stream()
                .map(step -> role.slot(step).table())
                .max(Comparator.comparing(table -> store.get(table, Field.LIVE)))
                .orElseThrow();
        if (!schedule.mayDelegate(reactor.plan, role)
                || store.get(largest, Field.LIVE) <= 4L * store.get(own, Field.LIVE)) {
            return false;
        }
        int row = store.get(Entry.STOPPED_ROW);
        int earlier = (store.get(Entry.STOPPED_STATE) & Layout.EXCUSED) == 0 ? 0 : store.get(own, Field.EXCUSED);
        store.set(own, Field.EXCUSED, earlier | 1 << reactor.plan.rolesOf(own).indexOf(role));
        store.setStates(own, row, (byte) (Layout.ALIVE | Layout.QUEUED | Layout.EXCUSED));
        upkeep.wake(largest);
        eager = true;
        return true;
    }

    /** Sorts a summarised table once long searches have cost what that does, and four times as much the next time. */
    private void note(Reactor.Effort effort) {
        typicalEfforts++;
        beforeLast = last;
        last = effort;
        allProbes += effort.probes();
        for (Table table : reactor.plan.tables()) {
            int number = table.number();
            int count = store.get(number, Field.COUNT);
            if (effort.probesPerDrive() >= LONG_SEARCH
                    && !table.order().isEmpty()
                    && !awaitsVessels(number)
                    && count >= 16 * schedule.fewestDrivers()) {
                probesSinceSort[number] += effort.probes();
                if (probesSinceSort[number] / count > probesPerRowForSort[number]) {
                    probesSinceSort[number] = 0;
                    probesPerRowForSort[number] *= 4;
                    upkeep.sort(number);
                }
            }
        }
    }

    private boolean lacksSummaries() {
        for (Table table : reactor.plan.tables()) {
            int count = store.get(table.number(), Field.COUNT);
            if (!table.summarised().isEmpty()
                    && count - store.get(table.number(), Field.COVERED) > count / 8 + 8 * Layout.TILE) {
                return true;
            }
        }
        return false;
    }

    private int most(IntUnaryOperator measure) {
        int best = 0;
        for (int table = 1; table < store.tables(); table++) {
            best = measure.applyAsInt(table) > measure.applyAsInt(best) ? table : best;
        }
        return best;
    }
}

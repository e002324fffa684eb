package dev.vitro.runtime.gamma.device;

import static dev.vitro.kernels.gamma.Parameters.AFRESH;
import static dev.vitro.kernels.gamma.Parameters.ALLOWED;
import static dev.vitro.kernels.gamma.Parameters.CANDIDATES;
import static dev.vitro.kernels.gamma.Parameters.COUNT;
import static dev.vitro.kernels.gamma.Parameters.COUNTS;
import static dev.vitro.kernels.gamma.Parameters.ITEMS;
import static dev.vitro.kernels.gamma.Parameters.PROBES;
import static dev.vitro.kernels.gamma.Parameters.RECORDS;
import static dev.vitro.kernels.gamma.Parameters.SEED;
import static dev.vitro.kernels.gamma.Parameters.WRITING;

import dev.vitro.kernels.gamma.ControlBlock.Entry;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.ControlBlock.Phase;
import dev.vitro.kernels.gamma.EntryPoint;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.runtime.gamma.device.policy.Choice;
import dev.vitro.runtime.gamma.device.policy.ChoiceResult;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * A batch of one table's drivers match in parallel, claim their terms, and the winners react. The host opens one such
 * round and queues the kernels of several. The device opens the others, on its longest queue, for as long as it can.
 */
final class Round implements Strategy {
    /** However large the batch, a search gets this far in one launch. */
    private static final int LEAST_PROBES = 256;
    /** Bounds the counts that a round scans, however many tables and rules there are. */
    private static final int MOST_COUNTS = 1 << 22;
    /** A Candidate's role in round.cl, if its driver has no match. */
    private static final int NO_MATCH = -1;
    /** A later round may take this many times the drivers of the first. */
    private static final int GROWTH = 4;

    private final DeviceRun run;
    private final Store store;
    private final int mostDrivers;
    private final int countingItems;
    private final long seed;
    private int rounds;
    private int searching;
    private boolean begun;
    private int tracedRounds;
    private long probes;
    private long reactions;

    /** @param choice its drivers are the most that any of the rounds takes */
    Round(DeviceRun run, Choice.Round choice, int size, long seed) {
        this.run = run;
        this.seed = seed;
        store = run.store;
        rounds = choice.rounds();
        long room = rounds == 1 ? size : Math.max(run.schedule.items(), (long) GROWTH * size);
        mostDrivers = (int) Math.min(room, Math.min(choice.drivers(), mostDrivers(run)));
        countingItems = Math.min(searchingItems(), MOST_COUNTS / store.control.outputs());
        searching = mostDrivers;
        store.set(Entry.ROUND_TABLE, choice.table());
        store.set(Entry.ROUND_SIZE, Math.min(size, mostDrivers));
        store.set(Entry.FROM_BACKLOG, choice.fromBacklog() ? 1 : 0);
        // The first round defers no driver, so none starves.
        store.set(Entry.BAR_LOW, -1);
        store.set(Entry.BAR_HIGH, Integer.MAX_VALUE);
        List.of(Entry.ROUNDS, Entry.DRIVES, Entry.MATCHES).forEach(entry -> store.set(entry, 0));
    }

    static Round begin(DeviceRun run, Choice.Round choice) {
        run.count(Event.ROUND);
        int table = choice.table();
        for (Role role : run.plan.rolesOf(table)) {
            for (Role.Step step : role.steps().subList(1, role.steps().size())) {
                run.maintenance.requestRebuildIfStale(role.slot(step).table(), step.readsSummaries(), choice.drivers());
            }
        }
        run.maintenance.complete();
        run.store.clearClaims();
        int available = choice.fromBacklog() ? run.store.backlog(table) : run.store.get(table, Field.QUEUED);
        return new Round(run, choice, available, run.random.nextLong());
    }

    static int mostDrivers(DeviceRun run) {
        return Math.min(run.schedule.mostDrivers(), run.log.mostRecords());
    }

    @Override
    public Optional<ChoiceResult> advance(long mostReactions) {
        if (store.get(Entry.ROUND_SIZE) == 0) {
            return Optional.of(new ChoiceResult.Round(ChoiceResult.Work.NONE, 0, 0));
        }
        int allowed = (int) Math.min(mostReactions, Integer.MAX_VALUE);
        send();
        for (int round = 1; round <= rounds; round++) {
            match();
            launch(EntryPoint.DECIDE, arguments().set(ALLOWED, allowed), searchingItems());
            react(round < rounds ? mostDrivers : 0, allowed);
        }
        receive();
        if (is(Phase.SEARCHING)) {
            rounds = 1;
            begun = true;
            return Optional.empty();
        }
        if (is(Phase.NO_ROOM)) {
            for (int table = 0; table < store.tables(); table++) {
                store.reserve(table, store.get(table, Field.WANTED_ROWS));
            }
            send();
            react(0, allowed);
            receive();
        }
        if (store.get(Entry.ROUNDS) > 1) {
            run.count(Event.QUEUED_ROUNDS);
        }
        ChoiceResult.Work work = new ChoiceResult.Work(probes, store.get(Entry.DRIVES), reactions);
        return Optional.of(new ChoiceResult.Round(work, store.get(Entry.MATCHES), store.get(Entry.ROUNDS)));
    }

    @Override
    public void abandon() {
        store.forgetClaims();
    }

    long probes() {
        return probes;
    }

    /** One launch of the searches; whether they are all over. It changes nothing but claims. */
    boolean search() {
        send();
        match();
        receive();
        begun = true;
        return searching == 0;
    }

    /** The places in the batch of the drivers that are known to have no match. */
    BitSet unmatched() {
        int bytes = run.kernels.candidateBytes();
        ByteBuffer candidates = ByteBuffer.allocate(mostDrivers * bytes).order(ByteOrder.LITTLE_ENDIAN);
        run.scratch(DeviceRun.Scratch.CANDIDATES, 0).read(0, candidates);
        BitSet unmatched = new BitSet();
        for (int place = 0; place < mostDrivers; place++) {
            unmatched.set(place, candidates.getInt(place * bytes) == NO_MATCH);
        }
        return unmatched;
    }

    private void match() {
        if (begun) {
            run.count(Event.RESUMED_SEARCH);
        }
        int each = Math.min(run.schedule.sliceProbes(), run.schedule.launchProbes() / searching);
        KernelArguments arguments = arguments().set(AFRESH, begun ? 0 : 1).set(PROBES, Math.max(LEAST_PROBES, each));
        launch(EntryPoint.MATCH, arguments, searchingItems());
    }

    /** @param nextDrivers the most that the next round may take */
    private void react(int nextDrivers, int allowed) {
        int length = store.control.outputs() * countingItems + 1;
        Buffer counts = run.scratch(DeviceRun.Scratch.COUNTS, (long) length * Integer.BYTES);
        KernelArguments arguments = arguments().set(COUNTS, counts);
        counts.fill(0, (long) length * Integer.BYTES, 0);
        launch(EntryPoint.REACT, arguments.set(WRITING, 0), countingItems);
        run.primitives().scan(counts, length);
        launch(EntryPoint.REACT, arguments.set(WRITING, 1), countingItems);
        arguments.set(COUNT, nextDrivers).set(ALLOWED, allowed);
        if (run.kernels.traced()) {
            store.receive();
        }
        int size = store.get(Entry.ROUND_SIZE);
        run.launch(run.kernel(EntryPoint.CLOSE_ROUND), EntryPoint.CLOSE_ROUND, arguments, 1, 1);
        if (run.kernels.traced()) {
            // The next round overwrites the records.
            store.receive();
            if (store.get(Entry.ROUNDS) > tracedRounds && store.firstFault().isEmpty()) {
                tracedRounds++;
                run.log.trace(0, size, true);
            }
        }
    }

    private void send() {
        store.set(Entry.PHASE, Phase.OPEN.ordinal());
        store.send();
    }

    private void receive() {
        store.receive();
        if (store.firstFault().isPresent()) {
            throw run.log.failure(store.firstFault().getAsInt());
        }
        probes += store.get(Entry.PROBES);
        run.countProbes(store::get);
        reactions += run.log.count(store::fired);
        searching = store.get(Entry.SUSPENDED);
    }

    private boolean is(Phase phase) {
        return store.get(Entry.PHASE) == phase.ordinal();
    }

    private int searchingItems() {
        return Math.min(mostDrivers, run.schedule.items());
    }

    private void launch(EntryPoint entry, KernelArguments arguments, int items) {
        run.launch(run.kernel(entry), entry, arguments.set(ITEMS, items), items, run.schedule.shareGroup());
    }

    private KernelArguments arguments() {
        long bytes = (long) mostDrivers * run.kernels.candidateBytes();
        return new KernelArguments()
                .set(CANDIDATES, run.scratch(DeviceRun.Scratch.CANDIDATES, bytes))
                .set(RECORDS, run.log.records(mostDrivers))
                .set(SEED, seed);
    }
}

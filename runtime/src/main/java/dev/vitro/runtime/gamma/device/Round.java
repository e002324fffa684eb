package dev.vitro.runtime.gamma.device;

import static dev.vitro.kernels.gamma.Parameters.AFRESH;
import static dev.vitro.kernels.gamma.Parameters.ALLOWED;
import static dev.vitro.kernels.gamma.Parameters.BUFFER;
import static dev.vitro.kernels.gamma.Parameters.CANDIDATES;
import static dev.vitro.kernels.gamma.Parameters.COUNTS;
import static dev.vitro.kernels.gamma.Parameters.FROM_BACKLOG;
import static dev.vitro.kernels.gamma.Parameters.ITEMS;
import static dev.vitro.kernels.gamma.Parameters.PROBES;
import static dev.vitro.kernels.gamma.Parameters.RECORDS;
import static dev.vitro.kernels.gamma.Parameters.SEED;
import static dev.vitro.kernels.gamma.Parameters.STARTS;
import static dev.vitro.kernels.gamma.Parameters.TABLE;
import static dev.vitro.kernels.gamma.Parameters.WRITING;

import dev.vitro.kernels.gamma.ControlBlock;
import dev.vitro.kernels.gamma.ControlBlock.Entry;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.EntryPoint;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.runtime.gamma.device.policy.Choice;
import dev.vitro.runtime.gamma.device.policy.Outcome;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** A batch of one table's drivers match in parallel, claim their terms, and the winners react. */
final class Round implements Strategy {
    /** However large the batch, a search gets this far in one launch. */
    private static final int LEAST_PROBES = 256;

    /** Bounds the counts that a round scans, however many tables and rules there are. */
    private static final int MOST_COUNTS = 1 << 22;

    /** A Candidate's role in round.cl, if its driver has no match. */
    private static final int NO_MATCH = -1;

    private final DeviceRun run;
    private final Store store;
    private final int table;
    private final boolean fromBacklog;
    private final int size;
    private final long seed;
    private int searching;
    private boolean begun;
    private long probes;

    Round(DeviceRun run, int table, boolean fromBacklog, int size, long seed) {
        this.run = run;
        this.table = table;
        this.fromBacklog = fromBacklog;
        this.size = size;
        this.seed = seed;
        store = run.store;
        searching = size;
    }

    static Round begin(DeviceRun run, Choice.Round choice) {
        run.count(Event.ROUND);
        int table = choice.table();
        for (Role role : run.plan.rolesOf(table)) {
            for (Role.Step step : role.steps().subList(1, role.steps().size())) {
                boolean summarised = step.access() instanceof Role.Scan scan
                        && !scan.summaryTests().isEmpty();
                run.maintenance.requestRebuildIfStale(role.slot(step).table(), summarised, choice.drivers());
            }
        }
        run.maintenance.complete();
        run.store.clearClaims();
        int available = choice.fromBacklog() ? run.store.backlog(table) : run.store.get(table, Field.QUEUED);
        int size = (int) Math.min(Math.min(choice.drivers(), available), mostDrivers(run));
        return new Round(run, table, choice.fromBacklog(), size, run.random.nextLong());
    }

    static int mostDrivers(DeviceRun run) {
        return Math.min(run.schedule.mostDrivers(), run.log.mostRecords());
    }

    @Override
    public Optional<Outcome> advance(long mostReactions) {
        if (size == 0) {
            return Optional.of(new Outcome.Round(Outcome.Work.NONE, 0));
        }
        if (!search()) {
            return Optional.empty();
        }
        run.launchShares(EntryPoint.DECIDE, arguments().set(ALLOWED, mostReactions > 0 ? 1 : 0), size, run.share(size));
        if (fromBacklog) {
            store.change(table, Field.BACKLOG_START, size);
        } else {
            store.set(table, Field.FRONT, (store.get(table, Field.FRONT) + size) % store.capacity(table));
            store.change(table, Field.QUEUED, -size);
        }
        return Optional.of(react());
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
        int each = Math.min(run.schedule.sliceProbes(), run.schedule.launchProbes() / searching);
        KernelArguments arguments = arguments()
                .set(FROM_BACKLOG, fromBacklog ? 1 : 0)
                .set(AFRESH, begun ? 0 : 1)
                .set(PROBES, Math.max(LEAST_PROBES, each));
        if (begun) {
            run.count(Event.RESUMED_SEARCH);
        }
        begun = true;
        store.send();
        run.launchShares(EntryPoint.MATCH, arguments, size, run.share(size));
        store.receive();
        probes += store.get(Entry.PROBES);
        run.countProbes(store::get);
        searching = store.get(Entry.SUSPENDED);
        return searching == 0;
    }

    /** The places in the batch of the drivers that are known to have no match. */
    BitSet unmatched() {
        int bytes = run.kernels.candidateBytes();
        ByteBuffer candidates = ByteBuffer.allocate(size * bytes).order(ByteOrder.LITTLE_ENDIAN);
        run.scratch(DeviceRun.Scratch.CANDIDATES, 0).read(0, candidates);
        BitSet unmatched = new BitSet();
        for (int place = 0; place < size; place++) {
            unmatched.set(place, candidates.getInt(place * bytes) == NO_MATCH);
        }
        return unmatched;
    }

    private Outcome react() {
        ControlBlock control = store.control;
        int outputs = control.outputs();
        int share = Math.max(run.share(size), (int) ((long) size * outputs / MOST_COUNTS) + 1);
        int items = (size + share - 1) / share;
        Buffer counts = run.scratch(DeviceRun.Scratch.COUNTS, (outputs * items + 1L) * Integer.BYTES);
        Buffer starts = run.scratch(DeviceRun.Scratch.STARTS, (outputs + 1L) * Integer.BYTES);
        KernelArguments arguments =
                arguments().set(COUNTS, counts).set(STARTS, starts).set(ITEMS, items);
        counts.fill(0, (outputs * items + 1L) * Integer.BYTES, 0);
        run.launchShares(EntryPoint.REACT, arguments.set(WRITING, 0), size, share);
        run.primitives().scan(counts, outputs * items + 1);
        run.launchEach(EntryPoint.OUTPUT_STARTS, arguments, outputs + 1);
        ByteBuffer sums = ByteBuffer.allocate((outputs + 1) * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        starts.read(0, sums);
        IntUnaryOperator total =
                output -> sums.getInt((output + 1) * Integer.BYTES) - sums.getInt(output * Integer.BYTES);
        for (int changed = 0; changed < store.tables(); changed++) {
            store.reserve(changed, total.applyAsInt(control.rowOutput(changed)));
        }
        store.send();
        // The drivers' table may have moved as it grew.
        run.launchShares(
                EntryPoint.REACT, arguments.set(BUFFER, store.buffer(table)).set(WRITING, 1), size, share);
        store.receive();
        if (store.firstFault().isPresent()) {
            throw run.log.failure(store.firstFault().getAsInt());
        }
        for (int changed = 0; changed < store.tables(); changed++) {
            store.change(changed, Field.ROWS, total.applyAsInt(control.rowOutput(changed)));
            store.change(changed, Field.QUEUED, total.applyAsInt(control.driverOutput(changed)));
            for (Reaction reaction : run.plan.reactions()) {
                int fired = total.applyAsInt(reaction.number());
                store.change(changed, Field.LIVE, fired == 0 ? 0 : fired * reaction.growth(changed));
            }
        }
        run.log.trace(0, size, true);
        long reactions = run.log.count(total);
        long drivingAgain = Math.min(size, total.applyAsInt(control.driverOutput(table)));
        return new Outcome.Round(new Outcome.Work(probes, size, reactions), Math.max(reactions, drivingAgain));
    }

    private KernelArguments arguments() {
        return new KernelArguments()
                .set(BUFFER, store.buffer(table))
                .set(TABLE, table)
                .set(CANDIDATES, run.scratch(DeviceRun.Scratch.CANDIDATES, (long) size * run.kernels.candidateBytes()))
                .set(RECORDS, run.log.records(size))
                .set(SEED, seed);
    }
}

package dev.vitro.runtime.gamma.device;

import dev.vitro.kernels.gamma.Layout;
import dev.vitro.kernels.gamma.Ledger;
import dev.vitro.kernels.gamma.Ledger.Field;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Runs rounds of matching, claiming and reacting, each on a batch of one table's drivers. */
final class Rounds {
    /** However large the batch, a search gets this far in one launch. */
    private static final int LEAST_PROBES = 256;

    /** Bounds the counts that a round scans, however many tables and rules there are. */
    private static final int MOST_COUNTS = 1 << 22;

    /** Sifting gives up on searches that are not over after so many launches. */
    private static final int MOST_LAUNCHES = 16;

    /** A Candidate's role in round.cl, if its driver has no match. */
    private static final int NO_MATCH = -1;

    /** @param matches how many drivers found one, or about that many */
    record Round(Reactor.Effort effort, long matches) {}

    private record Batch(int table, boolean fromBacklog, int size, long seed) {}

    private final Reactor reactor;
    private final Store store;
    private final Upkeep upkeep;
    private Optional<Batch> matching = Optional.empty();
    private long probes;

    Rounds(Reactor reactor, Upkeep upkeep) {
        this.reactor = reactor;
        this.upkeep = upkeep;
        store = reactor.store;
    }

    /** Whether a round has put off some searches. Nothing may change the store until it is over. */
    boolean isOpen() {
        return matching.isPresent();
    }

    int mostDrivers() {
        return Math.min(reactor.schedule.mostDrivers(), reactor.mostRecords());
    }

    /** Those that the last batch has spent. */
    long probes() {
        return probes;
    }

    /** Begins a round of at most {@code drivers} drivers; nothing if it has to be resumed. */
    Optional<Round> begin(int table, boolean fromBacklog, long drivers, boolean mayFire) {
        for (Role role : reactor.plan.rolesOf(table)) {
            role.steps().stream()
                    .skip(1)
                    .forEach(step -> tidyIfWorthIt(role.slot(step).table(), step, drivers));
        }
        if (store.holes(table) > store.get(table, Field.COUNT) / 2) {
            upkeep.requestTidy(table);
        }
        upkeep.complete();
        store.clearClaims();
        int available = fromBacklog ? store.backlog(table) : store.get(table, Field.QUEUED);
        int size = (int) Math.min(Math.min(drivers, available), mostDrivers());
        if (size == 0) {
            return Optional.of(new Round(Reactor.Effort.NONE, 0));
        }
        matching = Optional.of(new Batch(table, fromBacklog, size, reactor.random.nextLong()));
        probes = 0;
        return match(true, mayFire);
    }

    Optional<Round> resume(boolean mayFire) {
        return match(false, mayFire);
    }

    /** Gives up an open round. Its drivers stay drivers. */
    void abandon() {
        if (isOpen()) {
            matching = Optional.empty();
            store.forgetClaims();
        }
    }

    private void tidyIfWorthIt(int table, Role.Step step, long drivers) {
        long count = store.get(table, Field.COUNT);
        boolean summarised =
                step.access() instanceof Role.Scan scan && !scan.boxScreens().isEmpty();
        long stale = store.holes(table)
                + (summarised ? count - store.get(table, Field.COVERED) + store.get(table, Field.WIDENED) : 0);
        if (stale > 2 * Layout.TILE && (summarised ? stale * drivers > 16 * count : stale > count / 4)) {
            upkeep.requestTidy(table);
        }
    }

    /** Which drivers of a stretch of the backlog have no match. It changes no term and no state. */
    BitSet unmatched(int table, int first, int rows) {
        int cursor = store.get(table, Field.CURSOR);
        store.set(table, Field.CURSOR, first);
        Batch batch = new Batch(table, true, rows, 0);
        probes = 0;
        boolean over = false;
        for (int launch = 0; launch < MOST_LAUNCHES && !over; launch++) {
            over = search(batch, launch == 0);
        }
        store.set(table, Field.CURSOR, cursor);
        store.forgetClaims();
        int bytes = reactor.kernels.candidateBytes();
        ByteBuffer candidates = ByteBuffer.allocate(rows * bytes).order(ByteOrder.LITTLE_ENDIAN);
        reactor.scratch(Reactor.Scratch.CANDIDATES, 0).read(0, candidates);
        BitSet unmatched = new BitSet();
        IntStream.range(0, rows)
                .filter(row -> candidates.getInt(row * bytes) == NO_MATCH)
                .forEach(unmatched::set);
        return unmatched;
    }

    /** One launch of the batch's searches; whether they are all over. */
    private boolean search(Batch batch, boolean afresh) {
        int searching = afresh ? batch.size : store.get(Ledger.Entry.PUT_OFF);
        int each = Math.max(
                LEAST_PROBES, Math.min(reactor.schedule.sliceProbes(), reactor.schedule.launchProbes() / searching));
        int share = reactor.share(batch.size);
        store.send();
        reactor.launch(
                kernel("match", batch, share)
                        .with(batch.fromBacklog ? 1 : 0)
                        .with(afresh ? 1 : 0)
                        .with(each),
                batch.size,
                share);
        store.receive();
        probes += store.get(Ledger.Entry.SPENT);
        return store.get(Ledger.Entry.PUT_OFF) == 0;
    }

    private Optional<Round> match(boolean afresh, boolean mayFire) {
        Batch batch = matching.orElseThrow();
        if (!search(batch, afresh)) {
            return Optional.empty();
        }
        int share = reactor.share(batch.size);
        matching = Optional.empty();
        reactor.launch(kernel("decide", batch, share).with(mayFire ? 1 : 0), batch.size, share);
        if (batch.fromBacklog) {
            store.change(batch.table, Field.CURSOR, batch.size);
        } else {
            store.set(
                    batch.table,
                    Field.FRONT,
                    (store.get(batch.table, Field.FRONT) + batch.size) % store.capacity(batch.table));
            store.change(batch.table, Field.QUEUED, -batch.size);
        }
        return Optional.of(react(batch));
    }

    private Round react(Batch batch) {
        Ledger ledger = store.ledger;
        int streams = ledger.streams();
        int share = Math.max(reactor.share(batch.size), (int) ((long) batch.size * streams / MOST_COUNTS) + 1);
        int items = (batch.size + share - 1) / share;
        Buffer counts = reactor.scratch(Reactor.Scratch.COUNTS, (streams * items + 1L) * Integer.BYTES);
        Buffer starts = reactor.scratch(Reactor.Scratch.STARTS, (streams + 1L) * Integer.BYTES);
        IntConsumer launch = writing -> reactor.launch(
                kernel("react", batch, share)
                        .with(counts)
                        .with(starts)
                        .with(items)
                        .with(writing),
                batch.size,
                share);
        counts.fill(0, (streams * items + 1L) * Integer.BYTES, 0);
        launch.accept(0);
        reactor.primitives().scan(counts, streams * items + 1);
        reactor.binary(Reactor.Part.ROUNDS)
                .kernel("stream_starts")
                .with(counts)
                .with(items)
                .with(streams)
                .with(starts)
                .launch(streams + 1L, reactor.schedule.group());
        ByteBuffer sums = ByteBuffer.allocate((streams + 1) * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        starts.read(0, sums);
        IntUnaryOperator total =
                stream -> sums.getInt((stream + 1) * Integer.BYTES) - sums.getInt(stream * Integer.BYTES);
        for (int table = 0; table < store.tables(); table++) {
            store.reserve(table, total.applyAsInt(ledger.rowStream(table)));
        }
        store.send();
        launch.accept(1);
        store.receive();
        if (store.faulty().isPresent()) {
            throw reactor.failure(store.faulty().getAsInt());
        }
        for (int table = 0; table < store.tables(); table++) {
            store.change(table, Field.COUNT, total.applyAsInt(ledger.rowStream(table)));
            store.change(table, Field.QUEUED, total.applyAsInt(ledger.driverStream(table)));
            for (Reaction reaction : reactor.plan.reactions()) {
                int fired = total.applyAsInt(reaction.number());
                store.change(table, Field.LIVE, fired == 0 ? 0 : fired * reaction.growth(table));
            }
        }
        reactor.trace(0, batch.size, true);
        long reactions = reactor.count(total);
        return new Round(
                new Reactor.Effort(probes, batch.size, reactions),
                Math.max(reactions, Math.min(batch.size, total.applyAsInt(ledger.driverStream(batch.table)))));
    }

    private Kernel kernel(String name, Batch batch, int share) {
        return reactor.kernel(Reactor.Part.ROUNDS, name)
                .with(store.bank(batch.table))
                .with(batch.table)
                .with(reactor.scratch(Reactor.Scratch.CANDIDATES, (long) batch.size * reactor.kernels.candidateBytes()))
                .with(reactor.records(batch.size))
                .with(batch.size)
                .with(share)
                .with(batch.seed);
    }
}

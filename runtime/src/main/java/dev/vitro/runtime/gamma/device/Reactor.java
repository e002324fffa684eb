package dev.vitro.runtime.gamma.device;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.Algorithms;
import dev.vitro.kernels.gamma.GammaKernels;
import dev.vitro.kernels.gamma.Ledger;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.Vessel;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.Firings;
import dev.vitro.runtime.opencl.Binary;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.Primitives;
import dev.vitro.runtime.opencl.Queue;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;

/** What the ways of reacting share: the store, the kernels, the chance, and the record of what has fired. */
final class Reactor {
    /** What one step did. */
    record Effort(long probes, long drives, long reactions) {
        static final Effort NONE = new Effort(0, 0, 0);

        long probesPerDrive() {
            return probes / (drives + 1);
        }
    }

    /** Records cross to the host in pieces of this many longs. */
    private static final int RECORDS_AT_ONCE = 1 << 20;

    final GammaKernels kernels;
    final Plan plan;
    final Schedule schedule;
    final Store store;
    final SplittableRandom random;

    /** By reaction. */
    final long[] fired;

    private final Optional<Engine.Trace> trace;
    private final Map<Part, Binary> binaries = new EnumMap<>(Part.class);
    private final Map<Vessel.Feed, Optional<Vessel>> vessels = new HashMap<>();
    private final Map<Vessel.Feed, Binary> vesselBinaries = new HashMap<>();
    private final Map<Scratch, Buffer> scratch = new EnumMap<>(Scratch.class);
    private final int recordLength;

    /** The buffers that are kept from one step to the next. */
    enum Scratch {
        RECORDS,
        CANDIDATES,
        COUNTS,
        STARTS,
        VESSELS,
        REPORTS
    }

    /** The programs of which there is one. */
    enum Part {
        MAIN,
        ROUNDS,
        INDEXING,
        UPKEEP
    }

    Reactor(GammaKernels kernels, Queue queue, long seed, Optional<Engine.Trace> trace) {
        this.kernels = kernels;
        this.trace = trace;
        plan = kernels.plan();
        schedule = kernels.schedule();
        store = new Store(plan, queue);
        random = new SplittableRandom(seed);
        fired = new long[plan.reactions().size()];
        recordLength = GammaKernels.recordLength(plan);
    }

    /** The same kernels, already built, with an empty store. This one's memory is freed. */
    Reactor emptied(long seed) {
        store.release();
        scratch.values().forEach(Buffer::close);
        Reactor next = new Reactor(kernels, store.queue, seed, trace);
        next.binaries.putAll(binaries);
        next.vesselBinaries.putAll(vesselBinaries);
        return next;
    }

    Binary binary(Part part) {
        return binaries.computeIfAbsent(
                part,
                unused -> store.queue.build(
                        switch (part) {
                            case MAIN -> kernels.main();
                            case ROUNDS -> kernels.rounds();
                            case INDEXING -> kernels.indexing();
                            case UPKEEP -> Algorithms.source() + GammaKernels.upkeep();
                        },
                        ""));
    }

    /** A kernel that takes the store, which it has been given. */
    Kernel kernel(Part part, String name) {
        return store.bind(binary(part).kernel(name));
    }

    Kernel kernel(Vessel vessel, String name) {
        return store.bind(vesselBinaries
                .computeIfAbsent(vessel.feed(), unused -> store.queue.build(kernels.vessel(vessel), ""))
                .kernel(name));
    }

    /** Nothing if vessels are of no use for these terms as the memory stands, or would not fit. */
    Optional<Vessel> vessel(Vessel.Feed feed) {
        long room = store.queue.device().info().memory() / 8 / schedule.vessels();
        return vessels.computeIfAbsent(
                        feed,
                        unused -> Vessel.of(plan, feed)
                                .filter(vessel -> vessel.bytes(
                                                plan, schedule, vessel.tables().size())
                                        <= room))
                .filter(vessel -> vessel.roles().stream()
                        .anyMatch(role -> vessel.shared(role).stream()
                                .allMatch(table -> store.get(table, Ledger.Field.LIVE) > 0)));
    }

    Primitives primitives() {
        return new Primitives(
                store.queue, binary(Part.UPKEEP), schedule.items(), schedule.shareGroup(), schedule.group());
    }

    /** At least so many bytes, whose contents are lost if they have to grow. */
    Buffer scratch(Scratch use, long bytes) {
        Buffer buffer = scratch.get(use);
        if (buffer == null || buffer.bytes() < bytes) {
            if (buffer != null) {
                buffer.close();
            }
            buffer = store.queue.allocate(bytes);
            scratch.put(use, buffer);
        }
        return buffer;
    }

    Buffer records(long count) {
        return scratch(Scratch.RECORDS, count * recordLength * Long.BYTES);
    }

    /** Room for the records of a launch if it is traced, and else for that of a fault. */
    Buffer recordsIfTraced(long count) {
        return records(kernels.traced() ? count + 1 : 1);
    }

    /** The most records that one launch may write; the same whether or not it is traced, as is then the run. */
    int mostRecords() {
        return (int) (Math.min(1 << 28, store.queue.device().info().memory() / 16) / (recordLength * Long.BYTES));
    }

    /** How many of {@code count} things each work item takes, if they are shared out evenly. */
    int share(int count) {
        return Math.max(1, (count + schedule.items() - 1) / schedule.items());
    }

    /** Starts a kernel whose work items each take a {@link #share}. */
    void launch(Kernel kernel, int count, int share) {
        kernel.launch((count + share - 1) / share, schedule.shareGroup());
    }

    /** Counts the firings that a kernel reported, and gives their total. */
    long count(IntUnaryOperator byReaction) {
        long total = 0;
        for (int reaction = 0; reaction < fired.length; reaction++) {
            fired[reaction] += byReaction.applyAsInt(reaction);
            total += byReaction.applyAsInt(reaction);
        }
        return total;
    }

    /** Passes records on to the trace, if there is one. */
    void trace(long first, int count, boolean byPriority) {
        int atOnce = byPriority ? count : RECORDS_AT_ONCE / recordLength;
        for (int from = 0; from < count && trace.isPresent(); from += atOnce) {
            List<long[]> records = read(first + from, Math.min(atOnce, count - from));
            if (byPriority) {
                records.sort(Comparator.comparingLong(record -> record[1]));
            }
            records.forEach(record -> trace.get().reaction(rule(record), variables(record)));
        }
    }

    /** Explains the fault of a recorded match. */
    VitroException failure(long index) {
        long[] record = read(index, 1).get(0);
        try {
            Firings.products(rule(record), variables(record));
        } catch (VitroException explained) {
            return explained;
        }
        // The device's exp, log and pow may round differently from the host's.
        return Firings.failure(rule(record), variables(record), "a result is out of range");
    }

    private List<long[]> read(long first, int count) {
        ByteBuffer bytes =
                ByteBuffer.allocate(count * recordLength * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        records(0).read(first * recordLength * Long.BYTES, bytes);
        List<long[]> records = new ArrayList<>();
        for (LongBuffer longs = bytes.asLongBuffer(); longs.hasRemaining(); ) {
            long[] record = new long[recordLength];
            longs.get(record);
            if (record[0] >= 0) {
                records.add(record);
            }
        }
        return records;
    }

    private Rule rule(long[] record) {
        return plan.reactions().get((int) record[0]).source();
    }

    private Constant[] variables(long[] record) {
        Constant[] variables = new Constant[rule(record).variables()];
        for (int index = 0; index < variables.length; index++) {
            variables[index] = plan.names().constant(Kind.ofTag((int) record[2 + 2 * index]), record[3 + 2 * index]);
        }
        return variables;
    }
}

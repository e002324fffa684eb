package dev.vitro.runtime.gamma.device;

import static dev.vitro.kernels.gamma.Parameters.COUNT;
import static dev.vitro.kernels.gamma.Parameters.SHARE;

import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.EntryPoint;
import dev.vitro.kernels.gamma.GammaKernels;
import dev.vitro.kernels.gamma.LocalBlock;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.ir.Signature;
import dev.vitro.runtime.gamma.device.policy.Counters;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.opencl.Binary;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.KernelArguments;
import dev.vitro.runtime.opencl.Primitives;
import dev.vitro.runtime.opencl.Queue;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;

/** What the strategies share on one device: the store, the built kernels, scratch buffers and the random stream. */
final class DeviceRun {
    /** The buffers that are kept from one step to the next. */
    enum Scratch {
        RECORDS,
        CANDIDATES,
        CURSORS,
        COUNTS,

        BLOCKS,
        REPORTS
    }

    final GammaKernels kernels;
    final Plan plan;
    final Schedule schedule;
    final Store store;
    final TableMaintenance maintenance;
    final ReactionLog log;
    final SplittableRandom random;

    final Usage usage;
    /** Whether its plan is its own, and not that of the job's other devices. */
    final boolean replanned;

    /** By {@link Event}. */
    final long[] events = new long[Event.values().length];

    private final Map<EntryPoint.Part, Binary> binaries = new EnumMap<>(EntryPoint.Part.class);
    private final Map<LocalBlock.Source, Binary> localBinaries = new HashMap<>();
    private final Map<EntryPoint, Signature> signatures = new EnumMap<>(EntryPoint.class);
    private final Map<Scratch, Buffer> scratch = new EnumMap<>(Scratch.class);

    /** What a run shares with those that take its place. */
    static final class Usage {
        /** By reaction. */
        final long[] probes;

        Map<Span, List<String>> plans;

        Usage(GammaKernels kernels) {
            probes = new long[kernels.plan().reactions().size()];
            plans = kernels.describeRules();
        }
    }

    DeviceRun(GammaKernels kernels, Queue queue, long seed, Optional<Engine.Trace> trace) {
        this(kernels, queue, seed, trace, new Usage(kernels), false);
    }

    private DeviceRun(
            GammaKernels kernels,
            Queue queue,
            long seed,
            Optional<Engine.Trace> trace,
            Usage usage,
            boolean replanned) {
        this.usage = usage;
        this.replanned = replanned;

        this.kernels = kernels;
        plan = kernels.plan();
        schedule = kernels.schedule();
        store = new Store(plan, queue);
        maintenance = new TableMaintenance(this);
        log = new ReactionLog(this, trace);
        random = new SplittableRandom(seed);
    }

    /** The same kernels, already built, with an empty store. This one's memory is freed. */
    DeviceRun emptied(long seed) {
        release();
        DeviceRun next = new DeviceRun(kernels, store.queue, seed, log.trace, usage, replanned);
        next.binaries.putAll(binaries);
        next.localBinaries.putAll(localBinaries);
        return next;
    }

    /** An empty store for another plan of the same reactions, which goes on from this one's counts. */
    DeviceRun withPlan(Plan other) {
        GammaKernels next = new GammaKernels(other, schedule, kernels.traced());
        DeviceRun run = new DeviceRun(next, store.queue, random.nextLong(), log.trace, usage, true);
        System.arraycopy(log.fired, 0, run.log.fired, 0, log.fired.length);
        System.arraycopy(events, 0, run.events, 0, events.length);
        return run;
    }

    /** Frees the device's memory. */
    void release() {
        store.release();
        scratch.values().forEach(Buffer::close);
    }

    void count(Event event) {
        events[event.ordinal()]++;
    }

    /** Counts the probes that a kernel has reported in a control block. */
    void countProbes(IntUnaryOperator controlBlock) {
        for (int reaction = 0; reaction < usage.probes.length; reaction++) {
            usage.probes[reaction] += controlBlock.applyAsInt(store.control.probes(reaction));
        }
    }

    Counters counters() {
        List<Counters.TableCounts> tables = new ArrayList<>();
        for (int table = 0; table < store.tables(); table++) {
            tables.add(new Counters.TableCounts(
                    store.get(table, Field.ROWS),
                    store.get(table, Field.LIVE),
                    store.get(table, Field.QUEUED),
                    store.backlog(table),
                    store.get(table, Field.SUMMARISED)));
        }
        return new Counters(tables, log.fired);
    }

    /** Builds the kernel's program, unless that has been done. */
    Kernel kernel(EntryPoint entry, int... numbers) {
        return binary(entry.part()).kernel(entry.kernelName(numbers));
    }

    Kernel kernel(EntryPoint entry, LocalBlock block) {
        return localBinaries
                .computeIfAbsent(block.source(), unused -> store.queue.build(kernels.source(block), ""))
                .kernel(entry.kernelName());
    }

    /** Queues a kernel, in groups of at most the wanted size. */
    void launch(Kernel kernel, EntryPoint entry, KernelArguments arguments, long items, int group) {
        kernel.with(signatures.computeIfAbsent(entry, kernels::signature), store.bind(arguments))
                .launchUpTo(items, group);
    }

    /** With a work item for each thing. */
    void launchEach(EntryPoint entry, KernelArguments arguments, long count, int... numbers) {
        launch(kernel(entry, numbers), entry, arguments.set(COUNT, count), count, schedule.group());
    }

    /** With a work item for each share of the things. */
    void launchShares(EntryPoint entry, KernelArguments arguments, int count, int share, int... numbers) {
        arguments.set(COUNT, count).set(SHARE, share);
        launch(kernel(entry, numbers), entry, arguments, (count + share - 1) / share, schedule.shareGroup());
    }

    /** How many of {@code count} things each work item takes, if they are shared out evenly. */
    int share(int count) {
        return Math.max(1, (count + schedule.items() - 1) / schedule.items());
    }

    Primitives primitives() {
        return new Primitives(
                store.queue,
                binary(EntryPoint.Part.MAINTENANCE),
                schedule.items(),
                schedule.shareGroup(),
                schedule.group());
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

    private Binary binary(EntryPoint.Part part) {
        return binaries.computeIfAbsent(part, unused -> store.queue.build(kernels.source(part), ""));
    }
}

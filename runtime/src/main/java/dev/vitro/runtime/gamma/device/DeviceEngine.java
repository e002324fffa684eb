package dev.vitro.runtime.gamma.device;

import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.GammaKernels;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Table;
import dev.vitro.runtime.gamma.engine.Effort;
import dev.vitro.runtime.gamma.engine.Engine.State;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.Router;
import dev.vitro.runtime.gamma.engine.SearchDelegate;
import dev.vitro.runtime.gamma.engine.SingleDeviceEngine;
import dev.vitro.runtime.gamma.terms.Terms;
import dev.vitro.runtime.opencl.Device;
import dev.vitro.runtime.opencl.Queue;
import dev.vitro.runtime.plot.Trace;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Keeps the memory on one OpenCL device, where generated kernels match, claim and react. */
public final class DeviceEngine implements SingleDeviceEngine {
    private final Router router;
    private final Generators generators;
    private final Replanning replanning;
    /** These are replaced when the joins are planned again. */
    private DeviceRun run;

    private Store store;
    private Transfers transfers;
    private Scheduler scheduler;
    private Enumerations enumerations;
    private long earlierProbes;

    public DeviceEngine(GammaKernels kernels, Device device, List<InitRange> unmade, long seed, Optional<Trace> trace) {
        this(new DeviceRun(kernels, new Queue(device), seed, trace), unmade);
    }

    private DeviceEngine(DeviceRun run, List<InitRange> unmade) {
        this.run = run;
        store = run.store;
        router = new Router(run.plan.catalog(), run.plan.names());
        transfers = new Transfers(store);
        scheduler = new Scheduler(run);
        enumerations = new Enumerations(run);
        generators = new Generators(run, scheduler.policy, unmade);
        replanning = new Replanning(run);
    }

    @Override
    public void add(Terms terms) {
        scheduler.beforeAdding();
        router.split(terms, transfers::append);
    }

    @Override
    public State advance(long mostReactions) {
        if (!generators.isDone()) {
            generators.step(mostReactions);
            return State.RUNNING;
        }
        run.maintenance.dropDuplicates();
        if (enumerations.isDue() && !scheduler.isBusy()) {
            scheduler.interrupt();
            return enumerations.step(mostReactions);
        }
        if (!enumerations.isOwed()) {
            replanning.better(run).ifPresent(this::adopt);
        }
        State state = scheduler.step(mostReactions);
        enumerations.observe(state);
        return state == State.AT_REST && enumerations.isOwed() ? State.RUNNING : state;
    }

    /** Copies the terms to a store for that plan, where they all drive again. If they do not fit, nothing changes. */
    private void adopt(Plan plan) {
        DeviceRun next = run.withPlan(plan);
        Scheduler nextScheduler = new Scheduler(next);
        Transfers into = new Transfers(next.store);
        try {
            for (Table table : plan.tables()) {
                next.store.reserve(table.number(), store.get(table.number(), Field.LIVE));
                transfers.stream(table.number(), terms -> into.append(table.number(), terms));
            }
        } catch (Full full) {
            next.release();
            return;
        }
        run.release();
        run = next;
        store = next.store;
        transfers = into;
        earlierProbes = probes();
        scheduler = nextScheduler;
        enumerations = enumerations.movedTo(next);
        run.usage.plans = next.kernels.describeRules();
        run.count(Event.REPLANNED);
        run.maintenance.dropDuplicates();
    }

    @Override
    public boolean owesOnce() {
        return enumerations.isOwed();
    }

    @Override
    public boolean isFrozen() {
        return store.get(Catalog.FROZEN, Field.LIVE) > 0;
    }

    @Override
    public Map<Span, Long> reactions() {
        return Effort.byRule(run.plan, run.log.fired);
    }

    /** With that of the engines that it has been {@link #emptied} into. */
    public Effort effort() {
        return new Effort(
                store.queue.launches(),
                store.queue.waits(),
                Effort.byRule(run.plan, run.usage.probes),
                run.usage.plans);
    }

    @Override
    public Map<Catalog.Shape, Long> terms() {
        Map<Catalog.Shape, Long> byShape = new LinkedHashMap<>();
        for (Table table : run.plan.tables()) {
            byShape.put(table.shape(), store.get(table.number(), Field.LIVE) + generators.unmade(table.number()));
        }
        return byShape;
    }

    @Override
    public long makeAll() {
        try {
            while (!generators.isDone()) {
                generators.step(0);
            }
            return 0;
        } catch (Full full) {
            return IntStream.range(0, store.tables())
                    .mapToLong(generators::unmade)
                    .sum();
        } finally {
            run.maintenance.dropDuplicates();
        }
    }

    @Override
    public void stream(Predicate<Catalog.Shape> wanted, Consumer<Terms> sink) {
        run.maintenance.dropDuplicates();
        for (Table table : run.plan.tables()) {
            if (wanted.test(table.shape())) {
                transfers.stream(table.number(), sink);
            }
        }
    }

    @Override
    public List<InitRange> unmade() {
        return generators.unmade();
    }

    @Override
    public SingleDeviceEngine emptied(List<InitRange> unmade, long seed) {
        return new DeviceEngine(run.emptied(seed), unmade);
    }

    @Override
    public long probes() {
        return earlierProbes + scheduler.probes();
    }

    @Override
    public boolean generatesInertTerms() {
        return generators.isInert();
    }

    @Override
    public Optional<SearchDelegate> searchDelegate() {
        return Optional.of(new DeviceSearchDelegate(run, scheduler));
    }

    long count(Event event) {
        return run.events[event.ordinal()];
    }

    @Override
    public String device() {
        return store.queue.device().info().name();
    }

    @Override
    public String schedule() {
        return run.schedule.toString();
    }

    @Override
    public void close() {
        store.queue.close();
    }
}

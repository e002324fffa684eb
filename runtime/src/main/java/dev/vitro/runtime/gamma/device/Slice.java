package dev.vitro.runtime.gamma.device;

import static dev.vitro.kernels.gamma.Parameters.ALLOWED;
import static dev.vitro.kernels.gamma.Parameters.PREFETCHES;
import static dev.vitro.kernels.gamma.Parameters.PROBES;
import static dev.vitro.kernels.gamma.Parameters.QUEUE_TURNS;
import static dev.vitro.kernels.gamma.Parameters.RECORDS;
import static dev.vitro.kernels.gamma.Parameters.SEED;

import dev.vitro.kernels.gamma.ControlBlock.Entry;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.ControlBlock.Status;
import dev.vitro.kernels.gamma.EntryPoint;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.runtime.gamma.device.policy.Choice;
import dev.vitro.runtime.gamma.device.policy.ChoiceResult;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.KernelArguments;
import java.util.Optional;

/** One launch in which one work item fires reactions one after another. */
record Slice(DeviceRun run, Choice.Slice choice, PrefetchTuner prefetch) implements Strategy {
    /** Gives the nanoseconds that it took. With no probes, it only indexes new rows and rebuilds tables. */
    static long launch(DeviceRun run, Choice.Slice choice, int allowed, long seed, boolean prefetches) {
        KernelArguments arguments = new KernelArguments()
                .set(RECORDS, run.log.records(run.log.recordsFor(allowed)))
                .set(SEED, seed)
                .set(PROBES, choice.probes())
                .set(ALLOWED, allowed)
                .set(QUEUE_TURNS, choice.queueTurns())
                .set(PREFETCHES, prefetches ? 1 : 0);
        Kernel kernel = run.kernel(EntryPoint.SLICE);
        run.store.send();
        long started = System.nanoTime();
        run.launch(kernel, EntryPoint.SLICE, arguments, 1, 1);
        run.store.receive();
        return System.nanoTime() - started;
    }

    @Override
    public Optional<ChoiceResult> advance(long mostReactions) {
        Store store = run.store;
        int turns = store.get(Entry.QUEUE_TURNS);
        if (turns > choice.queueTurns()) {
            // From here on only its parity matters, and it must not overflow.
            store.set(Entry.QUEUE_TURNS, choice.queueTurns() + 1 + turns % 2);
        }
        run.maintenance.completeLarge();
        int allowed = (int) Math.min(mostReactions, Math.min(run.schedule.sliceReactions(), run.log.mostRecords()));
        long nanos = launch(run, choice, allowed, run.random.nextLong(), prefetch.isOn());
        prefetch.report(nanos, store.get(Entry.PROBES));
        run.countProbes(store::get);
        long reactions = run.log.count(store::fired);
        run.log.trace(0, (int) reactions, false);
        Status status = Status.values()[store.get(Entry.STATUS)];
        int detail = store.get(Entry.DETAIL);
        Optional<Role> stopped =
                switch (status) {
                    case FAULT -> throw run.log.failure(run.log.recordsFor(reactions) - 1);
                    case FULL -> {
                        store.reserve(detail, store.capacity(detail) - store.get(detail, Field.ROWS) + 1);
                        yield Optional.empty();
                    }
                    case PAUSED, TOO_LONG, LIMITED ->
                        Optional.of(run.plan.roles().get(detail));
                    case BUSY, RESTING, NEEDS_REBUILD -> Optional.empty();
                };
        ChoiceResult.Work work = new ChoiceResult.Work(store.get(Entry.PROBES), store.get(Entry.DRIVES), reactions);
        return Optional.of(new ChoiceResult.Slice(work, status, stopped, store.get(Entry.LAST_DRIVE_REACTIONS)));
    }
}

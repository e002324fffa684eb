package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.plan.LockstepScratch;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.GridBlocks;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** The reductions that have been queued but not yet answered. Their totals gather on the devices and come back together. */
final class ReductionQueue {
    private static final int SLOTS = 1 << 15;

    /**
     * Where the totals of a launch go: {@code count} of them, from number {@code first}, for each time step.
     *
     * @param asked for each fused observer, a bit for each time step at whose start it is wanted
     * @param globals the slots before the totals that take the globals which the launch keeps
     */
    record Slots(int first, int count, int steps, int slot, long[] asked, int globals) {}

    /** A probe whose totals start at a slot. It is void if the run failed before {@code order}. */
    private record Pending(Engine.Probe probe, Measure measure, int slot, int globalsSlot, int order) {}

    private final Plan plan;
    private final List<Measure> measures;
    private final List<GridBlock> blocks;
    private final Communicator ranks;
    private final DeviceGlobals globals;
    private final List<Buffer> results = new ArrayList<>();
    private final List<Pending> pending = new ArrayList<>();
    private final ByteBuffer onHost;
    private final HostMemory forGlobals = new HostMemory();
    private int used;

    ReductionQueue(Plan plan, GridBlocks all, DeviceGlobals globals) {
        this.globals = globals;
        this.plan = plan;
        measures = plan.measures();
        blocks = all.own();
        ranks = all.ranks();
        int slots = SLOTS + plan.mostTotalsOfLaunch() + plan.totalsBefore(measures.size()) + globals.count();
        onHost = Buffer.onHost(2 * slots * Long.BYTES);
        blocks.forEach(block -> results.add(block.workspace().queue().allocate(onHost.capacity())));
    }

    int numberOf(Engine.Probe probe) {
        int number = 0;
        while (measures.get(number).observer() != probe.observer()) {
            number++;
        }
        return number;
    }

    boolean isFused(Engine.Probe probe) {
        return numberOf(probe) < plan.fusedMeasures().size();
    }

    /** Whether the probes must be answered before more are queued. */
    boolean isFull() {
        return used >= SLOTS;
    }

    /** Queues a probe of the present state; {@code launch} runs its kernel on a block, and gives the number of groups. */
    void queue(Engine.Probe probe, LaunchState state, IntUnaryOperator launch) {
        int number = numberOf(probe);
        Slots totals = new Slots(
                plan.totalsBefore(number), measures.get(number).folds().size(), 1, used, new long[0], 0);
        for (int block = 0; block < blocks.size() && totals.count > 0; block++) {
            finish(block, launch.applyAsInt(block), totals, false);
        }
        pending.add(new Pending(probe, measures.get(number), used, used + totals.count, state.order() + 1));
        used += totals.count;
        copyGlobals();
    }

    /** Queues the probes that a launch of so many time steps reduces on its way. Each launch must then be finished. */
    Slots queueFused(List<Engine.Probe> probes, LaunchState state, int steps) {
        int fused = plan.fusedMeasures().size();
        int globalsSlot = used;
        int kept = probes.isEmpty() ? 0 : LockstepScratch.of(plan).globals();
        if (kept == 0 && !probes.isEmpty()) {
            copyGlobals();
        }
        used += steps * kept;
        Slots totals = new Slots(
                0, probes.isEmpty() ? 0 : plan.totalsBefore(fused), steps, used, new long[fused], steps * kept);
        for (Engine.Probe probe : probes) {
            int number = numberOf(probe);
            int step = probe.timestep() - state.timestep();
            totals.asked[number] |= 1L << step;
            pending.add(new Pending(
                    probe,
                    measures.get(number),
                    used + step * totals.count + plan.totalsBefore(number),
                    globalsSlot + step * kept,
                    state.order() + step * CaosKernels.stagesPerStep(plan)));
        }
        used += steps * totals.count;
        return totals;
    }

    private void copyGlobals() {
        if (globals.count() > 0 && ranks.isFirst()) {
            globals.copyTo(results.get(0), used);
        }
        used += globals.count();
    }

    /** Folds what the groups of the last launch on a block have found; it {@code adds} if that was not the block's first. */
    void finish(int block, int groups, Slots totals, boolean adds) {
        if (totals.globals > 0) {
            blocks.get(block)
                    .workspace()
                    .scratch()
                    .copy(
                            (long) Long.BYTES * LockstepScratch.of(plan).firstGlobal(),
                            results.get(block),
                            (long) Long.BYTES * (totals.slot - totals.globals),
                            (long) Long.BYTES * totals.globals);
        }
        if (totals.count > 0) {
            blocks.get(block)
                    .workspace()
                    .finish(groups, totals.first, totals.count, totals.steps, results.get(block), totals.slot, adds);
        }
    }

    /** Forgets the probes that have not been answered. */
    void discard() {
        pending.clear();
        used = 0;
    }

    /** Answers, in the order of asking, the probes that came before a failure of this order, and gives the one that was the last. */
    Optional<Engine.Probe> answer(int failure, Engine.Answers answers) {
        List<Pending> valid =
                pending.stream().takeWhile(each -> each.order <= failure).toList();

        List<List<Value>> totals = new ArrayList<>();
        for (Pending each : valid) {
            totals.add(new ArrayList<>(
                    each.measure.folds().stream().map(Fold::identity).toList()));
        }
        ByteBuffer copies = forGlobals.of(globals.count() == 0 ? 0 : used * Long.BYTES);
        for (int block = 0; block < blocks.size() && !valid.isEmpty(); block++) {
            results.get(block).read(0, onHost.clear().limit(used * Long.BYTES));
            if (block == 0) {
                copies.put(0, onHost, 0, copies.limit());
            }
            for (int i = 0; i < valid.size(); i++) {
                fold(valid.get(i), totals.get(i));
            }
        }
        if (ranks.size() > 1 && !valid.isEmpty()) {
            foldRanks(valid, totals);
            copies = copies.hasRemaining() ? ranks.broadcast(copies) : copies;
        }
        discard();
        long cells = Box.whole(plan.shape().extents()).cells();
        for (int i = 0; i < valid.size(); i++) {
            Engine.Probe probe = valid.get(i).probe;
            List<Value> answer = new ArrayList<>(valid.get(i).measure.results(totals.get(i), cells, probe.timestep()));
            answer.addAll(globals.decode(copies, valid.get(i).globalsSlot));
            if (answers.ends(probe, answer)) {
                return Optional.of(probe);
            }
        }
        return Optional.empty();
    }

    private void foldRanks(List<Pending> valid, List<List<Value>> totals) {
        List<Fold> folds =
                valid.stream().flatMap(each -> each.measure.folds().stream()).toList();
        onHost.clear();
        totals.forEach(own -> own.forEach(total -> onHost.putLong(bits(total))));
        ByteBuffer all = ranks.combine(onHost.flip(), (into, later) -> {
            for (int i = 0; i < folds.size(); i++) {
                Fold fold = folds.get(i);
                into.putLong(i * Long.BYTES, bits(fold.combine(total(fold, into, i), total(fold, later, i))));
            }
        });
        int next = 0;
        for (List<Value> own : totals) {
            for (int i = 0; i < own.size(); i++, next++) {
                own.set(i, total(folds.get(next), all, next));
            }
        }
    }

    private static long bits(Value total) {
        return total instanceof Value.Real ? Double.doubleToRawLongBits(total.asDouble()) : total.asLong();
    }

    private static Value total(Fold fold, ByteBuffer totals, int number) {
        int at = number * Long.BYTES;
        return fold.isReal() ? new Value.Real(totals.getDouble(at)) : new Value.Int(totals.getLong(at));
    }

    private void fold(Pending probe, List<Value> totals) {
        for (int i = 0; i < totals.size(); i++) {
            Fold fold = probe.measure.folds().get(i);
            totals.set(i, fold.combine(totals.get(i), decode(plan, fold, onHost, (probe.slot + i) * Long.BYTES)));
        }
    }

    /** A total as a kernel has stored it. */
    static Value decode(Plan plan, Fold fold, ByteBuffer bytes, int at) {
        return fold.isReal()
                ? new Value.Real(plan.device().hasDouble() ? bytes.getDouble(at) : bytes.getFloat(at))
                : new Value.Int(bytes.getLong(at));
    }
}

package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.plan.Overlap;
import dev.vitro.kernels.caos.plan.Pass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;

/** The reductions that have been queued but not yet answered. Their totals gather on the devices and come back together. */
final class Probes {
    private static final int SLOTS = 1 << 15;

    /** A probe whose totals start at a slot. It is void if the run failed before {@code order}. */
    private record Pending(Engine.Probe probe, Measure measure, int slot, int order) {}

    private final Plan plan;
    private final List<Measure> measures;
    private final List<Block> blocks;
    private final Communicator ranks;
    private final List<Buffer> results = new ArrayList<>();
    private final List<Pending> pending = new ArrayList<>();
    private final ByteBuffer onHost;
    private int used;

    Probes(Plan plan, List<Measure> measures, Blocks all) {
        this.plan = plan;
        this.measures = measures;
        blocks = all.own();
        ranks = all.ranks();
        int slots = SLOTS + mostTotalsOfLaunch(plan) + totalsBefore(measures, measures.size());
        onHost = Buffer.onHost(2 * slots * Long.BYTES);
        blocks.forEach(block -> results.add(block.worker().queue().allocate(onHost.capacity())));
    }

    static int mostTotalsOfLaunch(Plan plan) {
        int most = plan.schedule().steps()
                * totalsBefore(plan.fusedMeasures(), plan.fusedMeasures().size());
        for (Measure measure : plan.dataflow().measures()) {
            most = Math.max(most, measure.folds().size());
        }
        return most;
    }

    private static int totalsBefore(List<Measure> measures, int number) {
        int totals = 0;
        for (int i = 0; i < number; i++) {
            totals += measures.get(i).folds().size();
        }
        return totals;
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

    /** Measures the present state with the observer's own kernel. */
    void measure(Engine.Probe probe, Optional<Agents> agents, Moment moment) {
        int number = numberOf(probe);
        Optional<Symbol.Kind> kind = probe.observer().kind();
        agents.ifPresent(all -> all.prepare(measures.get(number).flow(), moment));
        int count = measures.get(number).folds().size();
        for (int i = 0; i < blocks.size() && count > 0; i++) {
            Block block = blocks.get(i);
            finish(
                    i,
                    kind.isPresent()
                            ? agents.orElseThrow().measure(i, CaosKernels.measure(number), kind.get(), moment)
                            : block.visit(
                                    CaosKernels.measure(number),
                                    block.box(),
                                    block.worker().rings(),
                                    moment),
                    totalsBefore(measures, number),
                    count,
                    1,
                    used,
                    false);
        }
        pending.add(new Pending(probe, measures.get(number), used, moment.order() + 1));
        used += count;
    }

    /** Makes ready a pass that measures these probes on its way, and gives what launches each of its stages in turn. */
    IntConsumer step(Pass pass, Moment moment, int steps, List<Engine.Probe> probes) {
        int count = totalsBefore(measures, plan.fusedMeasures().size());
        long[] bits = new long[plan.fusedMeasures().size()];
        for (Engine.Probe probe : probes) {
            int number = numberOf(probe);
            int step = probe.timestep() - moment.timestep();
            bits[number] |= 1L << step;
            pending.add(new Pending(
                    probe,
                    measures.get(number),
                    used + step * count + totalsBefore(measures, number),
                    moment.order() + step * CaosKernels.stagesPerStep(plan)));
        }
        int slot = used;
        used += probes.isEmpty() ? 0 : steps * count;
        return stage -> {
            for (int i = 0; i < blocks.size(); i++) {
                Block block = blocks.get(i);
                boolean adds = stage > 0;
                for (Overlap.Part part : block.stage(stage)) {
                    int groups = block.step(pass, part, moment, steps, bits);
                    if (!probes.isEmpty()) {
                        finish(i, groups, 0, count, steps, slot, adds);
                    }
                    adds = true;
                }
            }
        };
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
        for (int block = 0; block < blocks.size() && !valid.isEmpty(); block++) {
            results.get(block).read(0, onHost.clear().limit(used * Long.BYTES));
            for (int i = 0; i < valid.size(); i++) {
                fold(valid.get(i), totals.get(i));
            }
        }
        if (ranks.size() > 1 && !valid.isEmpty()) {
            foldRanks(valid, totals);
        }
        pending.clear();
        used = 0;
        long cells = Box.whole(plan.shape().extents()).cells();
        for (int i = 0; i < valid.size(); i++) {
            Engine.Probe probe = valid.get(i).probe;
            if (answers.ends(probe, valid.get(i).measure.results(totals.get(i), cells, probe.timestep()))) {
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
            int at = (probe.slot + i) * Long.BYTES;
            Value own = !fold.isReal()
                    ? new Value.Int(onHost.getLong(at))
                    : new Value.Real(plan.device().hasDouble() ? onHost.getDouble(at) : onHost.getFloat(at));
            totals.set(i, fold.combine(totals.get(i), own));
        }
    }

    private void finish(int block, int groups, int first, int count, int steps, int slot, boolean adds) {
        Worker worker = blocks.get(block).worker();
        int size = plan.schedule().groupSize();
        worker.kernel(CaosKernels.FINISH)
                .with(worker.partials())
                .with(groups)
                .with(first)
                .with(count)
                .with(results.get(block))
                .with(slot)
                .with(adds ? 1 : 0)
                .launch((long) steps * count * size, size);
    }
}

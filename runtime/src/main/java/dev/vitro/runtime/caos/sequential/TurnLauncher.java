package dev.vitro.runtime.caos.sequential;

import dev.vitro.kernels.caos.RandomStream;
import dev.vitro.kernels.caos.emit.TurnKernels;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.TurnPlan;
import dev.vitro.kernels.ir.Signature;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.KernelArguments;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Takes the turns in a window: a CPU by tiles, and a GPU in rounds. {@code order.cl} has both methods. */
final class TurnLauncher {
    /** Fewer actors are not worth waking another core for. */
    static final int FEW_ACTORS = 4096;

    /** The rounds between two looks at how many wait. */
    private static final int ROUNDS = 8;

    /** One work item takes about this many turns while those rounds are launched, and one for so many actors that they pass over. */
    private static final int TURNS_PER_LAUNCHES = 64;

    private static final int ACTORS_PER_TURN = 4096;

    /** The most turns of one work item in a launch, as a desktop's GPU ends a long one. */
    private static final int SLICE = 256;

    private final SharedStorage shared;
    private final TurnPlan plan;
    private final GridBlock block;
    private final Signature signature;
    private final Storage waits;

    /** For each cell, a CPU's mark or a GPU's holder. */
    private final Storage marks;

    /** The actors: at most so many, about so many, and their records unless they are cells. */
    record Actors(int count, int estimate, Optional<Buffer> records) {}

    TurnLauncher(SharedStorage shared, GridBlock block) {
        this.shared = shared;
        this.block = block;
        plan = shared.plan;
        signature = TurnKernels.signature(shared.workspace.kernels().cells(), plan);
        waits = shared.storage("waits");
        marks = shared.storage("marks");
    }

    /** Leaves in the counters how many the block still waits for, and how many turns the last launch took alone. */
    void run(Window window, boolean hasTiles, Actors actors, KernelArguments arguments, LaunchState state) {
        int cells = (int) window.box().cells();
        waits.filled(actors.count + 1L, 1);
        if (actors.records.isEmpty() && window.hasBoundary()) {
            shared.launch(
                    shared.kernel(TurnKernels.Helper.EXCUSE_BOUNDARY)
                            .with(shared.window.buffer())
                            .with(shared.items(cells))
                            .with(waits.buffer()),
                    shared.items(cells));
        }
        arguments
                .set(TurnKernels.WINDOW, shared.window.buffer())
                .set(TurnKernels.COUNTERS, shared.counters.buffer())
                .set(TurnKernels.STARTS, shared.starts.buffer())
                .set(TurnKernels.WAITS, waits.buffer())
                .set(
                        TurnKernels.MARKS,
                        plan.sweepsTiles() ? marks.reserve(cells) : marks.filled((long) Integer.BYTES * cells, 0))
                .set(
                        TurnKernels.LIST,
                        shared.scratch.reserve(Integer.BYTES
                                * (plan.sweepsTiles() ? TurnKernels.LIST_INTS : 3)
                                * (actors.count + 2L)));
        if (plan.sweepsTiles()) {
            int cores = plan.plan().groups();
            for (int phase = hasTiles ? 0 : TurnKernels.LAST_PHASE; phase <= TurnKernels.LAST_PHASE; phase++) {
                int workers = phase == TurnKernels.LAST_PHASE ? 1 : cores;
                launch(arguments.set(TurnKernels.PHASE, phase), 0, (actors.count + 1) / workers & -2, workers);
            }
            return;
        }
        arguments.set(TurnKernels.PHASE, 0);
        if (plan.footprint().isPresent() && endsInRounds(actors, arguments, state)) {
            shared.clear(TurnKernels.Counter.READY);
        } else if (window.isWhole()) {
            alone(actors, arguments, state);
        }
    }

    /** Gives up once the rounds get on more slowly than one work item would. */
    private boolean endsInRounds(Actors actors, KernelArguments arguments, LaunchState state) {
        int workers = Math.min(actors.count + 1, plan.plan().groups() * shared.group());
        for (int done = 0; ; ) {
            for (int round = 1; round <= ROUNDS; round++) {
                forActors("vitro_reserve", actors, state, kernel -> kernel.with(marks.buffer()));
                int counts = round == ROUNDS ? 1 : 0;
                forActors(
                        "vitro_list_holders",
                        actors,
                        state,
                        kernel -> kernel.with(marks.buffer())
                                .with(shared.scratch.buffer())
                                .with(counts));
                launch(arguments, 0, actors.count, workers);
            }
            SharedStorage.Counts counts = shared.readCounters();
            long waiting = counts.of(TurnKernels.Counter.WAITING);
            int taken = counts.of(TurnKernels.Counter.DONE) + counts.of(TurnKernels.Counter.READY) - done;
            done += taken;
            if (waiting == 0 || taken < TURNS_PER_LAUNCHES + actors.count / ACTORS_PER_TURN && waiting > 4L * taken) {
                return waiting == 0;
            }
        }
    }

    private void alone(Actors actors, KernelArguments arguments, LaunchState state) {
        Buffer list = shared.scratch.buffer();
        long lots = Layout.roundUp((long) Integer.BYTES * actors.count, Long.BYTES);
        shared.clear(TurnKernels.Counter.READY);
        shared.clear(TurnKernels.Counter.WAITING);
        forActors(
                "vitro_list_waiting", actors, state, kernel -> kernel.with(list).with(lots));
        int count = shared.readCounters().of(TurnKernels.Counter.READY);
        if (count > 1) {
            shared.primitives.sortBy(list, count, list, lots, Long.BYTES, false);
        }
        for (int from = 0; from < count; from += SLICE) {
            launch(arguments, from, from + SLICE, 1);
        }
    }

    private void forActors(String name, Actors actors, LaunchState state, UnaryOperator<Kernel> more) {
        long key = new RandomStream(plan.plan().dataflow().setup().seed()).key()
                ^ plan.turn().place();
        more.apply(shared.workspace
                        .kernel(name)
                        .with(shared.window.buffer())
                        .with(actors.records.orElse(shared.starts.buffer()))
                        .with(shared.starts.buffer())
                        .with(waits.buffer())
                        .with(plan.turn()
                                .actor()
                                .map(kind -> plan.record(kind).stride())
                                .orElse(0))
                        .with(key)
                        .with(state.timestep() + state.streamOffset())
                        .with(shared.counters.buffer()))
                .launchUpTo(actors.count + 1L, shared.group());
    }

    private void launch(KernelArguments arguments, int from, int most, int workers) {
        arguments.set(TurnKernels.FROM, from).set(TurnKernels.MOST, most).set(TurnKernels.WORKERS, workers);
        block.launch(plan.kernel(), signature, (workers - 1) / shared.group() + 1);
    }
}

package dev.vitro.runtime.caos.sequential;

import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.emit.TurnKernels;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.TurnPlan;
import dev.vitro.runtime.caos.agents.DeviceAgents;
import dev.vitro.runtime.caos.agents.GrowingBuffer;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.GridBlocks;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.cluster.Communicator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Runs a program's sequential sections on this rank's blocks. Each block takes, in a {@link Window}, all the turns that
 * can affect it, so blocks need not hear from each other meanwhile. If some of those depend on what lies beyond a window,
 * or children find no room, the section starts again with more.
 */
public final class SequentialSections {
    /** In reaches. The chance that a chain of turns crosses a margin falls with the factorial of its length. */
    private static final int FIRST_DEPTH = 24;

    /** The tiles of a smaller grid are mostly rim, so turns that wait there are no sign of a crowd. */
    private static final int FEW_CELLS = 1 << 16;

    private final GridBlocks blocks;
    private final Optional<DeviceAgents> agents;
    private final Map<Integer, Runner> runners = new HashMap<>();
    private final Map<GridBlock, Map<String, GrowingBuffer>> pools = new HashMap<>();
    private boolean runsAhead;
    private Consumer<String> notes = note -> {};

    public SequentialSections(Plan plan, GridBlocks blocks, Optional<DeviceAgents> agents) {
        this.blocks = blocks;
        this.agents = agents;
        blocks.own().forEach(block -> pools.put(block, new HashMap<>()));
        TurnPlan.of(plan).forEach(turns -> runners.put(turns.number(), new Runner(turns)));
    }

    /** Where to say, once for each section, why it does not run in parallel. */
    public void sendNotesTo(Consumer<String> sink) {
        notes = sink;
    }

    /**
     * The host waits for each section once in a batch, to see how its turns went. After that it waits only among several blocks,
     * or for births unless it runs {@code ahead}.
     */
    public void beginBatch(boolean ahead) {
        runsAhead = ahead;
        runners.values().forEach(runner -> runner.isSeen = false);
    }

    /** Collective: runs the behaviour with this number. */
    public void run(int number, LaunchState state) {
        runners.get(number).run(state);
    }

    private final class Runner {
        private final TurnPlan plan;
        private final List<BlockWindow> own;
        private int depth = FIRST_DEPTH;
        private boolean isSeen;
        private boolean isExplained;

        Runner(TurnPlan plan) {
            this.plan = plan;
            own = blocks.own().stream()
                    .map(block -> new BlockWindow(plan, block, pools.get(block)))
                    .toList();
        }

        void run(LaunchState state) {
            boolean waits = !isSeen
                    || plan.plan().partition().count() > 1
                    || !runsAhead && !plan.born().isEmpty();
            do {
                attempt(waits, state);
            } while (waits && !hasSucceeded());
            isSeen = true;
            store(state);
        }

        private void attempt(boolean waits, LaunchState state) {
            for (int i = 0; i < own.size(); i++) {
                int block = i;
                own.get(block).open(depth, kind -> agents.orElseThrow().rows(block, kind, waits), state);
            }
            if (plan.plan().partition().count() > 1) {
                new Margins(plan, blocks, own).exchange(depth, state);
            }
            own.forEach(block -> block.run(isSeen, state));
        }

        /** Waits for the turns, and makes the room that their outcome or the next attempt needs. */
        private boolean hasSucceeded() {
            List<SharedStorage.Counts> counts =
                    own.stream().map(BlockWindow::outcome).toList();
            for (int block = 0; block < own.size(); block++) {
                for (Symbol.Kind kind : plan.changed()) {
                    agents.orElseThrow()
                            .reserve(block, kind, own.get(block).agents(kind).need(counts.get(block)));
                }
            }
            long[] lacks = blocks.ranks()
                    .reduce(
                            Communicator.Reduction.MAX,
                            most(counts, TurnKernels.Counter.FULL),
                            most(counts, TurnKernels.Counter.WAITING));
            if (lacks[0] > 0 || lacks[1] > 0) {
                // Turns stop once a child finds no room, which leaves others waiting.
                depth = lacks[0] > 0 ? depth : (int) Math.min(2L * depth, Limits.EXTENT);
                return false;
            }
            if (!own.isEmpty()) {
                explain(own.get(0), counts.get(0).of(TurnKernels.Counter.READY));
            }
            return true;
        }

        private void store(LaunchState state) {
            own.forEach(block -> block.cells().store(state));
            for (Symbol.Kind kind : plan.changed()) {
                for (int block = 0; block < own.size(); block++) {
                    own.get(block).agents(kind).store(agents.orElseThrow().rows(block, kind, false));
                }
                agents.orElseThrow()
                        .rewritten(kind, plan.recounts(kind), plan.born().contains(kind));
            }
        }

        private void explain(BlockWindow block, int alone) {
            boolean isUnbounded = plan.footprint().isEmpty();
            int actors = block.actors().estimate();
            long cells = block.window().box().cells();
            boolean isSmall = actors < TurnLauncher.FEW_ACTORS || actors <= cells && cells < FEW_CELLS;
            if (isExplained || !isUnbounded && (isSmall || alone <= actors / 2)) {
                return;
            }
            isExplained = true;
            String why = !isUnbounded
                    ? "they crowd so closely, for their reach, that most turns depend on earlier ones"
                    : plan.turn().actor().filter(plan.turn()::claimsAny).isPresent()
                            ? "`claim any` may reach every cell"
                            : "its reach has no bound, or covers too many cells for turns to miss each other";
            notes.accept("note: the sequential behaviour at " + plan.turn().span() + " does not run its "
                    + (plan.turn().actor().isPresent() ? "agents" : "cells") + " in parallel: " + why);
        }

        private static long most(List<SharedStorage.Counts> counts, TurnKernels.Counter counter) {
            return counts.stream().mapToLong(each -> each.of(counter)).max().orElse(0);
        }
    }
}

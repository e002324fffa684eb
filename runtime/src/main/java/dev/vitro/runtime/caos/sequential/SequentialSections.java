package dev.vitro.runtime.caos.sequential;

import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.emit.TurnKernels;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.TurnPlan;
import dev.vitro.runtime.caos.agents.DeviceAgents;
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

    private final GridBlocks blocks;
    private final Optional<DeviceAgents> agents;
    private final Map<Integer, Runner> runners = new HashMap<>();
    private Consumer<String> notes = note -> {};

    public SequentialSections(Plan plan, GridBlocks blocks, Optional<DeviceAgents> agents) {
        this.blocks = blocks;
        this.agents = agents;
        TurnPlan.of(plan).forEach(turns -> runners.put(turns.number(), new Runner(turns)));
    }

    /** Where to say, once for each section, why it does not run in parallel. */
    public void sendNotesTo(Consumer<String> sink) {
        notes = sink;
    }

    /** Collective: runs the behaviour with this number. */
    public void run(int number, LaunchState state) {
        runners.get(number).run(state);
    }

    private final class Runner {
        private final TurnPlan plan;
        private final List<BlockWindow> own;
        private int depth = FIRST_DEPTH;
        private boolean isExplained;

        Runner(TurnPlan plan) {
            this.plan = plan;
            own = blocks.own().stream()
                    .map(block -> new BlockWindow(plan, block))
                    .toList();
        }

        void run(LaunchState state) {
            while (true) {
                List<SharedStorage.Counts> counts = attempt(state);
                long[] lacks = blocks.ranks()
                        .reduce(
                                Communicator.Reduction.MAX,
                                most(counts, TurnKernels.Counter.FULL),
                                most(counts, TurnKernels.Counter.WAITING));
                if (lacks[0] == 0 && lacks[1] == 0) {
                    store(counts, state);
                    return;
                }
                // Turns stop once a child finds no room, which leaves others waiting.
                depth = lacks[0] > 0 ? depth : (int) Math.min(2L * depth, Limits.EXTENT);
            }
        }

        private List<SharedStorage.Counts> attempt(LaunchState state) {
            for (int i = 0; i < own.size(); i++) {
                int block = i;
                own.get(block).open(depth, kind -> agents.orElseThrow().rows(block, kind), state);
            }
            if (plan.plan().partition().count() > 1) {
                new Margins(plan, blocks, own).exchange(depth, state);
            }
            own.forEach(block -> block.run(state));
            return own.stream().map(BlockWindow::outcome).toList();
        }

        private void store(List<SharedStorage.Counts> counts, LaunchState state) {
            if (!own.isEmpty()) {
                explain(own.get(0).actors().count(), counts.get(0).of(TurnKernels.Counter.READY));
            }
            own.forEach(block -> block.cells().store(state));
            for (Symbol.Kind kind : plan.changed()) {
                int[] children = new int[own.size()];
                for (int block = 0; block < own.size(); block++) {
                    children[block] = counts.get(block).of(TurnKernels.Counter.CHILDREN, kind);
                    int index = block;
                    own.get(block)
                            .agents(kind)
                            .store(
                                    counts.get(block),
                                    kept -> agents.orElseThrow().resize(index, kind, kept));
                }
                agents.orElseThrow().rewritten(kind, children);
            }
        }

        private void explain(int actors, int alone) {
            boolean isUnbounded = plan.footprint().isEmpty();
            if (isExplained || !isUnbounded && (actors < TurnLauncher.FEW_ACTORS || alone <= actors / 2)) {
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

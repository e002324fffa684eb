package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.graph.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** How a program's agents are stored, and how the sections that meet them run. */
public final class AgentPlan {
    /** Each thread of a chain watches all the others. */
    private static final int MOST_CHAINED_CORES = 64;

    /** Fewer agents than this are not worth waking another core for, or handing to one that is awake. */
    private static final int LEAST_SHARE = 4096;

    private static final int LEAST_CHAINED_SHARE = 512;

    private static final int REGROUPING_STEPS = 32;

    private final Dataflow dataflow;
    private final Target target;
    private final boolean isOneBlock;
    private final boolean isChained;
    private final List<AgentPass> inits;
    private final List<AgentPass> behaviours;
    private final List<AgentLayout> layouts = new ArrayList<>();

    AgentPlan(Dataflow dataflow, Target target, Partition partition) {
        this.dataflow = dataflow;
        this.target = target;
        isOneBlock = partition.count() == 1;
        isChained = isOneBlock
                && dataflow.hasAgents()
                && target.threading() == Threading.CPU
                && target.isNative()
                && target.device().computeUnits() <= MOST_CHAINED_CORES;
        inits = passes(dataflow.laterInits(), true);
        behaviours = passes(dataflow.behaviours(), false);
        for (Symbol.Kind kind : dataflow.setup().program().kinds()) {
            layouts.add(AgentLayout.of(kind, dataflow));
        }
    }

    public List<AgentPass> inits() {
        return inits;
    }

    /** The behaviours that meet agents. */
    public List<AgentPass> behaviours() {
        return behaviours;
    }

    /** Whether the kernels of many time steps run in one launch. Only a real CPU's threads can wait for each other. */
    public boolean isChained() {
        return isChained;
    }

    /** The fewest consecutive agents, or cells, that a work item takes. */
    public int leastShare() {
        return target.threading().grain(isChained ? LEAST_CHAINED_SHARE : LEAST_SHARE, 1);
    }

    public AgentLayout layout(Symbol.Kind kind) {
        return layouts.get(kind.number());
    }

    /** Whether a section's kernel can number its children itself, as their parents are stored in order. */
    public boolean numbersChildren(AgentPass pass) {
        return isOneBlock && pass.actor().map(this::isStoredInOrder).orElse(true);
    }

    /** Whether some section's children are numbered after it, or its claimants ranked. */
    public boolean sortsByIdentity() {
        return !isOneBlock
                || behaviours.stream().anyMatch(AgentPass::claimsAny)
                || dataflow.setup().program().kinds().stream().anyMatch(kind -> !isStoredInOrder(kind));
    }

    /** Whether a kind's rows are in order of identity, and must start so. */
    public boolean isStoredInOrder(Symbol.Kind kind) {
        return isOneBlock
                && !isSortedByTurns(kind)
                && behaviours.stream()
                        .noneMatch(pass -> pass.isStaged() && pass.born().contains(kind));
    }

    /** A sequential section stores the agents that it changes in the order of their cells. */
    private boolean isSortedByTurns(Symbol.Kind kind) {
        return dataflow.turns().stream().anyMatch(turn -> turn.changed().contains(kind));
    }

    /**
     * Whether the agents are sorted along the last axis now and then, after a section that moves them. Each of a chain's threads
     * then keeps to its own cells and rows.
     */
    public boolean regroupsAfter(AgentPass pass) {
        return isChained
                && pass.actor()
                        .filter(kind -> !isStoredInOrder(kind) && !isSortedByTurns(kind))
                        .isPresent()
                && behaviours.stream()
                        .filter(each -> each.actor().equals(pass.actor())
                                && each.section().agentUpdate().orElseThrow().mayMove())
                        .findFirst()
                        .filter(first -> first == pass)
                        .isPresent();
    }

    /** The time steps between those sorts, which one thread makes while the others wait. */
    public int regroupingInterval() {
        return REGROUPING_STEPS * target.device().computeUnits();
    }

    /** The bin, if any, that a section fills on its way: the one that says whether an agent has moved to a cell. */
    public Optional<Bin> markedBy(AgentPass pass) {
        Program program = dataflow.setup().program();
        return pass.section()
                .agentUpdate()
                .filter(update -> isOneBlock
                        && !pass.rewrites()
                        && pass.born().isEmpty()
                        && update.mayMove()
                        && !update.mayClaim()
                        && !pass.claimsAny())
                .map(update -> new Bin(update.kind(), false))
                .filter(bin -> dataflow.ranges().get(bin.field(program)).equals(Range.TRUTH)
                        && pass.section().flow().loads().stream()
                                .noneMatch(load -> load.field() == bin.field(program)));
    }

    private static List<AgentPass> passes(List<Section> sections, boolean areInits) {
        List<AgentPass> passes = new ArrayList<>();
        for (int i = 0; i < sections.size(); i++) {
            if (sections.get(i).meetsAgents() && sections.get(i).turn().isEmpty()) {
                passes.add(AgentPass.of(sections.get(i), areInits, i));
            }
        }
        return passes;
    }
}

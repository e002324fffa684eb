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
    private final Dataflow dataflow;
    private final boolean isOneBlock;
    private final List<AgentPass> inits;
    private final List<AgentPass> behaviours;
    private final List<AgentLayout> layouts = new ArrayList<>();

    AgentPlan(Dataflow dataflow, Partition partition) {
        this.dataflow = dataflow;
        isOneBlock = partition.count() == 1;
        inits = passes(dataflow.agentInits(), true);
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
                && dataflow.turns().stream().noneMatch(turn -> turn.changed().contains(kind))
                && behaviours.stream()
                        .noneMatch(pass -> pass.isStaged() && pass.born().contains(kind));
    }

    /** The bin, if any, that a section fills on its way: the one that says whether an agent has moved to a cell. */
    public Optional<Bin> markedBy(AgentPass pass) {
        Program program = dataflow.setup().program();
        return pass.section()
                .conduct()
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

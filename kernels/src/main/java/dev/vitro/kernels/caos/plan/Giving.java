package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.graph.Action;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Slot;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The gifts of a section. A kernel lists them before the section runs, and they are added after it: integers by atomic
 * operations, and real numbers in order of their givers.
 *
 * @param slots what is given to, each once
 * @param each the entries of the list that every agent has, if it makes so few gifts that they need no tally
 */
public record Giving(List<Slot> slots, boolean hasReals, OptionalInt each) {
    private static final int MOST_UNTALLIED = 4;

    static Optional<Giving> of(Flow flow) {
        List<Action.Give> gifts = flow.allActions().stream()
                .filter(Action.Give.class::isInstance)
                .map(Action.Give.class::cast)
                .toList();
        double most = AgentPass.most(flow, Action.Give.class);
        return gifts.isEmpty()
                ? Optional.empty()
                : Optional.of(new Giving(
                        gifts.stream().map(Action.Give::slot).distinct().toList(),
                        gifts.stream().anyMatch(gift -> gift.amount().isReal()),
                        most <= MOST_UNTALLIED ? OptionalInt.of((int) most) : OptionalInt.empty()));
    }

    public boolean reaches(Symbol.Kind kind) {
        return slots.stream().anyMatch(slot -> slot instanceof Slot.OfAgent agent && agent.kind() == kind);
    }

    public boolean reaches(int field) {
        return slots.contains(new Slot.OfCell(field));
    }

    /** Whether any behaviour gives to a cell, which bit planes cannot take. */
    static boolean reachesCells(Dataflow dataflow) {
        return dataflow.behaviours().stream()
                .flatMap(section -> of(section.flow()).stream())
                .flatMap(giving -> giving.slots.stream())
                .anyMatch(Slot.OfCell.class::isInstance);
    }
}

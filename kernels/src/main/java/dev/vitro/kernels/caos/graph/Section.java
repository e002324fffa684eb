package dev.vitro.kernels.caos.graph;

import java.util.List;
import java.util.Optional;

/**
 * New values for some fields: the flow has a result for each of these field numbers. An agents' behaviour has no
 * fields, and the results are its agentUpdate's. Nor has a global one, or a sequential one, whose turns write in place.
 */
public record Section(
        List<Integer> fields,
        Flow flow,
        boolean meetsAgents,
        Optional<AgentUpdate> agentUpdate,
        Optional<Turn> turn,
        Optional<GlobalUpdate> global) {
    public Section(List<Integer> fields, Flow flow, boolean meetsAgents, Optional<AgentUpdate> agentUpdate) {
        this(fields, flow, meetsAgents, agentUpdate, Optional.empty(), Optional.empty());
    }

    Section(Flow flow, Turn turn) {
        this(List.of(), flow, true, Optional.empty(), Optional.of(turn), Optional.empty());
    }

    Section(Flow flow, GlobalUpdate global) {
        this(List.of(), flow, false, Optional.empty(), Optional.empty(), Optional.of(global));
    }

    public Section(List<Integer> fields, Flow flow) {
        this(fields, flow, false, Optional.empty());
    }

    /** Whether a schedule computes it, for many cells at once. */
    public boolean isScheduled() {
        return !meetsAgents && global.isEmpty();
    }

    Section withFlow(Flow other) {
        return new Section(fields, other);
    }
}

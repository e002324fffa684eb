package dev.vitro.kernels.caos.graph;

import java.util.List;
import java.util.Optional;

/**
 * New values for some fields: the flow has a result for each of these field numbers. An agents' behaviour has no
 * fields, and the results are its conduct's. Nor has a sequential one, whose turns write in place.
 */
public record Section(
        List<Integer> fields, Flow flow, boolean meetsAgents, Optional<AgentUpdate> conduct, Optional<Turn> turn) {
    public Section(List<Integer> fields, Flow flow, boolean meetsAgents, Optional<AgentUpdate> conduct) {
        this(fields, flow, meetsAgents, conduct, Optional.empty());
    }

    public Section(List<Integer> fields, Flow flow) {
        this(fields, flow, false, Optional.empty());
    }

    Section withFlow(Flow other) {
        return new Section(fields, other);
    }
}

package dev.vitro.runtime.caos.engine;

import dev.vitro.frontend.caos.model.Symbol;
import java.util.Map;

/**
 * Agents with all their attributes, each kind's in the order in which they were stored. That decides the last bits of
 * their sums, so an engine keeps it where it can. A kind that is missing has none. In a job, each rank has a share.
 *
 * @param nextIdentity what the next agent to be spawned gets; no earlier one had as much
 */
public record Population(Map<Symbol.Kind, AgentRecords> agents, long nextIdentity) {
    public static final Population NONE = new Population(Map.of(), 0);
}

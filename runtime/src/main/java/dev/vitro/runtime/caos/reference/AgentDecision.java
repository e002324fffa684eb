package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;

/** What a section has decided so far for the agent that runs it. */
final class AgentDecision {
    final Symbol.Kind kind;
    final AgentState agent;
    final Value[] values;
    int[] position;
    boolean claims;
    boolean claimsAny;
    boolean dies;

    AgentDecision(Symbol.Kind kind, AgentState agent) {
        this.kind = kind;
        this.agent = agent;
        values = agent.values().clone();
        position = agent.position();
    }
}

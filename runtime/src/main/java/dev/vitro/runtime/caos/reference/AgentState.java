package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.Value;

/** An agent. Only a sequential section changes its arrays. */
record AgentState(long identity, int[] position, Value[] values) {}

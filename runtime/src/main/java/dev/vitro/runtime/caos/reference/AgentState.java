package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.Value;

/** An agent between two sections. Its arrays never change. */
record AgentState(long identity, int[] position, Value[] values) {}

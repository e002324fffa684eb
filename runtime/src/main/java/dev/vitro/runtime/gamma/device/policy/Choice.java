package dev.vitro.runtime.gamma.device.policy;

import dev.vitro.kernels.gamma.LocalBlock;

/** What the policy wants done next: a strategy, and its sizes. */
public sealed interface Choice {
    /** @param queueTurns after so many turns of the queue in a row, the backlog gets every other one */
    record Slice(int probes, int queueTurns) implements Choice {}

    /**
     * Of at most so many drivers, from the table's backlog or else from its queue.
     *
     * @param rounds how many are queued before the host waits
     */
    record Round(int table, boolean fromBacklog, long drivers, int rounds) implements Choice {}

    record Local(int table, LocalBlock block) implements Choice {}

    /** @param exchange its place among the plan's exchanges */
    record Strided(int exchange, int stride) implements Choice {}

    record Sort(int table) implements Choice {}

    /** Puts all the table's drivers in its backlog, the best first. */
    record OrderBacklog(int table) implements Choice {}
}

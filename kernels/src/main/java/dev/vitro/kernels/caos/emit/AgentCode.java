package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.caos.graph.Action;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.plan.AgentLayout;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * What a kernel does for each agent, or for each cell that meets agents.
 *
 * @param flow whose actions and checks come first
 * @param births writes one of its spawns
 * @param stored the columns to assign in place, which only {@link AgentBatches} do
 * @param needed the nodes that the last statements use
 */
record AgentCode(
        Flow flow,
        BiConsumer<LaneValues, Action.Spawn> births,
        Map<AgentLayout.Column, Node> stored,
        List<Node> needed,
        Consumer<LaneValues> last) {}

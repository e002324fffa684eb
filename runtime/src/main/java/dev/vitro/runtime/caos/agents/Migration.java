package dev.vitro.runtime.caos.agents;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.Partition;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.caos.blocks.GridBlocks;
import dev.vitro.runtime.caos.engine.AgentRecords;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Passes migrants and ghosts between blocks, in buffers of records that go through the host. Its steps are collective. */
final class Migration {
    /** A block's part along one axis, and the position at which it sees some cell. */
    private record View(int part, int position) {}

    private final Plan plan;
    private final Partition partition;
    private final GridBlocks blocks;
    private final List<BlockAgents> own;
    private final int rank;

    Migration(Plan plan, GridBlocks blocks, List<BlockAgents> own) {
        this.plan = plan;
        this.blocks = blocks;
        this.own = own;
        partition = plan.partition();
        rank = plan.dataflow().setup().program().rank();
    }

    private int blockOf(AgentRecords agents, int agent) {
        int block = 0;
        for (int axis = 0; axis < rank; axis++) {
            block = partition.holder(block, axis, agents.position(agent, axis));
        }
        return block;
    }

    /** Adds agents that this rank has to the blocks that they are in. */
    void deal(Symbol.Kind kind, AgentRecords agents) {
        AgentLayout layout = plan.agents().layout(kind);
        int batch = BlockRecords.batch(AgentTable.newRecords(layout).recordBytes());
        for (long done = 0, most = blocks.ranks().max(agents.size()); done < most; done += batch) {
            Map<Integer, AgentRecords> byBlock = new TreeMap<>();
            for (int agent = (int) done; agent < Math.min(agents.size(), done + batch); agent++) {
                byBlock.computeIfAbsent(blockOf(agents, agent), same -> AgentTable.newRecords(layout))
                        .add(agents, agent);
            }
            List<List<ByteBuffer>> arrivals = deliver(byBlock);
            for (int i = 0; i < own.size(); i++) {
                own.get(i).records().replace(kind, new int[0], arrivals.get(i));
            }
        }
    }

    private List<List<ByteBuffer>> deliver(Map<Integer, AgentRecords> byBlock) {
        List<Parcel> parcels = new ArrayList<>();
        byBlock.forEach((number, agents) -> parcels.add(new Parcel(number, agents.bytes(0, agents.size()))));
        return Parcel.deliver(parcels, blocks);
    }

    /** Hands the agents that have left their block to the one that they are in now. */
    void migrate(Symbol.Kind kind) {
        List<Parcel> parcels = new ArrayList<>();
        List<int[]> vacated = new ArrayList<>();
        for (BlockAgents block : own) {
            BlockRecords.Found leavers = block.records().outside(kind, block.box());
            ByteBuffer records = block.records().read(kind, leavers.rows());
            parcels.addAll(
                    Parcel.split(records, leavers.blocks(), block.table(kind).recordBytes()));
            vacated.add(leavers.rows());
        }
        List<List<ByteBuffer>> arrivals = Parcel.deliver(parcels, blocks);
        for (int i = 0; i < own.size(); i++) {
            own.get(i).records().replace(kind, vacated.get(i), arrivals.get(i));
        }
    }

    /** Gives each block a copy of every agent in its halo, which is this deep along each axis. */
    void exchangeGhosts(Symbol.Kind kind, List<Integer> reach) {
        Map<Integer, AgentRecords> byBlock = new TreeMap<>();
        for (BlockAgents block : own) {
            Box inner = block.box();
            for (int axis = 0; axis < rank; axis++) {
                inner = inner.along(
                        axis, inner.start(axis) + reach.get(axis), inner.extent(axis) - 2 * reach.get(axis));
            }
            AgentTable table = block.table(kind);
            AgentRecords near = table.newRecords();
            near.addAll(block.records()
                    .read(kind, block.records().outside(kind, inner).rows()));
            for (int i = 0; i < near.size(); i++) {
                int agent = i;
                eachImage(near, agent, reach, 0, 0, new int[rank], (number, position) -> {
                    AgentRecords ghosts = byBlock.computeIfAbsent(number, same -> table.newRecords());
                    int ghost = ghosts.add(near, agent);
                    for (int axis = 0; axis < rank; axis++) {
                        ghosts.setPosition(ghost, axis, position[axis]);
                    }
                });
            }
        }
        List<List<ByteBuffer>> ghosts = deliver(byBlock);
        for (int i = 0; i < own.size(); i++) {
            own.get(i).records().setGhosts(kind, ghosts.get(i));
        }
    }

    /** Finds each block whose halo shows an agent, with the agent's position there, from this axis on. */
    private void eachImage(
            AgentRecords agents,
            int agent,
            List<Integer> reach,
            int axis,
            int block,
            int[] position,
            BiConsumer<Integer, int[]> found) {
        if (axis == rank) {
            if (block != blockOf(agents, agent)
                    || IntStream.range(0, rank).anyMatch(each -> position[each] != agents.position(agent, each))) {
                found.accept(block, position);
            }
            return;
        }
        View last = null;
        for (int offset = -reach.get(axis); offset <= reach.get(axis); offset++) {
            int reader = agents.position(agent, axis) + offset;
            int wrapped = Math.floorMod(reader, plan.shape().extent(axis));
            View view = new View(partition.holder(block, axis, wrapped), wrapped - offset);
            if ((wrapped == reader || plan.shape().isCyclic(axis)) && !view.equals(last)) {
                last = view;
                position[axis] = view.position;
                eachImage(agents, agent, reach, axis + 1, view.part, position, found);
            }
        }
    }
}

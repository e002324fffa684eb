package dev.vitro.runtime.caos.agents;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.plan.Partition;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.caos.blocks.GridBlocks;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * What passes between the agents of several blocks: migrants, ghosts, and the numbering of children. It goes through
 * the host, and every method is collective.
 */
final class Migration {
    /** A block's part along one axis, and the position at which it sees some cell. */
    private record View(int part, int position) {}

    private final Plan plan;
    private final Partition partition;
    private final GridBlocks blocks;
    private final List<BlockAgents> own;
    private final Communicator ranks;
    private final int rank;

    Migration(Plan plan, GridBlocks blocks, List<BlockAgents> own) {
        this.plan = plan;
        this.blocks = blocks;
        this.own = own;
        partition = plan.partition();
        ranks = blocks.ranks();
        rank = plan.dataflow().setup().program().rank();
    }

    int blockOf(AgentRecords agents, int agent) {
        int block = 0;
        for (int axis = 0; axis < rank; axis++) {
            block = partition.holder(block, axis, agents.position(agent, axis));
        }
        return block;
    }

    /** Hands the agents that have left their block to the one that they are in now. */
    void migrate(Symbol.Kind kind, LaunchState state) {
        Map<Integer, AgentRecords> byBlock = new HashMap<>();
        for (BlockAgents block : own) {
            AgentTable table = block.table(kind);
            int[] rows = block.outside(kind, block.box(), state);
            AgentRecords leavers = table.read(rows);
            table.remove(rows);
            for (int agent = 0; agent < leavers.size(); agent++) {
                byBlock.computeIfAbsent(blockOf(leavers, agent), number -> table.newRecords())
                        .add(leavers, agent);
            }
        }
        deliver(kind, byBlock, AgentTable::append);
    }

    /** Gives each block a copy of every agent in its halo, which is this deep along each axis. */
    void exchangeGhosts(Symbol.Kind kind, List<Integer> reach, LaunchState state) {
        Map<Integer, AgentRecords> byBlock = new HashMap<>();
        for (BlockAgents block : own) {
            Box inner = block.box();
            for (int axis = 0; axis < rank; axis++) {
                inner = inner.along(
                        axis, inner.start(axis) + reach.get(axis), inner.extent(axis) - 2 * reach.get(axis));
            }
            AgentTable table = block.table(kind);
            AgentRecords near = table.read(block.outside(kind, inner, state));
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
        deliver(kind, byBlock, AgentTable::setGhosts);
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

    /** Sends records to the blocks with these numbers, and gives each of this rank's blocks all that it has received. */
    private void deliver(
            Symbol.Kind kind, Map<Integer, AgentRecords> byBlock, BiConsumer<AgentTable, AgentRecords> receiver) {
        int[] sizes = new int[ranks.size()];
        byBlock.forEach((number, agents) -> sizes[blocks.rankOf(number)] +=
                2 * Integer.BYTES + Math.multiplyExact(agents.size(), agents.recordBytes()));
        List<ByteBuffer> outgoing =
                Arrays.stream(sizes).mapToObj(Buffer::onHost).toList();
        byBlock.forEach((number, agents) -> outgoing.get(blocks.rankOf(number))
                .putInt(number)
                .putInt(agents.size())
                .put(agents.bytes(0, agents.size())));
        outgoing.forEach(ByteBuffer::flip);
        List<AgentRecords> received =
                own.stream().map(block -> block.table(kind).newRecords()).toList();
        for (ByteBuffer message : ranks.allToAll(outgoing)) {
            while (message.hasRemaining()) {
                AgentRecords agents = received.get(blocks.indexOf(message.getInt()));
                int bytes = message.getInt() * agents.recordBytes();
                agents.addAll(message.slice(message.position(), bytes));
                message.position(message.position() + bytes);
            }
        }
        for (int i = 0; i < own.size(); i++) {
            receiver.accept(own.get(i).table(kind), received.get(i));
        }
    }

    /**
     * Numbers the children of each block, whose identities are the complements of their parents', as one block would have.
     *
     * @return how many there are in all
     */
    long numberChildren(Symbol.Kind kind, long identity) {
        List<long[]> parents = own.stream()
                .map(block -> block.table(kind).identitiesOfChildren())
                .toList();
        LongBuffer places = LongBuffer.allocate(
                parents.stream().mapToInt(each -> each.length).sum());
        for (long[] each : parents) {
            Arrays.setAll(each, i -> ~each[i]);
            places.put(each);
        }
        long[] mine = places.array();
        Arrays.sort(mine);
        ByteBuffer message = Buffer.onHost(Math.multiplyExact(mine.length, Long.BYTES));
        message.asLongBuffer().put(mine);

        long[] earlier = new long[mine.length];
        long all = 0;
        for (ByteBuffer bytes : ranks.allGather(message)) {
            LongBuffer theirs = bytes.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
            all += theirs.limit();
            int before = 0;
            for (int i = 0; i < mine.length; i++) {
                while (before < theirs.limit() && theirs.get(before) < mine[i]) {
                    before++;
                }
                earlier[i] += before;
            }
        }
        for (int block = 0; block < own.size(); block++) {
            long[] ofBlock = parents.get(block);
            long[] identities = new long[ofBlock.length];
            for (int i = 0; i < ofBlock.length; i++) {
                identities[i] = i > 0 && ofBlock[i] == ofBlock[i - 1]
                        ? identities[i - 1] + 1
                        : identity + earlier[Arrays.binarySearch(mine, ofBlock[i])];
            }
            own.get(block).table(kind).setIdentitiesOfChildren(identities);
        }
        return all;
    }
}

package dev.vitro.runtime.caos.sequential;

import dev.vitro.kernels.caos.plan.Partition;
import dev.vitro.kernels.caos.plan.TurnPlan;
import dev.vitro.runtime.caos.blocks.GridBlocks;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.cluster.Communicator;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Fills the margins of this rank's windows from the blocks around them. */
record Margins(TurnPlan plan, GridBlocks blocks, List<BlockWindow> own) {
    /** A block's part in another's window. */
    private record Route(int from, int to, List<Window.Piece> pieces) {}

    /** The size of something that passes through the host. */
    static int messageBytes(TurnPlan plan, long bytes) {
        if (bytes > Integer.MAX_VALUE - Long.BYTES) {
            throw Storage.tooLarge(plan.turn().span(), "more than 2 GB from the other parts");
        }
        return (int) bytes;
    }

    /** Collective. A message has, for each route, the cells and then each kind's agents, each after its length. */
    void exchange(int depth, LaunchState state) {
        Communicator ranks = blocks.ranks();
        List<Route> routes = routes(depth);
        List<List<ByteBuffer>> exports = own.stream()
                .map(block -> plan.used().stream()
                        .map(kind -> block.agents(kind).export())
                        .toList())
                .toList();
        List<List<ByteBuffer>> outgoing = Stream.<List<ByteBuffer>>generate(ArrayList::new)
                .limit(ranks.size())
                .toList();
        for (Route route : routes) {
            if (isOwn(route.from)) {
                List<ByteBuffer> parts = outgoing.get(blocks.rankOf(route.to));
                parts.add(own.get(blocks.indexOf(route.from)).cells().export(route.pieces, state));
                parts.addAll(exports.get(blocks.indexOf(route.from)));
            }
        }
        List<ByteBuffer> incoming =
                ranks.allToAll(outgoing.stream().map(this::joined).toList());
        for (int index = 0; index < own.size(); index++) {
            BlockWindow block = own.get(index);
            List<List<ByteBuffer>> guests = Stream.<List<ByteBuffer>>generate(ArrayList::new)
                    .limit(plan.used().size())
                    .toList();
            for (Route route : routes) {
                if (isOwn(route.to) && blocks.indexOf(route.to) == index) {
                    ByteBuffer message = incoming.get(blocks.rankOf(route.from));
                    block.cells().receive(route.pieces, next(message));
                    guests.forEach(kind -> kind.add(next(message)));
                }
            }
            for (int kind = 0; kind < guests.size(); kind++) {
                block.agents(plan.used().get(kind)).receive(guests.get(kind));
            }
        }
    }

    /** Those that start or end on this rank, by receiver and then by sender. */
    private List<Route> routes(int depth) {
        Partition partition = plan.plan().partition();
        List<Route> routes = new ArrayList<>();
        for (int to = 0; to < partition.count(); to++) {
            Window window = Window.around(plan, partition.block(to), depth);
            for (int from = 0; from < partition.count(); from++) {
                if (from != to && (isOwn(from) || isOwn(to))) {
                    routes.add(new Route(from, to, window.piecesOf(partition.block(from))));
                }
            }
            routes.removeIf(route -> route.pieces.isEmpty());
        }
        return routes;
    }

    private boolean isOwn(int block) {
        return blocks.rankOf(block) == blocks.ranks().rank();
    }

    private ByteBuffer joined(List<ByteBuffer> parts) {
        long bytes = parts.stream()
                .mapToLong(part -> Integer.BYTES + part.remaining())
                .sum();
        ByteBuffer message = ByteBuffer.allocate(messageBytes(plan, bytes)).order(ByteOrder.LITTLE_ENDIAN);
        parts.forEach(part -> message.putInt(part.remaining()).put(part.duplicate()));
        return message.flip();
    }

    private static ByteBuffer next(ByteBuffer message) {
        int bytes = message.getInt();
        ByteBuffer part = message.slice(message.position(), bytes);
        message.position(message.position() + bytes);
        return part;
    }
}

package dev.vitro.runtime.caos.agents;

import dev.vitro.runtime.caos.blocks.GridBlocks;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Records for the block with a number. */
record Parcel(int block, ByteBuffer records) {
    /** Of records that are in order of their blocks. */
    static List<Parcel> split(ByteBuffer records, int[] blocks, int recordBytes) {
        List<Parcel> parcels = new ArrayList<>();
        for (int from = 0, to = 1; from < blocks.length; to++) {
            if (to == blocks.length || blocks[to] != blocks[from]) {
                parcels.add(new Parcel(blocks[from], records.slice(from * recordBytes, (to - from) * recordBytes)));
                from = to;
            }
        }
        return parcels;
    }

    /** Collective: gives the records that have come for each of this rank's blocks, in order of the blocks that sent them. */
    static List<List<ByteBuffer>> deliver(List<Parcel> parcels, GridBlocks blocks) {
        int[] sizes = new int[blocks.ranks().size()];
        for (Parcel parcel : parcels) {
            int peer = blocks.rankOf(parcel.block);
            sizes[peer] = Math.addExact(sizes[peer], 2 * Integer.BYTES + parcel.records.remaining());
        }
        List<ByteBuffer> outgoing =
                Arrays.stream(sizes).mapToObj(Buffer::onHost).toList();
        parcels.forEach(parcel -> outgoing.get(blocks.rankOf(parcel.block))
                .putInt(parcel.block)
                .putInt(parcel.records.remaining())
                .put(parcel.records));
        outgoing.forEach(ByteBuffer::flip);
        List<List<ByteBuffer>> received = new ArrayList<>();
        blocks.own().forEach(block -> received.add(new ArrayList<>()));
        for (ByteBuffer message : blocks.ranks().allToAll(outgoing)) {
            while (message.hasRemaining()) {
                List<ByteBuffer> ofBlock = received.get(blocks.indexOf(message.getInt()));
                int bytes = message.getInt();
                ofBlock.add(message.slice(message.position(), bytes));
                message.position(message.position() + bytes);
            }
        }
        return received;
    }
}

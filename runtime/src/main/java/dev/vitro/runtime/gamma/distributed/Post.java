package dev.vitro.runtime.gamma.distributed;

import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.terms.Terms;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;

/** Carries terms to sites, of this rank or of others. Each rank has the same number of sites. */
final class Post {
    /** About the most that a rank receives at once. */
    private static final int BYTES_AT_ONCE = 8 << 20;

    private record Parcel(int site, Batch batch) {}

    private final Communicator ranks;
    private final int sitesPerRank;
    private final int tables;
    private final List<Deque<Parcel>> byRank = new ArrayList<>();

    /** By site and table, the batch that is being filled. */
    private final Terms[] open;

    Post(Communicator ranks, int sitesPerRank, int tables) {
        this.ranks = ranks;
        this.sitesPerRank = sitesPerRank;
        this.tables = tables;
        open = new Terms[ranks.size() * sitesPerRank * tables];
        for (int rank = 0; rank < ranks.size(); rank++) {
            byRank.add(new ArrayDeque<>());
        }
    }

    void send(int site, Batch batch) {
        byRank.get(site / sitesPerRank).add(new Parcel(site, batch));
    }

    void send(int site, Batch batch, int row) {
        int slot = site * tables + batch.table();
        if (open[slot] == null || open[slot].size() == Batch.MOST_ROWS) {
            open[slot] = new Terms(batch.terms().arity());
            send(site, new Batch(batch.table(), open[slot]));
        }
        open[slot].add(batch.terms(), row);
    }

    /** Takes over what another post has been given. */
    void sendAll(Post other) {
        for (int rank = 0; rank < ranks.size(); rank++) {
            byRank.get(rank).addAll(other.byRank.get(rank));
        }
    }

    /** Collective: hands each batch, on the rank of its site, to a receiver that is told which of that rank's sites it is for. */
    void deliver(BiConsumer<Integer, Batch> receiver) {
        for (Deque<Parcel> own = byRank.get(ranks.rank()); !own.isEmpty(); ) {
            Parcel parcel = own.remove();
            receiver.accept(parcel.site % sitesPerRank, parcel.batch);
        }
        while (ranks.any(byRank.stream().anyMatch(parcels -> !parcels.isEmpty()))) {
            for (ByteBuffer message :
                    ranks.allToAll(byRank.stream().map(this::pack).toList())) {
                while (message.hasRemaining()) {
                    receiver.accept(message.getInt() % sitesPerRank, Batch.readFrom(message));
                }
            }
        }
    }

    private ByteBuffer pack(Deque<Parcel> parcels) {
        List<Parcel> taken = new ArrayList<>();
        int bytes = 0;
        while (!parcels.isEmpty() && bytes < BYTES_AT_ONCE / ranks.size()) {
            bytes += Integer.BYTES + parcels.element().batch.bytes();
            taken.add(parcels.remove());
        }
        ByteBuffer message = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
        taken.forEach(parcel -> parcel.batch.writeTo(message.putInt(parcel.site)));
        return message.flip();
    }
}

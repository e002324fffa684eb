package dev.vitro.runtime.gamma.engine;

import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.cluster.Communicator.Message;
import dev.vitro.runtime.gamma.terms.Terms;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** Carries batches of terms between ranks, in messages so small that a rank can hold one from every other. */
public final class TermChannel {
    private static final int BYTES_FROM_ALL = 16 << 20;
    private static final int BYTES_FROM_ONE = 1 << 20;

    private final Communicator ranks;
    private final int messageBytes;
    private final ByteBuffer length = Buffer.onHost(Integer.BYTES);
    private final HostMemory payload = new HostMemory();

    /** By rank, what has yet to be sent. */
    private final List<Deque<Terms>> queues = new ArrayList<>();

    private final long[] queuedBytes;

    public TermChannel(Communicator ranks) {
        this.ranks = ranks;
        messageBytes = Math.min(BYTES_FROM_ONE, BYTES_FROM_ALL / ranks.size());
        queuedBytes = new long[ranks.size()];
        while (queues.size() < ranks.size()) {
            queues.add(new ArrayDeque<>());
        }
    }

    /** Collective: empties a queue for each rank, into that rank's receiver. */
    public void allToAll(List<Deque<Terms>> byRank, Consumer<Terms> receiver) {
        for (Deque<Terms> own = byRank.get(ranks.rank()); !own.isEmpty(); ) {
            receiver.accept(own.remove());
        }
        while (ranks.any(byRank.stream().anyMatch(queue -> !queue.isEmpty()))) {
            ranks.allToAll(byRank.stream()
                            .map(queue -> pack(queue, ByteBuffer::allocate))
                            .toList())
                    .forEach(message -> unpack(message, receiver));
        }
    }

    /** Collective: empties the queue of rank 0, into every rank's receiver. */
    public void broadcast(Deque<Terms> queue, Consumer<Terms> receiver) {
        while (ranks.any(!queue.isEmpty())) {
            unpack(ranks.broadcast(pack(queue, ByteBuffer::allocate)), receiver);
        }
    }

    /** Adds to the stream that another rank reads with {@link #from}. */
    void send(int peer, Terms batch) {
        queues.get(peer).add(batch);
        queuedBytes[peer] += batch.bytes();
        if (queuedBytes[peer] >= messageBytes) {
            sendMessage(peer);
        }
    }

    /** Sends what is left of a stream, and then an empty message. */
    void end(int peer) {
        if (!queues.get(peer).isEmpty()) {
            sendMessage(peer);
        }
        sendMessage(peer);
    }

    /** The stream from a rank. Each message is asked for when it is needed, so a fast sender cannot fill this rank. */
    Iterator<Terms> from(int peer) {
        return new Iterator<>() {
            private final Deque<Terms> arrived = new ArrayDeque<>();
            private boolean ended;

            @Override
            public boolean hasNext() {
                if (arrived.isEmpty() && !ended) {
                    sendBytes(peer, length);
                    unpack(
                            receiveBytes(
                                    peer, payload.of(receiveBytes(peer, length).getInt(0))),
                            arrived::add);
                    ended = arrived.isEmpty();
                }
                return !ended;
            }

            @Override
            public Terms next() {
                hasNext();
                return arrived.remove();
            }
        };
    }

    private void sendMessage(int peer) {
        ByteBuffer message = pack(queues.get(peer), payload::of);
        queuedBytes[peer] = 0;
        receiveBytes(peer, length); // The peer's request.
        sendBytes(peer, length.putInt(0, message.remaining()));
        sendBytes(peer, message);
    }

    /** Takes one message's worth of batches from a queue. */
    private ByteBuffer pack(Deque<Terms> queue, IntFunction<ByteBuffer> allocator) {
        List<Terms> batches = new ArrayList<>();
        int bytes = 0;
        while (!queue.isEmpty() && bytes < messageBytes) {
            bytes += queue.element().bytes();
            batches.add(queue.remove());
        }
        ByteBuffer message = allocator.apply(bytes).order(ByteOrder.LITTLE_ENDIAN);
        batches.forEach(batch -> batch.writeTo(message));
        return message.flip();
    }

    private static void unpack(ByteBuffer message, Consumer<Terms> receiver) {
        while (message.hasRemaining()) {
            receiver.accept(Terms.readFrom(message));
        }
    }

    private void sendBytes(int peer, ByteBuffer bytes) {
        if (bytes.hasRemaining()) {
            ranks.start(List.of(new Message(peer, bytes)), List.of()).await();
        }
    }

    private ByteBuffer receiveBytes(int peer, ByteBuffer bytes) {
        if (bytes.hasRemaining()) {
            ranks.start(List.of(), List.of(new Message(peer, bytes))).await();
        }
        return bytes;
    }
}

package dev.vitro.runtime.gamma.engine;

import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.terms.Terms;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/**
 * Carries terms from one rank to another, a message at a time. Each waits until it is asked for, so neither rank holds
 * more than one, however far ahead the sender is.
 */
final class Courier {
    private final Communicator ranks;
    private final ByteBuffer length = Buffer.onHost(Integer.BYTES);
    private final HostMemory payload = new HostMemory();

    Courier(Communicator ranks) {
        this.ranks = ranks;
    }

    /** An empty list ends the messages to that rank. */
    void send(int peer, List<Terms> batches) {
        int bytes = batches.stream().mapToInt(Terms::bytes).sum();
        ByteBuffer message = payload.of(bytes);
        batches.forEach(batch -> batch.writeTo(message));
        take(peer, length);
        give(peer, length.putInt(0, bytes));
        give(peer, message.flip());
    }

    /** The batches of all the messages from a rank, each fetched when it is needed. */
    Iterator<Terms> from(int peer) {
        return new Iterator<>() {
            private final Deque<Terms> arrived = new ArrayDeque<>();
            private boolean ended;

            @Override
            public boolean hasNext() {
                if (arrived.isEmpty() && !ended) {
                    give(peer, length);
                    ByteBuffer message =
                            take(peer, payload.of(take(peer, length).getInt(0)));
                    while (message.hasRemaining()) {
                        arrived.add(Terms.readFrom(message));
                    }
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

    private void give(int peer, ByteBuffer bytes) {
        if (bytes.hasRemaining()) {
            ranks.start(List.of(new Communicator.Message(peer, bytes)), List.of())
                    .await();
        }
    }

    private ByteBuffer take(int peer, ByteBuffer bytes) {
        if (bytes.hasRemaining()) {
            ranks.start(List.of(), List.of(new Communicator.Message(peer, bytes)))
                    .await();
        }
        return bytes;
    }
}

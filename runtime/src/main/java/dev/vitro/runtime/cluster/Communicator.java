package dev.vitro.runtime.cluster;

import dev.vitro.runtime.opencl.Buffer;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * The processes of one job, as one of them sees them. A collective method must be called by every rank, in the same
 * order, and only on the thread that joined the job. Any call that waits throws {@link JobFailure} if another rank has
 * failed. Buffers that are given out are little-endian; those that are taken keep their positions.
 */
public interface Communicator {
    /** A process that no launcher has started. */
    Communicator ALONE = new Alone();

    /** What remains of a direct buffer, on its way to or from another rank. */
    record Message(int peer, ByteBuffer bytes) {}

    /** Messages in flight, whose buffers must be left alone until they have arrived. */
    interface Pending {
        void await();
    }

    enum Reduction {
        SUM,
        MIN,
        MAX
    }

    int rank();

    int size();

    /** The rank among those on this machine. */
    int localRank();

    /** The number of ranks on this machine. */
    int localSize();

    /** Starts messages whose sizes both ends know. Those between two ranks are paired in order. Not collective. */
    Pending start(List<Message> sends, List<Message> receives);

    /** Collective: gives each rank a buffer of any size, and returns what each rank gave this one. */
    List<ByteBuffer> allToAll(List<ByteBuffer> outgoing);

    /** Collective: the buffer of rank 0. What the other ranks pass is ignored. */
    ByteBuffer broadcast(ByteBuffer bytes);

    /** Collective: the ranks' values reduced, position by position. */
    long[] reduce(Reduction reduction, long... values);

    /** Opens an existing file, of which each rank reads or writes its own bytes. Not collective. */
    SharedFile open(Path file, SharedFile.Use use);

    /**
     * Ends the job after a failure on this rank. Of the messages of all the ranks that fail, one is printed.
     *
     * @return the exit code that came with that message
     */
    int fail(int exitCode, String message, PrintStream err);

    /** Leaves the job, once nothing is left to do or to print. */
    void leave();

    /** Kills every rank. */
    void abort();

    /** Whether this is the rank that reads standard input, prints, and writes what only one rank should. */
    default boolean isFirst() {
        return rank() == 0;
    }

    /** Collective: every rank's buffer, in order. */
    default List<ByteBuffer> allGather(ByteBuffer own) {
        return allToAll(Collections.nCopies(size(), own));
    }

    /** Collective. */
    default long sum(long value) {
        return reduce(Reduction.SUM, value)[0];
    }

    /** Collective. */
    default long min(long value) {
        return reduce(Reduction.MIN, value)[0];
    }

    /** Collective. */
    default long max(long value) {
        return reduce(Reduction.MAX, value)[0];
    }

    /** Collective: whether something holds on any rank. */
    default boolean any(boolean holds) {
        return max(holds ? 1 : 0) == 1;
    }

    /** Collective: waits for every rank. */
    default void barrier() {
        sum(0);
    }

    /** Collective: a text that only rank 0 works out. */
    default String fromFirst(Supplier<String> text) {
        return StandardCharsets.UTF_8
                .decode(broadcast(StandardCharsets.UTF_8.encode(isFirst() ? text.get() : "")))
                .toString();
    }

    /**
     * Collective: folds direct buffers of one size into one, in a tree that is the same in every run.
     *
     * @param merge folds the second buffer, which is of later ranks, into the first
     */
    default ByteBuffer combine(ByteBuffer own, BiConsumer<ByteBuffer, ByteBuffer> merge) {
        for (int distance = 1; distance < size(); distance *= 2) {
            if ((rank() & distance) != 0) {
                start(List.of(new Message(rank() - distance, own)), List.of()).await();
                break;
            }
            if (rank() + distance < size()) {
                ByteBuffer later = Buffer.onHost(own.remaining());
                start(List.of(), List.of(new Message(rank() + distance, later))).await();
                merge.accept(own, later);
            }
        }
        return broadcast(own);
    }

    /** Collective: on rank 0, every rank's buffer in order; elsewhere, none. */
    default List<ByteBuffer> gather(ByteBuffer own) {
        List<ByteBuffer> outgoing = new ArrayList<>(Collections.nCopies(size(), ByteBuffer.allocate(0)));
        outgoing.set(0, own);
        List<ByteBuffer> all = allToAll(outgoing);
        return isFirst() ? all : List.of();
    }
}

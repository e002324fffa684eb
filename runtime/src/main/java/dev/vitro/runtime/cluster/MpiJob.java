package dev.vitro.runtime.cluster;

import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.GrantedCores;
import dev.vitro.runtime.opencl.HostMemory;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A job of several MPI ranks. No call blocks inside the library: each wait polls, and so notices a failure elsewhere. A
 * rank that fails tells rank 0, which closes its files, prints the first message and tells all the others.
 */
final class MpiJob implements Communicator {
    private static final int DATA = 0;
    private static final int ALL_TO_ALL = 1;
    private static final int FAILURE = 2;
    private static final int LONGEST_MESSAGE = 1 << 16;

    /** A wait spins for this long, and then sleeps so that other ranks can use the core. */
    private static final long SPIN_NANOS = 2_000_000;

    private static final long SLEEP_NANOS = 50_000;
    private static final int SECONDS_FOR_FIRST_RANK = 10;
    private static final int SECONDS_TO_LEAVE = 3;

    private final Mpi mpi;
    private final int rank;
    private final int size;
    private final int localRank;
    private final int localSize;

    /** The library may still use these buffers, even once a failure has abandoned their messages. */
    private final Set<Requests> unfinished = new HashSet<>();

    private final HostMemory scratch = new HostMemory();
    private Optional<JobFailure> failure = Optional.empty();

    /** Collective. It divides the machine's cores, so it must come before the OpenCL drivers are loaded. */
    MpiJob(Mpi mpi) {
        this.mpi = mpi;
        rank = mpi.rank(mpi.world);
        size = mpi.size(mpi.world);
        long machine = mpi.machine();
        localRank = mpi.rank(machine);
        localSize = mpi.size(machine);
        GrantedCores.shareAmong(
                localSize, mpi.union(machine, GrantedCores.affinity()).cardinality());
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int localRank() {
        return localRank;
    }

    @Override
    public int localSize() {
        return localSize;
    }

    @Override
    public Pending start(List<Message> sends, List<Message> receives) {
        return start(sends, receives, DATA);
    }

    @Override
    public List<ByteBuffer> allToAll(List<ByteBuffer> outgoing) {
        int half = size * Long.BYTES;
        ByteBuffer sizes = scratch.of(2 * half);
        for (int peer = 0; peer < size; peer++) {
            sizes.putLong(peer * Long.BYTES, outgoing.get(peer).remaining());
        }
        Requests counting = new Requests();
        long at = counting.hold(sizes);
        Mpi.check(Mpi.mpiIalltoall(at, 1, mpi.longs, at + half, 1, mpi.longs, mpi.world, counting.next()));
        counting.await();

        List<ByteBuffer> incoming = new ArrayList<>();
        List<Message> sends = new ArrayList<>();
        List<Message> receives = new ArrayList<>();
        for (int peer = 0; peer < size; peer++) {
            if (peer == rank()) {
                incoming.add(outgoing.get(peer).slice().order(ByteOrder.LITTLE_ENDIAN));
                continue;
            }
            incoming.add(Buffer.onHost((int) sizes.getLong(half + peer * Long.BYTES)));
            if (incoming.get(peer).hasRemaining()) {
                receives.add(new Message(peer, incoming.get(peer)));
            }
            if (outgoing.get(peer).hasRemaining()) {
                sends.add(new Message(peer, direct(outgoing.get(peer))));
            }
        }
        start(sends, receives, ALL_TO_ALL).await();
        return incoming;
    }

    @Override
    public ByteBuffer broadcast(ByteBuffer bytes) {
        int length = (int) max(isFirst() ? bytes.remaining() : 0);
        ByteBuffer shared = isFirst() ? direct(bytes) : Buffer.onHost(length);
        Requests requests = new Requests();
        Mpi.check(Mpi.mpiIbcast(requests.hold(shared), length, mpi.bytes, 0, mpi.world, requests.next()));
        requests.await();
        return shared;
    }

    @Override
    public long[] reduce(Reduction reduction, long... values) {
        int half = values.length * Long.BYTES;
        ByteBuffer both = scratch.of(2 * half);
        both.asLongBuffer().put(values);
        Requests requests = new Requests();
        long at = requests.hold(both);
        Mpi.check(Mpi.mpiIallreduce(
                at, at + half, values.length, mpi.longs, mpi.operation(reduction), mpi.world, requests.next()));
        requests.await();
        long[] reduced = new long[values.length];
        both.asLongBuffer().get(values.length, reduced);
        return reduced;
    }

    @Override
    public SharedFile open(Path file, SharedFile.Use use) {
        return new MpiFile(mpi, file, use, scratch);
    }

    @Override
    public int fail(int exitCode, String message, PrintStream err) {
        if (isFirst()) {
            err.println(message);
            failure = Optional.of(new JobFailure(exitCode, message));
            for (int peer = 1; peer < size; peer++) {
                sendFailure(peer, exitCode, "");
            }
        } else if (failure.isEmpty()) {
            sendFailure(0, exitCode, message);
            // Later ranks wait longer, so that if rank 0 is stuck only one of them prints in its place.
            long timeout = SECONDS_FOR_FIRST_RANK + Math.min(rank(), SECONDS_FOR_FIRST_RANK);
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(timeout);
            while (failure.isEmpty() && System.nanoTime() < deadline) {
                LockSupport.parkNanos(SLEEP_NANOS);
                pollForFailure();
            }
            if (failure.isEmpty()) {
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8)
                        .println(message);
                Mpi.mpiAbort(mpi.world, exitCode);
            }
        }
        return failure.map(JobFailure::exitCode).orElse(exitCode);
    }

    @Override
    public void leave() {
        // After a failure the library may wait for messages that will never come.
        failure.ifPresent(cause -> CompletableFuture.delayedExecutor(SECONDS_TO_LEAVE, TimeUnit.SECONDS)
                .execute(() -> Runtime.getRuntime().halt(cause.exitCode())));
        int result = Mpi.mpiFinalize();
        if (result != 0 && failure.isEmpty()) {
            // Every file is whole by now, and no MPI call may explain the code any more.
            System.err.println("warning: MPI_Finalize failed with code " + result);
        }
    }

    @Override
    public void abort() {
        Mpi.mpiAbort(mpi.world, 1);
    }

    private Requests start(List<Message> sends, List<Message> receives, int tag) {
        Requests requests = new Requests();
        for (Message each : receives) {
            long at = requests.hold(each.bytes());
            Mpi.check(Mpi.mpiIrecv(
                    at, each.bytes().remaining(), mpi.bytes, each.peer(), tag, mpi.world, requests.next()));
        }
        for (Message each : sends) {
            long at = requests.hold(each.bytes());
            Mpi.check(Mpi.mpiIsend(
                    at, each.bytes().remaining(), mpi.bytes, each.peer(), tag, mpi.world, requests.next()));
        }
        return requests;
    }

    private void sendFailure(int peer, int exitCode, String message) {
        byte[] text = message.getBytes(StandardCharsets.UTF_8);
        int length = Math.min(text.length, LONGEST_MESSAGE);
        ByteBuffer notice = Buffer.onHost(2 * Integer.BYTES + length)
                .putInt(exitCode)
                .putInt(length)
                .put(text, 0, length);
        start(List.of(new Message(peer, notice.flip())), List.of(), FAILURE);
    }

    private void pollForFailure() {
        int[] found = new int[1];
        Mpi.check(Mpi.mpiIprobe(mpi.anySource, FAILURE, mpi.world, found, mpi.ignoreStatus));
        if (found[0] != 0) {
            ByteBuffer notice = Buffer.onHost(2 * Integer.BYTES + LONGEST_MESSAGE);
            Mpi.check(Mpi.mpiRecv(
                    Mpi.address(notice),
                    notice.capacity(),
                    mpi.bytes,
                    mpi.anySource,
                    FAILURE,
                    mpi.world,
                    mpi.ignoreStatus));
            int exitCode = notice.getInt();
            byte[] text = new byte[notice.getInt()];
            notice.get(text);
            failure = Optional.of(new JobFailure(exitCode, new String(text, StandardCharsets.UTF_8)));
        }
    }

    private static ByteBuffer direct(ByteBuffer bytes) {
        return bytes.isDirect()
                ? bytes.slice().order(ByteOrder.LITTLE_ENDIAN)
                : Buffer.onHost(bytes.remaining()).put(bytes.duplicate()).flip();
    }

    /** Operations that have been started. */
    private final class Requests implements Pending {
        private final List<long[]> handles = new ArrayList<>();
        private final List<ByteBuffer> buffers = new ArrayList<>();

        Requests() {
            unfinished.add(this);
        }

        long hold(ByteBuffer buffer) {
            buffers.add(buffer);
            return Mpi.address(buffer);
        }

        long[] next() {
            handles.add(new long[1]);
            return handles.get(handles.size() - 1);
        }

        @Override
        public void await() {
            long started = System.nanoTime();
            int[] done = new int[1];
            for (long[] handle : handles) {
                for (test(handle, done); done[0] == 0; test(handle, done)) {
                    if (System.nanoTime() - started < SPIN_NANOS) {
                        Thread.yield();
                    } else {
                        pollForFailure();
                        LockSupport.parkNanos(SLEEP_NANOS);
                    }
                }
            }
            handles.clear();
            unfinished.remove(this);
        }

        private void test(long[] handle, int[] done) {
            if (failure.isPresent()) {
                throw failure.get();
            }
            Mpi.check(Mpi.mpiTest(handle, done, mpi.ignoreStatus));
        }
    }
}

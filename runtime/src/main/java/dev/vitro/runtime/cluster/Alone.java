package dev.vitro.runtime.cluster;

import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;

/** The job of one process. */
final class Alone implements Communicator {
    @Override
    public int rank() {
        return 0;
    }

    @Override
    public int size() {
        return 1;
    }

    @Override
    public int localRank() {
        return 0;
    }

    @Override
    public int localSize() {
        return 1;
    }

    @Override
    public Pending start(List<Message> sends, List<Message> receives) {
        if (!sends.isEmpty() || !receives.isEmpty()) {
            throw new IllegalArgumentException("there is no other rank");
        }
        return () -> {};
    }

    @Override
    public List<ByteBuffer> allToAll(List<ByteBuffer> outgoing) {
        return List.of(broadcast(outgoing.get(0)));
    }

    @Override
    public ByteBuffer broadcast(ByteBuffer bytes) {
        return bytes.slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public long[] reduce(Reduction reduction, long... values) {
        return values.clone();
    }

    @Override
    public SharedFile open(Path file, SharedFile.Use use) {
        return new PlainFile(file, use);
    }

    @Override
    public int fail(int exitCode, String message, PrintStream err) {
        err.println(message);
        return exitCode;
    }

    @Override
    public void leave() {
        // Nobody waits for this process.
    }

    @Override
    public void abort() {
        // There is no other process to kill.
    }
}

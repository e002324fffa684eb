package dev.vitro.runtime.cluster;

import dev.vitro.runtime.format.FileErrors;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** A shared file through MPI-IO. Each rank opens it alone, so that a rank that fails leaves none waiting in it. */
final class MpiFile implements SharedFile {
    private static final int WRITE_ONLY = 4;
    private static final int STATUS_LONGS = 8;

    private final Mpi mpi;
    private final Path path;
    private final long[] file = new long[1];

    MpiFile(Mpi mpi, Path path) {
        this.mpi = mpi;
        this.path = path;
        String name = path.toString();
        // MPICH takes what precedes a colon for the kind of file system.
        check(Mpi.mpiFileOpen(
                mpi.self, !mpi.isOpenMpi && name.contains(":") ? "ufs:" + name : name, WRITE_ONLY, mpi.noInfo, file));
    }

    @Override
    public void write(long position, ByteBuffer bytes) {
        long[] status = new long[STATUS_LONGS];
        int[] written = new int[1];
        check(Mpi.mpiFileWriteAt(file[0], position, Mpi.address(bytes), bytes.remaining(), mpi.bytes, status));
        check(Mpi.mpiGetCount(status, mpi.bytes, written));
        Reference.reachabilityFence(bytes);
        // Open MPI reports a failed write only as a short one.
        if (written[0] != bytes.remaining()) {
            throw FileErrors.writing(path, new IOException("only a part was written; is the disk full?"));
        }
    }

    @Override
    public void sync() {
        check(Mpi.mpiFileSync(file[0]));
    }

    @Override
    public void close() {
        check(Mpi.mpiFileClose(file));
    }

    private void check(int result) {
        if (result != 0) {
            throw FileErrors.writing(path, new IOException(Mpi.explain(result)));
        }
    }
}

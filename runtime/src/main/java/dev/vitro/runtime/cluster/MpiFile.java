package dev.vitro.runtime.cluster;

import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.opencl.HostMemory;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** A shared file through MPI-IO. Each rank opens it alone, so that a rank that fails leaves none waiting in it. */
final class MpiFile implements SharedFile {
    private static final int READ_ONLY = 2;
    private static final int WRITE_ONLY = 4;
    private static final int STATUS_LONGS = 8;

    private final Mpi mpi;
    private final Path path;
    private final Use use;
    private final HostMemory scratch;
    private final long[] file = new long[1];

    MpiFile(Mpi mpi, Path path, Use use, HostMemory scratch) {
        this.use = use;
        this.scratch = scratch;
        this.mpi = mpi;
        this.path = path;
        String name = path.toString();
        // MPICH takes what precedes a colon for the kind of file system.
        check(Mpi.mpiFileOpen(
                mpi.self,
                !mpi.isOpenMpi && name.contains(":") ? "ufs:" + name : name,
                use == Use.READ ? READ_ONLY : WRITE_ONLY,
                mpi.noInfo,
                file));
    }

    @Override
    public boolean read(long position, ByteBuffer into) {
        ByteBuffer direct = into.isDirect() ? into : scratch.of(into.remaining());
        long[] status = new long[STATUS_LONGS];
        check(Mpi.mpiFileReadAt(file[0], position, Mpi.address(direct), direct.remaining(), mpi.bytes, status));
        if (direct != into) {
            into.put(into.position(), direct, 0, direct.remaining());
        }
        return isWhole(status, direct);
    }

    @Override
    public void write(long position, ByteBuffer bytes) {
        long[] status = new long[STATUS_LONGS];
        check(Mpi.mpiFileWriteAt(file[0], position, Mpi.address(bytes), bytes.remaining(), mpi.bytes, status));
        // Open MPI reports a failed write only as a short one.
        if (!isWhole(status, bytes)) {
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

    private boolean isWhole(long[] status, ByteBuffer bytes) {
        int[] moved = new int[1];
        check(Mpi.mpiGetCount(status, mpi.bytes, moved));
        Reference.reachabilityFence(bytes);
        return moved[0] == bytes.remaining();
    }

    private void check(int result) {
        if (result != 0) {
            throw use.failure(path, new IOException(Mpi.explain(result)));
        }
    }
}

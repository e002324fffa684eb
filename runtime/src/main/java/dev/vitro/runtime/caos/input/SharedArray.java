package dev.vitro.runtime.caos.input;

import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.cluster.SharedFile;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.NpyReader;
import dev.vitro.runtime.opencl.HostMemory;
import java.io.EOFException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** The elements of a {@code .npy} file in the order in which they lie there, read through MPI-IO in large requests. */
final class SharedArray implements DenseValues.Numbers, AutoCloseable {
    private static final int REQUEST_BYTES = 4 << 20;

    private final Path path;
    private final NpyReader array;
    private final SharedFile file;
    private final HostMemory memory = new HostMemory();
    private ByteBuffer fetched = ByteBuffer.allocate(0);
    private long firstFetched;

    SharedArray(Path path, NpyReader array, Communicator ranks) {
        this.path = path;
        this.array = array;
        file = ranks.open(path, SharedFile.Use.READ);
    }

    @Override
    public void read(long first, double[] into, int count) {
        int size = array.type().bytes();
        if (first < firstFetched || first + count > firstFetched + fetched.capacity() / size) {
            firstFetched = first;
            fetched = memory.of((int) Math.min(REQUEST_BYTES, (array.elements() - first) * size));
            if (!file.read(array.start() + first * size, fetched)) {
                throw FileErrors.reading(path, new EOFException());
            }
        }
        ByteBuffer elements = fetched.slice((int) (first - firstFetched) * size, count * size);
        array.type().decode(elements.order(array.order()), into, count);
    }

    @Override
    public void close() {
        file.close();
    }
}

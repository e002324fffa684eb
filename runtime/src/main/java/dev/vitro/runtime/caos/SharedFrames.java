package dev.vitro.runtime.caos;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.cluster.SharedFile;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The arrays of a snapshot, into which each rank writes its own blocks. Rank 0 has made them, and commits the frames. */
final class SharedFrames implements AutoCloseable {
    private final Observer.Snapshot snapshot;
    private final Box grid;
    private final List<SharedFile> arrays = new ArrayList<>();
    private ByteBuffer values = Buffer.onHost(0);

    SharedFrames(Path folder, Observer.Snapshot snapshot, Setup setup, Communicator ranks) {
        this.snapshot = snapshot;
        grid = Box.whole(setup.extents());
        for (Observer.Entry entry : snapshot.entries()) {
            arrays.add(ranks.open(SnapshotIndex.arrayIn(folder, entry.name())));
        }
    }

    /** Writes this rank's cells of a frame, which starts in each entry's array at the byte given for it. */
    void write(Engine engine, long[] starts) {
        engine.prepare(snapshot);
        for (int i = 0; i < arrays.size(); i++) {
            Observer.Entry entry = snapshot.entries().get(i);
            int size = entry.value().type().bytes();
            for (Box block : engine.held(grid)) {
                for (Box slab : block.slabs(BackgroundWriter.LARGEST_BUFFER / size)) {
                    int bytes = (int) slab.cells() * size;
                    values = values.capacity() < bytes ? Buffer.onHost(bytes) : values.clear();
                    engine.read(entry, slab, values);
                    int done = 0;
                    for (Box run : slab.runsIn(grid)) {
                        int length = (int) run.cells() * size;
                        arrays.get(i).write(starts[i] + grid.cellsBefore(run) * size, values.slice(done, length));
                        done += length;
                    }
                }
            }
        }
    }

    void sync() {
        arrays.forEach(SharedFile::sync);
    }

    @Override
    public void close() {
        arrays.forEach(SharedFile::close);
    }
}

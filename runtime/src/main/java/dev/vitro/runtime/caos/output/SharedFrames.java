package dev.vitro.runtime.caos.output;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.Stripes;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.cluster.SharedFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The arrays of a snapshot, of which each rank writes its stripes. Rank 0 has made them, and commits the frames. */
final class SharedFrames implements AutoCloseable {
    private final Observer.Snapshot snapshot;
    private final Box grid;
    private final List<SharedFile> arrays = new ArrayList<>();

    /** Collective. Only rank 0 has a writer. */
    SharedFrames(SnapshotWriter writer, Observer.Snapshot snapshot, Setup setup, Communicator ranks) {
        this.snapshot = snapshot;
        grid = Box.whole(setup.extents());
        for (int i = 0; i < snapshot.entries().size(); i++) {
            int entry = i;
            arrays.add(ranks.open(
                    Path.of(ranks.fromFirst(() -> writer.pathOf(entry).toString())), SharedFile.Use.WRITE));
        }
    }

    /** Collective: writes a frame, which starts in each entry's array at the byte given for it. */
    void write(Engine engine, Stripes stripes, long[] starts) {
        engine.prepare(snapshot);
        for (int i = 0; i < arrays.size(); i++) {
            Observer.Entry entry = snapshot.entries().get(i);
            SharedFile array = arrays.get(i);
            long start = starts[i];
            stripes.write(
                    entry.value().type().bytes(),
                    cells -> engine.read(entry, cells.box(), cells.bytes()),
                    stripe -> array.write(
                            start + grid.cellsBefore(stripe.box()) * stripe.size(),
                            stripe.bytes().clear()));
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

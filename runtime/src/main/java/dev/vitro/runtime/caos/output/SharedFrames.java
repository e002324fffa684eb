package dev.vitro.runtime.caos.output;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.GridArray;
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
    private final List<GridArray> stored;
    private final Box grid;
    private final List<SharedFile> arrays = new ArrayList<>();

    /** Collective. Only rank 0 has a writer. */
    SharedFrames(SnapshotWriter writer, Observer.Snapshot snapshot, Setup setup, Communicator ranks) {
        List<Observer.Entry> read = new ArrayList<>(snapshot.entries());
        setup.program().appearance().show().ifPresent(show -> read.add(show.entry()));
        this.snapshot = new Observer.Snapshot(snapshot.name(), snapshot.when(), read, snapshot.span());
        stored = GridArray.withShow(GridArray.entriesOf(snapshot), setup.program());
        grid = Box.whole(setup.extents());
        for (int i = 0; i < stored.size(); i++) {
            int entry = i;
            arrays.add(ranks.open(
                    Path.of(ranks.fromFirst(() -> writer.pathOf(entry).toString())), SharedFile.Use.WRITE));
        }
    }

    /** Collective: writes a frame, which starts in each entry's array at the byte given for it. */
    void write(Engine engine, Stripes stripes, long[] starts) {
        engine.prepare(snapshot);
        for (int i = 0; i < arrays.size(); i++) {
            GridArray entry = stored.get(i);
            SharedFile array = arrays.get(i);
            long start = starts[i];
            stripes.write(
                    entry.type().bytes(),
                    cells -> entry.reader().read(engine, cells.box(), cells.bytes()),
                    stripe -> array.write(
                            start + grid.cellsBefore(stripe.box()) * stripe.size(),
                            stripe.bytes().clear()));
        }
    }

    int arrays() {
        return arrays.size();
    }

    void sync() {
        arrays.forEach(SharedFile::sync);
    }

    @Override
    public void close() {
        arrays.forEach(SharedFile::close);
    }
}

package dev.vitro.runtime.caos;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.NpyType;
import dev.vitro.runtime.format.NpyWriter;
import dev.vitro.runtime.opencl.Buffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Writes the folder of an {@code observeall}. A frame becomes part of its arrays only when all of it is there. */
final class SnapshotWriter implements AutoCloseable {
    private final Observer.Snapshot snapshot;
    private final Box grid;
    private final BackgroundWriter background;
    private final List<NpyWriter> arrays = new ArrayList<>();
    private final NpyWriter timesteps;

    SnapshotWriter(Path folder, Observer.Snapshot snapshot, Setup setup, BackgroundWriter background, boolean extend) {
        this.snapshot = snapshot;
        this.background = background;
        grid = Box.whole(setup.extents());
        FileErrors.requireWritable(SnapshotIndex.fileIn(folder));
        try {
            if (!extend) {
                for (Path earlier : replacedIn(folder, snapshot)) {
                    Files.deleteIfExists(earlier);
                }
                SnapshotIndex.write(folder, snapshot, setup);
            }
        } catch (IOException e) {
            throw FileErrors.writing(folder, e);
        }
        List<Integer> frameShape = new ArrayList<>(setup.extents());
        Collections.reverse(frameShape);
        for (Observer.Entry entry : snapshot.entries()) {
            arrays.add(new NpyWriter(
                    SnapshotIndex.arrayIn(folder, entry.name()),
                    Encoding.npyType(entry.value().type()),
                    frameShape,
                    extend));
        }
        timesteps = new NpyWriter(SnapshotIndex.timestepsIn(folder), NpyType.INT64, List.of(), extend);
    }

    /** The new snapshot's files, and those of an earlier one, whose other entries would pass for this run's. */
    static List<Path> replacedIn(Path folder, Observer.Snapshot snapshot) {
        List<Path> files = new ArrayList<>(List.of(SnapshotIndex.fileIn(folder), SnapshotIndex.timestepsIn(folder)));
        snapshot.entries().forEach(entry -> files.add(SnapshotIndex.arrayIn(folder, entry.name())));
        try {
            if (Files.exists(SnapshotIndex.fileIn(folder))) {
                SnapshotIndex.read(folder)
                        .entries()
                        .forEach(entry -> files.add(SnapshotIndex.arrayIn(folder, entry.name())));
            }
        } catch (VitroException unreadableIndex) {
            return files;
        }
        return files;
    }

    void addFrame(Engine engine) {
        for (int i = 0; i < arrays.size(); i++) {
            Observer.Entry entry = snapshot.entries().get(i);
            int size = entry.value().type().bytes();
            for (Box slab : grid.slabs(BackgroundWriter.LARGEST_BUFFER / size)) {
                background.submit(
                        (int) slab.cells() * size, buffer -> engine.read(entry, slab, buffer), arrays.get(i)::append);
            }
        }
        background.submit(Long.BYTES, buffer -> buffer.putLong(engine.timestep()), this::commitFrame);
    }

    /** The byte at which the next frame starts in each entry's array. */
    long[] ends() {
        return arrays.stream().mapToLong(NpyWriter::end).toArray();
    }

    /** Commits a frame that the ranks have written at the arrays' {@link #ends}. */
    void addSharedFrame(int timestep) {
        arrays.forEach(NpyWriter::skipItem);
        commitFrame(Buffer.onHost(Long.BYTES).putLong(0, timestep));
    }

    /** Only once the background writer is done. */
    @Override
    public void close() {
        arrays.forEach(NpyWriter::close);
        timesteps.close();
    }

    /** The time steps go last: their number says how many frames every array has. */
    private void commitFrame(ByteBuffer timestep) {
        timesteps.append(timestep);
        arrays.forEach(NpyWriter::commit);
        timesteps.commit();
    }
}

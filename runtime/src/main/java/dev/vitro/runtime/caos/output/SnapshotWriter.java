package dev.vitro.runtime.caos.output;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.GridArray;
import dev.vitro.runtime.caos.engine.Encoding;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.snapshot.SnapshotIndex;
import dev.vitro.runtime.format.AtomicFile;
import dev.vitro.runtime.format.NpyType;
import dev.vitro.runtime.format.NpyWriter;
import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.PathLock;
import dev.vitro.runtime.format.StagedFiles;
import dev.vitro.runtime.format.gis.Georeference;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes a snapshot's folder. A frame becomes part of its arrays only when all of it is there. */
public final class SnapshotWriter implements AutoCloseable {
    private final List<GridArray> stored;
    private final Box grid;
    private final BackgroundWriter background;
    private final List<NpyWriter> arrays = new ArrayList<>();
    private final List<Path> paths = new ArrayList<>();
    private final Optional<NpyWriter> census;
    private final Optional<NpyWriter> globals;
    private final NpyWriter timesteps;

    /** What a frame holds besides its cells: a row of {@link SnapshotIndex#censusIn}, and the globals. */
    record Summary(List<Long> census, List<Value> globals) {
        /** Collective. */
        static Summary of(Engine engine, Setup setup) {
            List<Long> row = new ArrayList<>();
            if (!setup.program().kinds().isEmpty()) {
                Engine.Census census = engine.census();
                row.add(census.nextIdentity());
                row.addAll(census.counts());
            }
            return new Summary(row, engine.globals());
        }
    }

    /**
     * @param extend whether to add to the files, which stand as they did at a checkpoint
     */
    SnapshotWriter(
            Path folder,
            List<GridArray> entries,
            List<SnapshotIndex.AgentTable> agents,
            Setup setup,
            Optional<Georeference> georeference,
            StagedFiles files,
            BackgroundWriter background,
            boolean extend) {
        stored = GridArray.withShow(entries, setup.program());
        this.background = background;
        grid = Box.whole(setup.extents());
        List<Integer> frameShape = new ArrayList<>(setup.extents());
        Collections.reverse(frameShape);
        for (GridArray entry : stored) {
            Path path = files.place(SnapshotIndex.arrayIn(folder, entry.name()));
            paths.add(path);
            arrays.add(new NpyWriter(path, Encoding.npyType(entry.type()), frameShape, extend));
        }
        int kinds = setup.program().kinds().size();
        census = Optional.of(SnapshotIndex.censusIn(folder))
                .filter(file -> kinds > 0 && (!extend || Files.exists(file)))
                .map(file -> new NpyWriter(files.place(file), NpyType.INT64, List.of(1 + kinds), extend));
        int values = setup.program().globalValues();
        globals = Optional.of(SnapshotIndex.globalsIn(folder))
                .filter(file -> values > 0)
                .map(file -> new NpyWriter(files.place(file), NpyType.FLOAT64, List.of(values), extend));
        timesteps = new NpyWriter(files.place(SnapshotIndex.timestepsIn(folder)), NpyType.INT64, List.of(), extend);
        // Last, as the index is what makes the folder a snapshot.
        if (!extend) {
            AtomicFile.write(
                    files.place(SnapshotIndex.fileIn(folder)),
                    out -> SnapshotIndex.write(out, entries, agents, setup, georeference));
        }
    }

    /** Writes some arrays of an engine as a snapshot of one frame. */
    public static void save(
            Path folder, List<GridArray> entries, Setup setup, Optional<Georeference> georeference, Engine engine) {
        BackgroundWriter background = new BackgroundWriter();
        PathLock lock = PathLock.onFolder(folder);
        try (lock;
                StagedFiles files = new StagedFiles(replacedIn(folder, entries))) {
            // The background closes first, as the writer needs it to be done.
            try (SnapshotWriter writer = new SnapshotWriter(
                            folder, entries, List.of(), setup, georeference, files, background, false);
                    background) {
                writer.addFrame(engine, Summary.of(engine, setup));
            }
            files.commit();
        }
    }

    /** The files that a snapshot may have. The two that say what the others hold come first. */
    static List<Path> filesIn(Path folder, List<GridArray> entries) {
        List<Path> files = new ArrayList<>(List.of(
                SnapshotIndex.fileIn(folder),
                SnapshotIndex.timestepsIn(folder),
                SnapshotIndex.censusIn(folder),
                SnapshotIndex.globalsIn(folder)));
        entries.forEach(entry -> files.add(SnapshotIndex.arrayIn(folder, entry.name())));
        files.add(SnapshotIndex.arrayIn(folder, GridArray.SHOW));
        return files;
    }

    /** With those of an earlier snapshot, whose other entries would pass for this run's. */
    static List<Path> replacedIn(Path folder, List<GridArray> entries) {
        List<Path> files = filesIn(folder, entries);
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

    void addFrame(Engine engine, Summary summary) {
        for (int i = 0; i < arrays.size(); i++) {
            GridArray entry = stored.get(i);
            int size = entry.type().bytes();
            for (Box slab : grid.slabs(BackgroundWriter.LARGEST_BUFFER / size)) {
                background.submit(
                        (int) slab.cells() * size,
                        buffer -> entry.reader().read(engine, slab, buffer),
                        arrays.get(i)::append);
            }
        }
        background.submit(
                Long.BYTES, buffer -> buffer.putLong(engine.timestep()), timestep -> commitFrame(timestep, summary));
    }

    /** Where an entry's array was opened, for the other ranks. */
    Path pathOf(int entry) {
        return paths.get(entry);
    }

    /** The byte at which the next frame starts in each entry's array. */
    long[] ends() {
        return arrays.stream().mapToLong(NpyWriter::end).toArray();
    }

    /** Commits a frame that the ranks have written at the arrays' {@link #ends}. */
    void addSharedFrame(int timestep, Summary summary) {
        arrays.forEach(NpyWriter::skipItem);
        commitFrame(new Packer().number(timestep).bytes(), summary);
    }

    /** Only once the background writer is done. */
    @Override
    public void close() {
        arrays.forEach(NpyWriter::close);
        census.ifPresent(NpyWriter::close);
        globals.ifPresent(NpyWriter::close);
        timesteps.close();
    }

    /** The time steps go last: their number says how many frames every array has. */
    private void commitFrame(ByteBuffer timestep, Summary summary) {
        timesteps.append(timestep);
        census.ifPresent(array -> commitRow(array, summary.census.stream()));
        globals.ifPresent(array ->
                commitRow(array, summary.globals.stream().map(value -> Double.doubleToLongBits(value.asDouble()))));
        arrays.forEach(NpyWriter::commit);
        timesteps.commit();
    }

    private static void commitRow(NpyWriter array, Stream<Long> words) {
        Packer row = new Packer();
        words.forEach(row::number);
        array.append(row.bytes());
        array.commit();
    }
}

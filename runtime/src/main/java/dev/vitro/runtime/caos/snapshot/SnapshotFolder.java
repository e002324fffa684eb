package dev.vitro.runtime.caos.snapshot;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.GridArray;
import dev.vitro.runtime.caos.engine.Spelling;
import dev.vitro.runtime.caos.picture.AgentMarks;
import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.caos.picture.Cells;
import dev.vitro.runtime.caos.picture.Swatch;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.NpyReader;
import dev.vitro.runtime.format.NpyType;
import dev.vitro.runtime.format.gis.Georeference;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads any frame of the folder that an {@code observeall} wrote. */
public final class SnapshotFolder implements AutoCloseable {
    private final Path folder;
    private final SnapshotIndex index;
    private final Axes axes;
    private final List<SnapshotIndex.Entry> stored;
    private final long[] timesteps;
    private final List<NpyReader> arrays = new ArrayList<>();

    private AgentTracks tracks;

    public SnapshotFolder(Path folder) {
        this.folder = folder;
        if (!Files.exists(folder)) {
            throw FileErrors.reading(folder, new NoSuchFileException(folder.toString()));
        }
        index = SnapshotIndex.read(folder);
        axes = index.axes();
        stored = Stream.concat(index.entries().stream(), index.show().stream())
                .distinct()
                .toList();
        if (axes.rank() == 0 || index.entries().isEmpty()) {
            throw FileErrors.malformed(folder, "the snapshot's index lists no axes or no entries");
        }
        timesteps = framesOf(folder);
        try {
            stored.forEach(entry -> open(SnapshotIndex.arrayIn(folder, entry.name())));
        } catch (VitroException e) {
            close();
            throw e;
        }
    }

    public Axes axes() {
        return axes;
    }

    public Optional<Georeference> georeference() {
        return index.georeference();
    }

    public List<String> names() {
        return index.entries().stream().map(SnapshotIndex.Entry::name).toList();
    }

    /** The entries, and after them what the program shows if it is none of those. */
    public List<String> layers() {
        return stored.stream()
                .map(entry -> GridArray.label(entry.name(), names()))
                .toList();
    }

    /** The number of the layer that pictures show first. */
    public int shown() {
        return index.show().map(stored::indexOf).orElse(0);
    }

    /** The kinds of agent that it can show, by the names of their tables. */
    public List<Swatch> kinds() {
        return index.agents().stream()
                .map(table -> new Swatch(
                        String.valueOf(Path.of(table.path()).getFileName()).replaceFirst("(?i)\\.csv$", ""),
                        table.colour()))
                .toList();
    }

    /** Every file of the snapshot. */
    public List<Path> files() {
        List<Path> files = new ArrayList<>(List.of(SnapshotIndex.fileIn(folder), SnapshotIndex.timestepsIn(folder)));
        stored.forEach(entry -> files.add(SnapshotIndex.arrayIn(folder, entry.name())));
        files.addAll(agentTables());
        return files;
    }

    public int frames() {
        return timesteps.length;
    }

    public long timestep(int frame) {
        return timesteps[frame];
    }

    /** The frame at a time step, which there must be. */
    public int frameAt(long timestep) {
        int frame = Arrays.binarySearch(timesteps, timestep);
        if (frame < 0) {
            int next = Math.min(-frame - 1, frames() - 1);
            int before = Math.max(0, -frame - 2);
            throw VitroException.refused(Diagnostic.error(folder + " has no frame at time step " + timestep)
                    .withHelp(
                            before == next
                                    ? "the nearest is at " + timesteps[next]
                                    : "the nearest are at " + timesteps[before] + " and " + timesteps[next]));
        }
        return frame;
    }

    private Type type(int entry) {
        SnapshotIndex.Entry listed = stored.get(entry);
        NpyType elements = arrays.get(entry).type();
        if (!listed.values().isEmpty()) {
            return new Type.Enumeration(listed.name(), listed.values(), listed.colours());
        }
        if (elements.isReal()) {
            return elements == NpyType.FLOAT64 ? Type.Basic.DOUBLE : Type.Basic.FLOAT;
        }
        return elements == NpyType.BOOL ? Type.Basic.BOOL : Type.Basic.INT;
    }

    /** A layer in a frame. With one axis, the rows are that frame and the ones after it. */
    public Cells cells(int entry, int frame) {
        Type type = type(entry);
        long start = axes.whole().cells() * frame;
        Box grid = axes.whole();
        return new Cells() {
            @Override
            public Type type() {
                return type;
            }

            @Override
            public boolean isColour() {
                return stored.get(entry).isColour();
            }

            @Override
            public void read(Box run, double[] into) {
                arrays.get(entry).read(start + grid.cellsBefore(run), into, run.extent(0));
            }
        };
    }

    /** The agents that the run listed at a frame's time step. With one axis, the rows are as for {@link #cells}. */
    public AgentMarks agents(int frame) {
        return index.agents().isEmpty()
                ? AgentMarks.NONE
                : region -> {
                    tracks = tracks == null ? new AgentTracks(agentTables(), axes, timesteps) : tracks;
                    return tracks.at(frame).in(region);
                };
    }

    private List<Path> agentTables() {
        return index.agents().stream()
                .map(table -> folder.resolve(table.path()))
                .toList();
    }

    @Override
    public void close() {
        arrays.forEach(NpyReader::close);
    }

    /** Each frame's time step. */
    public static long[] timestepsOf(Path folder) {
        try (NpyReader array = NpyReader.open(SnapshotIndex.timestepsIn(folder))) {
            if (array.elements() > Integer.MAX_VALUE / Long.BYTES
                    || array.type().isReal()) {
                throw FileErrors.malformed(folder, "its timestep.npy is damaged");
            }
            long[] read = new long[(int) array.elements()];
            array.read(0, read, read.length);
            return read;
        }
    }

    /** The same, for a snapshot that must have a frame. */
    static long[] framesOf(Path folder) {
        long[] timesteps = timestepsOf(folder);
        if (timesteps.length == 0) {
            throw FileErrors.malformed(folder, "the snapshot has no frames");
        }
        return timesteps;
    }

    private void open(Path file) {
        NpyReader array = NpyReader.open(file);
        arrays.add(array);
        List<Long> shape = new ArrayList<>(array.shape());
        Collections.reverse(shape);
        if (array.elements() == 0
                || shape.isEmpty()
                || shape.remove(shape.size() - 1) < frames()
                || !shape.equals(axes.extents().stream().map(Long::valueOf).toList())) {
            throw FileErrors.malformed(
                    file, "it should hold " + frames() + " frames of " + Spelling.ofSize(axes.extents()) + " cells");
        }
    }
}

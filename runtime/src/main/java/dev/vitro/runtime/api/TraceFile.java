package dev.vitro.runtime.api;

import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.SavedOutput;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.PathLock;
import dev.vitro.runtime.format.StagedFiles;
import dev.vitro.runtime.gamma.files.SavedMemory;
import dev.vitro.runtime.gamma.files.TraceWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The file of a Gamma run's trace. A resumed run adds to it; a new one replaces it once the first round is over. */
final class TraceFile implements AutoCloseable {
    private final Path file;
    private final Path folder;
    private final Optional<PathLock> lock;
    private final StagedFiles staged;
    private final TraceWriter writer;
    private boolean committed;

    TraceFile(Path file, Program program, Optional<Checkpoint> resumed) {
        this.file = file;
        folder = file.toAbsolutePath().getParent();
        lock = PathLock.onFile(file);
        try {
            committed = resumed.isPresent() && restore(resumed.get());
            staged = new StagedFiles(committed ? List.of() : List.of(file));
            writer = new TraceWriter(staged.place(file), program, committed);
        } catch (VitroException e) {
            lock.ifPresent(PathLock::close);
            throw e;
        }
    }

    TraceWriter writer() {
        return writer;
    }

    void commit() {
        if (!committed) {
            committed = true;
            SavedOutput.markUnsaved(file);
            staged.commit();
        }
    }

    /** How far the file has got; nothing before the first round, or for a pipe. */
    Optional<SavedOutput> sync(Path checkpoint) {
        writer.flush();
        return committed && !FileErrors.isStream(file)
                ? Optional.of(SavedOutput.of(folder, List.of(file), checkpoint))
                : Optional.empty();
    }

    /** Once the checkpoint that holds what {@link #sync} gave is in place. */
    void markSaved(SavedOutput saved) {
        SavedOutput.markSaved(file, lengthOf(saved));
    }

    @Override
    public void close() {
        try (staged) {
            writer.close();
        } finally {
            lock.ifPresent(PathLock::close);
        }
    }

    private boolean restore(Checkpoint checkpoint) {
        Optional<SavedOutput> earlier = SavedMemory.in(checkpoint)
                .trace()
                .filter(saved -> file.endsWith(saved.marks().get(0).name()));
        if (earlier.isEmpty()) {
            SavedOutput.requireLatest(file, 0);
        }
        return earlier.isPresent() && earlier.get().restoreIn(folder, checkpoint.folder(), lengthOf(earlier.get()));
    }

    private static long lengthOf(SavedOutput trace) {
        return trace.marks().get(0).length();
    }
}

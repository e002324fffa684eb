package dev.vitro.runtime.format;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Files that grow during a run, in a place that it owns. If they replace an earlier run's, they are {@link AtomicFile}s
 * until the run has shown that it works.
 */
public final class StagedFiles implements AutoCloseable {
    private final List<Path> earlier = new ArrayList<>();
    private final Map<Path, AtomicFile> staged = new LinkedHashMap<>();

    /** @param replaced the files to write, and those that would pass for the new run's if they stayed */
    public StagedFiles(List<Path> replaced) {
        for (Path file : replaced) {
            if (Files.exists(file) && !FileErrors.isStream(file)) {
                earlier.add(file);
            }
        }
    }

    /** The path at which to open a file. */
    public Path place(Path file) {
        FileErrors.requireWritable(file);
        return earlier.isEmpty()
                ? file
                : staged.computeIfAbsent(file, own -> new AtomicFile(own, Optional.empty()))
                        .path();
    }

    /**
     * Removes the earlier files in their order, and then names the new ones in the order in which they were placed, so
     * that two runs' files are never there together. It may be called again.
     */
    public void commit() {
        for (Path file : earlier) {
            try {
                Files.deleteIfExists(staged.containsKey(file) ? FileErrors.followLinks(file) : file);
            } catch (IOException e) {
                throw FileErrors.writing(file, e);
            }
        }
        earlier.clear();
        staged.values().forEach(AtomicFile::commit);
        staged.clear();
    }

    /** Drops what was not committed. */
    @Override
    public void close() {
        staged.values().forEach(AtomicFile::close);
    }
}

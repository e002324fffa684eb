package dev.vitro.viewer.play;

import dev.vitro.runtime.format.NumberedFolder;
import dev.vitro.runtime.format.PathLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The folder for what is saved from the window. It is made on first use, and nothing in it is replaced. */
public final class CaptureFolder implements AutoCloseable {
    private final String name;
    private Optional<Path> folder;
    private Optional<PathLock> lock;

    /** With no folder, a new one under {@code runs} is named after {@code name}. */
    public CaptureFolder(Optional<Path> folder, String name) {
        this.folder = folder;
        this.name = name;
        lock = folder.map(PathLock::onFolder);
    }

    Path unused(long timestep, String ending) {
        if (folder.isEmpty()) {
            folder = Optional.of(NumberedFolder.create(name));
            lock = folder.map(PathLock::onFolder);
        }
        Path file = folder.get().resolve("step-" + timestep + ending);
        for (int copy = 2; Files.exists(file); copy++) {
            file = folder.get().resolve("step-" + timestep + "-" + copy + ending);
        }
        return file;
    }

    @Override
    public void close() {
        lock.ifPresent(PathLock::close);
    }
}

package dev.vitro.viewer.play;

import dev.vitro.runtime.caos.OutputFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The folder for what is saved from the window. It is made on first use, and nothing in it is replaced. */
public final class Album {
    private final String name;
    private Optional<Path> folder;

    /** With no folder, a new one under {@code runs} is named after {@code name}. */
    public Album(Optional<Path> folder, String name) {
        this.folder = folder;
        this.name = name;
    }

    Path unused(long timestep, String ending) {
        folder = folder.or(() -> Optional.of(OutputFolder.createNumbered(name)));
        Path file = folder.get().resolve("step-" + timestep + ending);
        for (int copy = 2; Files.exists(file); copy++) {
            file = folder.get().resolve("step-" + timestep + "-" + copy + ending);
        }
        return file;
    }
}

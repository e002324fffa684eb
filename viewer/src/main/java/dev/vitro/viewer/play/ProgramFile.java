package dev.vitro.viewer.play;

import dev.vitro.runtime.cli.Invocation;
import java.io.File;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** A program's file, with the command line's settings and those made in the window. */
public final class ProgramFile {
    private static final long POLL_NANOS = 150_000_000;

    private record Stamp(long modified, long bytes) {}

    private final Supplier<Invocation> reader;
    private final File file;
    private final Map<String, String> edited = new LinkedHashMap<>();
    private Stamp loaded;
    private Stamp seen;
    private long polled = System.nanoTime();

    /** @param reader reads the command line, and with it the file, again */
    public ProgramFile(Path file, Supplier<Invocation> reader) {
        this.file = file.toFile();
        this.reader = reader;
        loaded = stamp();
        seen = loaded;
    }

    /** Whether the file has been saved since this last said so. An editor may take several writes, so it must be at rest. */
    boolean wasSaved() {
        if (System.nanoTime() - polled < POLL_NANOS) {
            return false;
        }
        polled = System.nanoTime();
        Stamp before = seen;
        seen = stamp();
        if (!seen.equals(before) || seen.equals(loaded)) {
            return false;
        }
        loaded = seen;
        return true;
    }

    /** The file as it is now, with the parameters that it still has. */
    Invocation read() {
        Invocation read = reader.get();
        for (String parameter : read.model().parameters()) {
            if (edited.containsKey(parameter)) {
                read = read.with(parameter, edited.get(parameter));
            }
        }
        return read;
    }

    void remember(String parameter, String value) {
        edited.put(parameter, value);
    }

    private Stamp stamp() {
        return new Stamp(file.lastModified(), file.length());
    }
}

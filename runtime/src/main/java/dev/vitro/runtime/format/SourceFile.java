package dev.vitro.runtime.format;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.VitroException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads programs. */
public final class SourceFile {
    private static final long LARGEST_SOURCE = 16 << 20;

    private SourceFile() {}

    /** The text of a program, or of a file that it links. */
    public static Source read(Path file) {
        try {
            if (Files.size(file) > LARGEST_SOURCE) {
                throw VitroException.refused(
                        Diagnostic.error(file + " is larger than the 16 MiB that a program may be"));
            }
            return new Source(file.toString(), Files.readString(file));
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }
}

package dev.vitro.runtime.format;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** A file that is written under another name, so that a failure leaves an earlier one as it was. */
public final class Draft implements AutoCloseable {
    /** Writes a file's contents. */
    public interface Contents {
        void writeTo(OutputStream out) throws IOException;
    }

    private final Path file;
    private final Path draft;

    public Draft(Path file) {
        FileErrors.requireWritable(file);
        this.file = file;
        draft = file.resolveSibling(
                prefixFor(file) + ProcessHandle.current().pid() + "-" + System.nanoTime() + ".part");
        draft.toFile().deleteOnExit();
    }

    public static void write(Path file, Contents contents) {
        try (Draft draft = new Draft(file)) {
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft.path()), 1 << 16)) {
                contents.writeTo(out);
            } catch (IOException e) {
                throw FileErrors.writing(file, e);
            }
            draft.publish();
        }
    }

    /** Removes the drafts of a file that killed processes have left. Nothing else may be writing it. */
    public static void removeAbandoned(Path file) {
        try (DirectoryStream<Path> drafts =
                Files.newDirectoryStream(file.toAbsolutePath().getParent(), prefixFor(file) + "*.part")) {
            for (Path draft : drafts) {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }

    /** The file's own name may leave no room for more. */
    private static String prefixFor(Path file) {
        return ".vitro-" + Integer.toHexString(file.getFileName().toString().hashCode()) + "-";
    }

    /** Where to write. */
    public Path path() {
        return draft;
    }

    /** Gives what was written the file's name. */
    public void publish() {
        try {
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }

    /** Drops what was not published. */
    @Override
    public void close() {
        try {
            Files.deleteIfExists(draft);
        } catch (IOException e) {
            throw FileErrors.writing(draft, e);
        }
    }
}

package dev.vitro.runtime.format;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Replaces a file only when its successor is complete. That is written under a hidden name and then renamed, so a
 * failure or a kill leaves the earlier file as it was. Links are followed and permissions are kept. A pipe or a device
 * is written directly.
 */
public final class AtomicFile implements AutoCloseable {
    /** Writes a file's contents. */
    public interface Contents {
        void writeTo(OutputStream out) throws IOException;
    }

    private final Path file;
    private final Path target;
    private final Path temporary;
    private final Optional<PathLock> lock;

    public AtomicFile(Path file) {
        this(file, PathLock.onFile(file));
    }

    /** Without a lock, the caller must own the folder. */
    AtomicFile(Path file, Optional<PathLock> lock) {
        this.file = file;
        this.lock = lock;
        target = FileErrors.followLinks(file);
        temporary = FileErrors.isStream(target) ? target : TransientFiles.beside(target, "new");
        try {
            if (!temporary.equals(target)) {
                Files.deleteIfExists(temporary);
                TransientFiles.add(Files.createFile(temporary));
                PosixFileAttributeView earlier = Files.getFileAttributeView(target, PosixFileAttributeView.class);
                if (earlier != null && Files.exists(target)) {
                    copyPermissions(earlier);
                }
            }
        } catch (IOException e) {
            close();
            throw FileErrors.writing(file, e);
        }
    }

    public static void write(Path file, Contents contents) {
        try (AtomicFile next = new AtomicFile(file)) {
            next.fill(contents);
            next.commit();
        }
    }

    /** For a writer that opens the file itself, at the path that it is given. */
    public static void replace(Path file, Consumer<Path> writer) {
        try (AtomicFile next = new AtomicFile(file)) {
            writer.accept(next.path());
            next.commit();
        }
    }

    /** Waits until a file is on the disk. */
    public static void sync(Path file) throws IOException {
        // Windows flushes only a file that is open for writing.
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }

    /** Waits until a folder's names are on the disk, and says whether it could: Windows cannot open a folder. */
    public static boolean syncFolder(Path folder) {
        try (FileChannel names = FileChannel.open(folder)) {
            names.force(true);
            return true;
        } catch (IOException unsupported) {
            return false;
        }
    }

    /** Where to write. */
    public Path path() {
        return temporary;
    }

    /** Gives what was written the file's name. On Windows, only a channel of {@code java.nio} may still be open on it. */
    public void commit() {
        try {
            if (!temporary.equals(target)) {
                // Otherwise a power cut could lose both.
                if (Files.exists(target)) {
                    sync(temporary);
                }
                Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
                TransientFiles.delete(temporary);
            }
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }

    /** Drops what was not committed. */
    @Override
    public void close() {
        TransientFiles.delete(temporary);
        lock.ifPresent(PathLock::close);
    }

    private void fill(Contents contents) {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(temporary), 1 << 16)) {
            contents.writeTo(out);
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }

    /** Some file systems give all files the same permissions, and refuse to set any. */
    private void copyPermissions(PosixFileAttributeView earlier) throws IOException {
        Set<PosixFilePermission> permissions = earlier.readAttributes().permissions();
        if (!permissions.equals(Files.getPosixFilePermissions(temporary))) {
            Files.setPosixFilePermissions(temporary, permissions);
        }
    }
}

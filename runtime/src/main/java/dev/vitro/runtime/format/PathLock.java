package dev.vitro.runtime.format;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives a folder or a file to one writer at a time. It is the operating system's lock on a hidden file, so it ends with
 * its process. A thread may take a lock that it holds again. Where the file system cannot lock, only the other threads
 * of this process are kept out.
 */
public final class PathLock implements AutoCloseable {
    /** The system's lock belongs to the process, and closing any channel to its file would end it. */
    private static final Map<Path, Thread> HOLDERS = new ConcurrentHashMap<>();

    private final Deque<Path> madeFolders = new ArrayDeque<>();
    private Optional<Path> held = Optional.empty();
    private Optional<FileChannel> channel = Optional.empty();

    private PathLock(Path owned, Path lockFile) {
        try {
            makeFolder(lockFile.getParent());
            Path file = lockFile.getParent().toRealPath().resolve(lockFile.getFileName());
            Thread holder = HOLDERS.putIfAbsent(file, Thread.currentThread());
            held = holder == null ? Optional.of(file) : Optional.empty();
            if (holder == null ? !lock(file) : holder != Thread.currentThread()) {
                close();
                throw VitroException.refused(Diagnostic.error("another run is writing to " + owned)
                        .withHelp("wait for it to end, or write somewhere else"));
            }
        } catch (IOException e) {
            throw FileErrors.creating(owned, e);
        }
    }

    /** Makes the folder if need be, and then removes it again on closing if it has stayed empty. */
    public static PathLock onFolder(Path folder) {
        return new PathLock(folder, folder.toAbsolutePath().resolve(".vitro-lock"));
    }

    /** Refuses a file that cannot be written. A pipe or a device may be shared. */
    public static Optional<PathLock> onFile(Path file) {
        FileErrors.requireWritable(file);
        return FileErrors.isStream(FileErrors.followLinks(file))
                ? Optional.empty()
                : Optional.of(new PathLock(
                        file, TransientFiles.beside(FileErrors.followLinks(file).toAbsolutePath(), "lock")));
    }

    @Override
    public void close() {
        try {
            if (channel.isPresent()) {
                held.ifPresent(TransientFiles::delete);
                channel.get().close();
            }
        } catch (IOException e) {
            throw FileErrors.writing(held.orElseThrow(), e);
        } finally {
            held.ifPresent(HOLDERS::remove);
            held = Optional.empty();
            while (!madeFolders.isEmpty()) {
                madeFolders.pop().toFile().delete();
            }
        }
    }

    private void makeFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            makeFolder(folder.getParent());
            if (!Files.isDirectory(folder)) {
                madeFolders.push(Files.createDirectories(folder));
            }
        }
    }

    /** False if another process has the lock. */
    private boolean lock(Path file) {
        while (true) {
            try {
                Object before = identityOf(file);
                FileChannel opened = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                channel = Optional.of(opened);
                // A holder deletes the file before it lets go, so a lock counts only if the same file had the name
                // before it was opened and has it now.
                boolean free = tryLock(opened);
                if (free && Objects.equals(before, identityOf(file))) {
                    TransientFiles.add(file);
                    return true;
                }
                channel = Optional.empty();
                opened.close();
                if (!free) {
                    return false;
                }
            } catch (IOException cannotLock) {
                return true;
            }
        }
    }

    private static boolean tryLock(FileChannel channel) {
        try {
            return channel.tryLock() != null;
        } catch (IOException unsupported) {
            return true;
        }
    }

    /** A missing file equals no other. */
    private static Object identityOf(Path file) throws IOException {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        } catch (NoSuchFileException deleted) {
            return new Object();
        }
    }
}

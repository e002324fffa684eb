package dev.vitro.runtime.format;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Trouble with files, in the user's terms. */
public final class FileErrors {
    private static final int MOST_LINKS = 40;

    private FileErrors() {}

    public static VitroException reading(Path file, IOException cause) {
        Diagnostic error = Diagnostic.error("cannot read " + file + ": " + reason(cause));
        return VitroException.refused(
                cause instanceof CharacterCodingException ? error.withHelp("save it as UTF-8") : error);
    }

    /** An input that can be read, but is not what it should be. */
    public static VitroException malformed(Path file, String problem) {
        return VitroException.refused(Diagnostic.error(file + ": " + problem));
    }

    public static VitroException malformed(Path file, long line, String problem) {
        return VitroException.refused(Diagnostic.error(file.toString(), line, problem));
    }

    public static VitroException writing(Path file, IOException cause) {
        return writing(file.toString(), cause);
    }

    public static VitroException writing(String destination, IOException cause) {
        return VitroException.failed(
                Diagnostic.error("cannot write " + TransientFiles.shown(destination) + ": " + reason(cause)));
    }

    /** Like {@link #writing}, before the run has started. */
    public static VitroException creating(Path file, IOException cause) {
        return VitroException.refused(writing(file, cause).diagnostics());
    }

    /** Refuses now a file that could not be written at the end of a run, and makes its folder. The file is not touched. */
    public static void requireWritable(Path file) {
        try {
            if (Files.isDirectory(file)) {
                throw new IOException("it is a folder");
            }
            Path folder = followLinks(file).toAbsolutePath().getParent();
            createFolder(folder);
            if (Files.exists(file) && !Files.isWritable(file) || !isStream(file) && !Files.isWritable(folder)) {
                throw new AccessDeniedException(file.toString());
            }
        } catch (IOException e) {
            throw creating(file, e);
        }
    }

    /** Makes a folder and its parents, unless it or a link to it is there. */
    static void createFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
    }

    /** Whether a path stands for a pipe, a device or an open descriptor such as {@code /dev/stdout}, which cannot be replaced. */
    public static boolean isStream(Path file) {
        return Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file)
                || file.startsWith("/dev/fd")
                || file.startsWith("/proc")
                || Path.of("/dev").equals(file.getParent());
    }

    /** One spelling for all the paths that lead to a file, whether or not it exists. */
    public static Path canonical(Path file) {
        Path target = followLinks(file).toAbsolutePath();
        try {
            return Files.exists(target)
                    ? target.toRealPath()
                    : canonical(target.getParent())
                            .resolve(target.getFileName())
                            .normalize();
        } catch (IOException e) {
            throw creating(file, e);
        }
    }

    /** The file that writing to a path would change, whether or not it exists. */
    public static Path followLinks(Path file) {
        Path target = file;
        try {
            for (int links = 0; links < MOST_LINKS && Files.isSymbolicLink(target) && !isStream(target); links++) {
                target = target.resolveSibling(Files.readSymbolicLink(target));
            }
        } catch (IOException e) {
            throw creating(file, e);
        }
        return target;
    }

    /** Refuses an output that is an input of the run, by whatever path or link. */
    public static void refuseToOverwrite(Path output, Path input) {
        try {
            if (Files.isRegularFile(output) && Files.exists(input) && Files.isSameFile(output, input)) {
                throw VitroException.refused(Diagnostic.error("the run would overwrite its own input " + input)
                        .withHelp("write the output somewhere else"));
            }
        } catch (IOException e) {
            throw reading(input, e);
        }
    }

    private static String reason(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (cause instanceof FileAlreadyExistsException exists) {
            return exists.getFile() + " is in the way";
        }
        if (cause instanceof EOFException) {
            return "the file is cut short";
        }
        if (cause instanceof CharacterCodingException) {
            return "it is not UTF-8 text";
        }
        String reason = cause instanceof FileSystemException system ? system.getReason() : cause.getMessage();
        return reason == null || reason.isEmpty()
                ? cause.getClass().getSimpleName()
                : Character.toLowerCase(reason.charAt(0)) + reason.substring(1);
    }
}

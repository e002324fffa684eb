package dev.vitro.runtime.format;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The locks and half-written files that this process has on disk, which an interrupt should not leave behind. */
public final class TransientFiles {
    private static final Set<Path> PRESENT = ConcurrentHashMap.newKeySet();
    private static final int LONGEST_NAME = 200;

    private TransientFiles() {}

    /** The hidden file that serves a purpose for another, such as {@code .vitro-new.result.txt}. */
    public static Path beside(Path file, String purpose) {
        String name = file.getFileName().toString();
        boolean fits = name.getBytes(StandardCharsets.UTF_8).length <= LONGEST_NAME;
        return file.resolveSibling(".vitro-" + purpose + "." + (fits ? name : Integer.toHexString(name.hashCode())));
    }

    /** For a process that is about to end. */
    public static void deleteAll() {
        PRESENT.forEach(TransientFiles::delete);
    }

    /** A path as messages give it: a hidden file has the name of the one that it serves. */
    static String shown(String path) {
        return path.replaceAll("\\.vitro-[a-z]+\\.", "");
    }

    static void add(Path file) {
        PRESENT.add(file);
    }

    /** One that cannot be deleted does no harm, as the next writer takes it over. */
    static void delete(Path file) {
        if (PRESENT.remove(file)) {
            file.toFile().delete();
        }
    }
}
